"""What a moderator does. The store checks their power again, as it carries out each act."""

from contextlib import suppress
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from turnhall.hall.table.draft import Draft
from turnhall.protocol.commands import Request
from turnhall.protocol.moderation import MAX_ANNOUNCEMENT, MAX_REASON, Announced
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.settings import DAY
from turnhall.protocol.text import random_code, read_line, read_name
from turnhall.rules.entry import Entry
from turnhall.server.api.moderation import require_moderator
from turnhall.server.api.operation import Call, Done, internal, operation
from turnhall.server.api.reports import Name
from turnhall.server.api.tournaments import CallOff
from turnhall.store.moderation import announcements, endings, people, reports, sanctions, voiding
from turnhall.store.moderation.acts import Act

Seconds: TypeAlias = Annotated[int, Meta(ge=1, le=365 * DAY)]


class OnUser(Request, kw_only=True):
    user: Name


class Silence(OnUser, kw_only=True):
    """Keep a user from chatting for a time. For moderators."""

    seconds: Seconds
    reason: str


class Ban(OnUser, kw_only=True):
    """Shut a user out for a time, or until that is lifted. For moderators."""

    seconds: Seconds | None = None
    reason: str


class Unsilence(OnUser):
    """Lift a silence. For moderators."""


class Unban(OnUser):
    """Lift a ban. For moderators."""


class Rename(OnUser, kw_only=True):
    """Give a user this name, or a random one. For moderators."""

    name: str = ""
    reason: str


class VoidResults(OnUser, kw_only=True):
    """Void a cheat's rated results in one game or in all, and give points back. For moderators."""

    game: Name | None = None
    reason: str


class EndTable(Request, kw_only=True):
    """Close a table, and abort its match. For moderators."""

    table: str
    reason: str


class EndTournament(Request, kw_only=True):
    """Cancel a tournament, and erase its name. For moderators."""

    tournament: Name
    reason: str


class CloseReport(Request, kw_only=True):
    """Close a report, and tell its reporter whether it was upheld. For moderators."""

    report: Name
    upheld: bool


class Announce(Request, kw_only=True):
    """Show a line of text on every page. For moderators."""

    text: str


class WithdrawAnnouncement(Request):
    """Take the announcement down. For moderators."""


class GetAnnouncement(Request, tag="announcement"):
    """What is announced to the whole site, if anything."""


class CatchUp(Request):
    """Has a node read the changes to accounts and the announcement now, not at its next round."""


class Voided(Struct):
    matches: int


@operation("POST", "/api/moderation/users/{user}/silence")
async def silence(call: Call, request: Silence) -> Done:
    act, user = await _begin_on(call, request, request.reason)
    until = act.at + request.seconds
    await call.site.database.write_at_once(
        lambda db: sanctions.impose(db, act, user, "silence", until)
    )
    return await _spread(call)


@operation("POST", "/api/moderation/users/{user}/ban")
async def ban(call: Call, request: Ban) -> Done:
    act, user = await _begin_on(call, request, request.reason)
    until = request.seconds and act.at + request.seconds
    await call.site.database.write_at_once(lambda db: sanctions.impose(db, act, user, "ban", until))
    return await _spread(call, user)


@operation("DELETE", "/api/moderation/users/{user}/silence")
async def unsilence(call: Call, request: Unsilence) -> Done:
    act, user = await _begin_on(call, request)
    await call.site.database.write_at_once(lambda db: sanctions.lift(db, act, user, "silence"))
    return await _spread(call)


@operation("DELETE", "/api/moderation/users/{user}/ban")
async def unban(call: Call, request: Unban) -> Done:
    act, user = await _begin_on(call, request)
    await call.site.database.write_at_once(lambda db: sanctions.lift(db, act, user, "ban"))
    return Done()


@operation("POST", "/api/moderation/users/{user}/rename")
async def rename(call: Call, request: Rename) -> Done:
    act, user = await _begin_on(call, request, request.reason)
    name = read_name(request.name) if request.name.strip() else f"Player {random_code(6)}"
    await call.site.database.write_at_once(sanctions.rename, act, user, name)
    return await _spread(call, user)


@operation("POST", "/api/moderation/users/{user}/void")
async def void_results(call: Call, request: VoidResults) -> Voided:
    act, user = await _begin_on(call, request, request.reason)
    game = call.hall.games.find(request.game).name if request.game else None
    return Voided(await voiding.void(call.site.database, act, user, game))


@operation("POST", "/api/moderation/tables/{table}/end")
async def end_table(call: Call, request: EndTable) -> Done:
    def end(draft: Draft) -> None:
        if draft.room.in_match:
            draft.enter(Entry("abort"))
        draft.set(closed=True)

    act = await _begin(call, request.reason)
    live = call.hall.tables.find(request.table)
    await call.site.database.write_at_once(endings.end_table, act, live.committed.room)
    await call.change(live, end)
    return Done()


@operation("POST", "/api/moderation/tournaments/{tournament}/end")
async def end_tournament(call: Call, request: EndTournament) -> Done:
    act, key = await _begin(call, request.reason), request.tournament.strip().lower()
    organiser = await call.site.database.write_at_once(endings.end_tournament, act, key)
    await call.run(CallOff(tournament=key, organiser=organiser))
    return Done()


@operation("POST", "/api/moderation/reports/{report}/close")
async def close_report(call: Call, request: CloseReport) -> Done:
    act = await _begin(call)
    await call.site.database.write_at_once(reports.close, act, request.report, request.upheld)
    return Done()


@operation("POST", "/api/moderation/announcement")
async def announce(call: Call, request: Announce) -> Done:
    act = await _begin(call)
    text = read_line(request.text, "An announcement", MAX_ANNOUNCEMENT)
    await call.site.database.write_at_once(announcements.post, act, text)
    return await _spread(call)


@operation("DELETE", "/api/moderation/announcement")
async def withdraw_announcement(call: Call, request: WithdrawAnnouncement) -> Done:
    await call.site.database.write_at_once(announcements.withdraw, await _begin(call))
    return await _spread(call)


@operation("GET", "/api/announcement")
async def announcement(call: Call, request: GetAnnouncement) -> Announced:
    return Announced(call.site.announcer.current)


@internal()
async def catch_up(call: Call, request: CatchUp) -> Done:
    await call.site.connections.read_changes()
    await call.site.announcer.read()
    return Done()


async def _begin(call: Call, reason: str | None = None) -> Act:
    """Refuse anyone but a moderator, before they can learn or lock anything."""
    await require_moderator(call)
    given = "" if reason is None else read_line(reason, "A reason", MAX_REASON)
    return Act(call.me.token, given, call.hall.wall())


async def _begin_on(call: Call, request: OnUser, reason: str | None = None) -> tuple[Act, str]:
    act = await _begin(call, reason)
    return act, (await call.site.database.read(people.find, request.user)).user.id


async def _spread(call: Call, user: str | None = None) -> Done:
    """Have an act take effect on every node, and at this user's tables."""
    # It is stored, and each node's next round will find it.
    with suppress(Refusal):
        await call.site.router.run_everywhere(call, CatchUp())
    if user:
        await call.site.connections.update_tables(user)
    return Done()
