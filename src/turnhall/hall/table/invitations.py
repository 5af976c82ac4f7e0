"""Invite users to a table, which keeps a seat for each until they answer or it expires."""

from collections.abc import Sequence

from msgspec.structs import replace

from turnhall.hall.table import controls, starting
from turnhall.hall.table.blocks import Blocks
from turnhall.hall.table.draft import Draft
from turnhall.hall.table.room import Invitation, Room
from turnhall.language import tr, trn
from turnhall.protocol import commands
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.settings import DAY, Settings
from turnhall.protocol.text import fold
from turnhall.protocol.user import User

# The room is stored whole, so it must stay small.
_MOST_DECLINED = 20


def lifetime(settings: Settings) -> float:
    """How many seconds an invitation lasts. Nobody waits long for a quick match."""
    if settings.is_correspondence:
        return 7 * DAY
    return 1200 if settings.clock else 3600


def invite(inviter: User, users: Sequence[User], blocks: Blocks, draft: Draft) -> None:
    """Keep a seat for each of these users. One who is invited already stays so."""
    _check_inviter(draft, inviter)
    if not users:
        raise Refusal("bad_request", tr("Name a player to invite."))
    if draft.room.parked:
        raise Refusal("unavailable", tr("Nobody can be invited while this table is parked."))
    if draft.room.status == "over":
        draft.require("rematch")
        starting.clear_match(draft)
    room = with_invited(draft.room, inviter, users, blocks, draft.now)
    draft.change(invited=room.invited, barred=room.barred)
    starting.advance(draft)


def with_invited(
    room: Room, inviter: User, users: Sequence[User], blocks: Blocks, now: float
) -> Room:
    """The room with a seat kept for each of these users. Refuses unless all can be invited."""
    new = {user.id: user for user in users if user.id not in room.pending}
    company = {inviter.id, *room.held, *room.pending}
    for user in new.values():
        _check_invitee(room, inviter, user)
        if blocks.keep_from(user.id, company):
            raise Refusal("forbidden", tr("{name} cannot be invited here.", name=user.name))
        company.add(user.id)
    if len(new) > (free := len(room.open_seats)):
        why = trn(
            "This table has {count} free seat to invite someone to.",
            "This table has {count} free seats to invite someone to.",
            free,
        )
        raise Refusal("table_full" if room.match or room.invited else "bad_request", why)
    until = now + lifetime(room.settings)
    invited = [each for each in room.invited if each.user.id not in new]
    invited += [Invitation(user, inviter.id, until) for user in new.values()]
    barred = tuple(user for user in room.barred if user not in new)
    return replace(room, invited=tuple(invited), barred=barred)


def decline(draft: Draft, user: User, command: commands.Decline) -> None:
    """Free the seat that was kept for this user. Declining again changes nothing."""
    invited = draft.room.invited
    if all(each.user.id != user.id for each in invited):
        raise Refusal("forbidden", tr("You have no invitation to this table."))
    forgotten = [each for each in invited if each.declined][:-_MOST_DECLINED]
    answered = (
        replace(each, declined=True) if each.user.id == user.id else each
        for each in invited
        if each not in forgotten
    )
    draft.change(invited=tuple(answered))


def uninvite(draft: Draft, user: User, command: commands.Uninvite) -> None:
    """Withdraw an invitation. If it has already ended, nothing changes."""
    _check_inviter(draft, user)
    name = fold(command.user)
    others = (
        each
        for each in draft.room.invited
        if each.user.id != command.user and fold(each.user.name) != name
    )
    draft.change(invited=tuple(others))


def expire(draft: Draft) -> None:
    draft.change(invited=tuple(each for each in draft.room.invited if each.until > draft.now))


def _check_inviter(draft: Draft, user: User) -> None:
    if not (controls.is_creator(draft, user) or user.id == draft.room.keeper):
        raise Refusal("forbidden", tr("Only the table's creator can send or withdraw invitations."))


def _check_invitee(room: Room, inviter: User, user: User) -> None:
    if user.id == inviter.id:
        raise Refusal("bad_request", tr("You cannot invite yourself."))
    if user.id in room.held:
        raise Refusal("bad_request", tr("{name} already sits at this table.", name=user.name))
    if room.settings.rated and user.guest:
        why = tr("{name} is a guest, and only registered users play rated.", name=user.name)
        raise Refusal("forbidden", why)
