"""The request that reports a player. The server takes the evidence, so it cannot be forged."""

import secrets
from typing import Annotated, TypeAlias

import msgspec
from msgspec import Meta

from turnhall.analysis.study import Study
from turnhall.hall.table.chat import heard_by
from turnhall.language import tr
from turnhall.protocol.commands import Request
from turnhall.protocol.limits import REPORTS, REPORTS_BY_ADDRESS
from turnhall.protocol.moderation import MAX_COMMENT, Evidence, QuotedLine
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.text import read_line
from turnhall.protocol.user import User
from turnhall.server.api.matches import find_match
from turnhall.server.api.operation import Call, Done, operation
from turnhall.store.moderation import endings, people, reports
from turnhall.store.users import studies

Name: TypeAlias = Annotated[str, Meta(max_length=256)]

_LINES_BEFORE, _LINES_AFTER = 10, 5
# How many of a study's comments are kept, and how many characters of each.
_COMMENTS, _COMMENT_LENGTH = 30, 500


class MakeReport(Request, tag="report", kw_only=True):
    """Report a user's name, their `line` at a `table`, their `match` or their `tournament`.

    A shared `study` is reported with no `user`, since its readers are not told whose it is.
    """

    user: Name | None = None
    comment: str = ""
    table: Name | None = None
    line: int | None = None
    match: Name | None = None
    tournament: Name | None = None
    study: Name | None = None


@operation("POST", "/api/reports")
async def report(call: Call, request: MakeReport) -> Done:
    reporter, database, limits = call.user.id, call.site.database, call.site.limits
    given = request.comment.strip()
    comment = given and read_line(given, "A comment", MAX_COMMENT)
    others = {request.table, request.line, request.match, request.tournament} - {None}
    if request.user is not None and request.study is None:
        user = (await database.read(people.find, request.user)).user
        evidence, thing = await _take_evidence(call, request, user)
    elif request.study is not None and request.user is None and not others:
        user, evidence, thing = await _copy_study(call, request.study)
    else:
        raise Refusal("bad_request", "Give `user`, or else `study` alone.")
    if user.id == reporter:
        raise Refusal("bad_request", tr("You cannot report yourself."))
    about, now = f"{evidence.kind} {user.id} {thing}", call.hall.wall()
    new = reports.NewReport(secrets.token_hex(8), now, user.id, reporter, about, comment, evidence)
    if not await database.read(reports.is_repeat, new):
        limits.spend(REPORTS, reporter)
        limits.spend(REPORTS_BY_ADDRESS, call.address)
        await database.write_at_once(reports.add, new)
    return Done()


async def _take_evidence(call: Call, request: MakeReport, user: User) -> tuple[Evidence, str]:
    """The evidence, and what tells the reported thing from the user's others of its kind."""
    named = [
        each for each in (request.table, request.match, request.tournament) if each is not None
    ]
    if len(named) > 1 or (request.table is None) != (request.line is None):
        raise Refusal("bad_request", "Give `table` and `line`, or `match`, or `tournament`.")
    if request.table is not None and request.line is not None:
        return _quote(call, request.table, request.line, user)
    if request.match is not None:
        match = (await find_match(call, request.match)).summary
        if not any(p.user and p.user.id == user.id for p in match.stays or match.players):
            raise Refusal("bad_request", tr("That player was not in this match."))
        return Evidence("match", user.name, match.game, match=match.id), match.id
    if request.tournament is not None:
        key = request.tournament.strip().lower()
        organiser, title, game = await call.site.database.read(endings.name_of_tournament, key)
        if organiser != user.id:
            raise Refusal("bad_request", tr("That player does not hold this tournament."))
        return Evidence("tournament", user.name, game, tournament=key, title=title), key
    return Evidence("name", user.name), user.name


async def _copy_study(call: Call, study: str) -> tuple[User, Evidence, str]:
    """A study's owner, its words as they are now, and what tells this version from others."""
    read = call.site.database.read
    info, content, owner = await read(studies.find, study.strip().lower(), call.user_id)
    user = (await read(people.find, owner)).user
    comments = [n.comment for n in msgspec.json.decode(content, type=Study).nodes if n.comment]
    lines = [QuotedLine(user, text[:_COMMENT_LENGTH], False) for text in comments[:_COMMENTS]]
    evidence = Evidence("study", user.name, info.game, lines=lines, title=info.name, study=info.id)
    return user, evidence, f"{info.id} {info.version}"


def _quote(call: Call, table: str, number: int, user: User) -> tuple[Evidence, str]:
    """A line and its neighbours in its channel, of those that the reporter has heard."""
    shown = call.hall.tables.find(table).committed
    heard = heard_by(shown, call.user.id)
    line = next((x for x in heard.lines if x.number == number and x.user.id == user.id), None)
    if line is None:
        raise Refusal("not_found", tr("That line is no longer in the chat."))
    channel = [each for each in heard.lines if each.channel == line.channel]
    at = channel.index(line)
    context = channel[max(0, at - _LINES_BEFORE) : at + _LINES_AFTER + 1]
    lines = [QuotedLine(each.user, each.text, each is line) for each in context]
    evidence = Evidence(
        "chat", line.user.name, shown.room.settings.game, table, line.channel, lines
    )
    return evidence, f"{table} {heard.ids[number - heard.last_number - 1]}"
