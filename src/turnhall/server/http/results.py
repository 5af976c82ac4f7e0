"""Download a tournament's results, as JSON or for a spreadsheet."""

import csv
import io
from collections.abc import AsyncIterator, Iterable, Sequence
from typing import Annotated

from litestar import get
from litestar.params import PathParameter
from litestar.response import Stream
from msgspec.structs import asdict

from turnhall.protocol.limits import ANONYMOUS, MESSAGES
from turnhall.protocol.messages import encode
from turnhall.protocol.tournaments import Tournament, TournamentListing
from turnhall.server.api import Call
from turnhall.server.api.tournaments import GetTournament
from turnhall.server.http.routes import HttpRequest, call_of, stream
from turnhall.tournaments.views import ALL_ENTRANTS, PAGE

Id = Annotated[str, PathParameter()]

_CSV = "text/csv; charset=utf-8"
# Without it, Excel takes the file for the machine's own encoding.
_BYTE_ORDER_MARK = "\ufeff".encode()
# A spreadsheet runs a cell that starts with one of these, or with its wide form, as a formula.
_FORMULA = tuple("=+-@\t\r\uff1d\uff0b\uff0d\uff20")
_STANDINGS = ("points", "tiebreak", "played", "wins", "byes", "seed", "rating", "status")
_PAIRINGS = ("round", "slot", "match", "seat", "name", "user", "place", "points", "note")


@get("/api/tournaments/{tournament:str}/results.json")
async def results(request: HttpRequest, tournament: Id) -> Stream:
    call, whole = await _open(request, tournament)
    return await _download(call, whole, "results.json", "application/json", _as_json(call, whole))


@get("/api/tournaments/{tournament:str}/standings.csv")
async def standings(request: HttpRequest, tournament: Id) -> Stream:
    call, whole = await _open(request, tournament)
    return await _download(call, whole, "standings.csv", _CSV, _standings(whole))


@get("/api/tournaments/{tournament:str}/pairings.csv")
async def pairings(request: HttpRequest, tournament: Id) -> Stream:
    call, whole = await _open(request, tournament)
    return await _download(call, whole, "pairings.csv", _CSV, _pairings(call, whole))


DOWNLOADS = results, standings, pairings


async def _open(request: HttpRequest, tournament: str) -> tuple[Call, Tournament]:
    """The tournament with all its standings, and its newest pairing or bye."""
    call = await call_of(request)
    call.site.limits.spend(MESSAGES if call.caller else ANONYMOUS, call.user_id or call.address)
    asked = GetTournament(tournament=tournament[:100], limit=ALL_ENTRANTS, pairings=1)
    return call, await call.run(asked)


async def _download(
    call: Call, whole: Tournament, name: str, media_type: str, parts: AsyncIterator[bytes]
) -> Stream:
    response = await stream(call.bill, parts, media_type)
    response.headers["content-disposition"] = f'attachment; filename="{whole.id}-{name}"'
    return response


async def _pages(call: Call, whole: Tournament) -> AsyncIterator[Tournament]:
    """Every pairing and bye, oldest first. They are numbered from 0, so each page is a range."""
    count = (whole.earlier or 0) + 1
    for first in range(0, count, PAGE):
        await call.give_way()
        size = min(PAGE, count - first)
        yield await call.run(
            GetTournament(tournament=whole.id, limit=0, pairings=size, before=first + size)
        )


async def _as_json(call: Call, whole: Tournament) -> AsyncIterator[bytes]:
    fields = asdict(whole)
    head = {name: fields[name] for name in (*TournamentListing.__struct_fields__, "standings")}
    yield encode(head)[:-1] + b',"pairings":['
    byes, comma = [], b""
    async for page in _pages(call, whole):
        byes += page.byes
        if page.pairings:
            yield comma + encode(page.pairings)[1:-1]
            comma = b","
    yield b'],"byes":' + encode(byes) + b"}"


async def _standings(whole: Tournament) -> AsyncIterator[bytes]:
    rows = (
        (each.rank, each.user.name, each.user.id, *(getattr(each, name) for name in _STANDINGS))
        for each in whole.standings
    )
    yield _BYTE_ORDER_MARK + _as_csv([("rank", "name", "user", *_STANDINGS), *rows])


async def _pairings(call: Call, whole: Tournament) -> AsyncIterator[bytes]:
    """A row for each seat of each match, and for each bye."""
    yield _BYTE_ORDER_MARK + _as_csv([_PAIRINGS])
    async for page in _pages(call, whole):
        names = {user.id: user.name for user in page.others}
        rows: list[tuple[int, int, *tuple[object, ...]]] = [
            (
                *(each.round, each.slot, each.match, seat, names[user], user),
                each.places[seat] if each.places else None,
                each.points[seat] if each.points else None,
                "absent" if user in each.absent else "no result" if each.places == [] else None,
            )
            for each in page.pairings
            for seat, user in enumerate(each.users)
        ]
        rows += [
            (bye.round, bye.slot, None, None, names[bye.user], bye.user, None, 1.0, "bye")
            for bye in page.byes
        ]
        yield _as_csv(sorted(rows, key=lambda row: row[:2]))


def _as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """All text is quoted, so that a spreadsheet which splits at `;` finds no cell inside a name."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_as_text, row) for row in rows)
    return text.getvalue().encode()


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA) else cell
