"""What a moderator reads: reports, users and the log. `moderating.py` has what they do."""

from msgspec import Struct

from turnhall.protocol.commands import Request
from turnhall.protocol.messages import Listing, Page
from turnhall.protocol.moderation import AbuseReport, LoggedAct, UserStatus
from turnhall.protocol.tournaments import TournamentListing
from turnhall.server.api.lobby import glance_at, listing_of
from turnhall.server.api.operation import Call, Paged, age_cursor, operation, read_age
from turnhall.server.api.reports import Name
from turnhall.store.moderation import acts, people, reports
from turnhall.store.play import abandonments, directory
from turnhall.store.tournaments import reading

# Of each list in a user's file.
_IN_A_FILE = 20


class ListReports(Paged, tag="reports", kw_only=True):
    """The open reports, or the closed ones, newest first. For moderators."""

    closed: bool = False
    user: Name | None = None


class ListActs(Paged, tag="acts", kw_only=True):
    """What moderators and the operator have done, newest first. For moderators."""

    user: Name | None = None


class SearchUsers(Request, kw_only=True):
    """Users whose names start so, banned ones included. For moderators."""

    name: Name = ""


class GetUserFile(Request, tag="user_file", kw_only=True):
    """A user's sanctions, tables and tournaments. For moderators."""

    user: Name


class AbuseReportPage(Page[AbuseReport], frozen=True):
    pass


class LoggedActPage(Page[LoggedAct], frozen=True):
    pass


class UserFile(Struct):
    status: UserStatus
    # How many matches they have abandoned in the last day.
    abandoned: int
    tables: list[Listing]
    tournaments: list[TournamentListing]


@operation("GET", "/api/moderation/reports")
async def list_reports(call: Call, request: ListReports) -> AbuseReportPage:
    await require_moderator(call)
    user, size = await _id_of(call, request.user), request.size
    asked = call.user.id, not request.closed, user, read_age(request.cursor), size + 1
    found = await call.site.database.read(reports.listed, *asked)
    more = age_cursor(found[size - 1].created, found[size - 1].id) if len(found) > size else None
    return AbuseReportPage(found[:size], more)


@operation("GET", "/api/moderation/log")
async def list_acts(call: Call, request: ListActs) -> LoggedActPage:
    await require_moderator(call)
    user, size = await _id_of(call, request.user), request.size
    found = await call.site.database.read(acts.newest, user, read_age(request.cursor), size + 1)
    more = age_cursor(found[size - 1].at, found[size - 1].id) if len(found) > size else None
    return LoggedActPage(found[:size], more)


@operation("GET", "/api/moderation/users")
async def search_users(call: Call, request: SearchUsers) -> list[UserStatus]:
    await require_moderator(call)
    return await call.site.database.read(people.search, request.name)


@operation("GET", "/api/moderation/users/{user}")
async def user_file(call: Call, request: GetUserFile) -> UserFile:
    await require_moderator(call)
    read = call.site.database.read
    status = await read(people.find, request.user)
    user = status.user.id
    rooms = sorted(await read(directory.tables_of, user), key=lambda room: not room.in_match)
    tables = await glance_at(call, (room.id for room in rooms[:_IN_A_FILE]))
    held = await read(lambda db: reading.listed(db, user, organiser=user, limit=_IN_A_FILE))
    return UserFile(
        status,
        len(await read(abandonments.recent, user, call.hall.wall())),
        [listing_of(table) for table in tables],
        held,
    )


async def require_moderator(call: Call) -> None:
    await call.site.database.read(acts.require_moderator, call.me.token)


async def _id_of(call: Call, user: str | None) -> str | None:
    return (await call.site.database.read(people.find, user)).user.id if user else None
