"""What the ways of signing in have in common."""

from contextlib import suppress

from turnhall.language import tr
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.replies import Session
from turnhall.server.api.operation import Call
from turnhall.server.open_connections import HOST_TOKEN


async def bring_guest(call: Call, session: Session) -> None:
    """If the caller is a guest, give their matches and seats to the account just logged in to."""
    site = call.site
    if not (call.caller and call.user.guest):
        return
    guest = call.me
    # A socket must have its new token before it hears that the guest's has ended.
    async with site.connections.changes_lock:
        await site.users.adopt(guest.token, session.user.id)
        if call.hello:
            with suppress(Refusal):
                await call.hello(session.token)
    await site.connections.update_tables(guest.user.id)


def check_fresh_start(call: Call) -> None:
    """Refuse a silenced caller, who would be rid of the silence by becoming someone new."""
    if call.user_id:
        call.hall.tables.restrictions.check_silence(call.user_id, call.hall.wall())


def is_hosted(call: Call) -> bool:
    """Whether a host application vouches for the caller, who then has no password or token."""
    return call.me.token.id == HOST_TOKEN


def require_own_account(call: Call) -> None:
    if is_hosted(call):
        raise Refusal("forbidden", tr("You have no password here. Change it where you logged in."))
