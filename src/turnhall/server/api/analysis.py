"""The requests that read and write records and studies, and list their positions."""

from collections.abc import AsyncIterator
from functools import partial
from typing import Annotated

from msgspec import Meta, Raw, Struct

from turnhall.analysis import hex_sgf, hex_study
from turnhall.analysis.appraisal import heard, mover
from turnhall.analysis.reading import Reading, StudyReading, read_record, read_study
from turnhall.analysis.sheet import moves_of
from turnhall.analysis.study import Study, checked, replay
from turnhall.protocol.commands import Request
from turnhall.protocol.refusal import Refusal
from turnhall.rules.drawing import drawing
from turnhall.rules.outcome import Outcome, Seat
from turnhall.rules.position import Position
from turnhall.server.api.operation import Call, operation
from turnhall.server.api.variations import OnVariation, follow, judged_rules, refusing

# Any file this big fits in a message, in base64.
MAX_UPLOAD = 180 * 1024

_NOTHING = Raw(b"null")


class ReadRecord(Request, kw_only=True):
    """Read a record of ours, or Hex as SGF, a link or a list. `data` is the file's bytes."""

    data: Annotated[bytes, Meta(max_length=MAX_UPLOAD)]
    variation: int = 1


class Positions(OnVariation, kw_only=True):
    """The positions of a variation, from ply `first` on."""

    first: Annotated[int, Meta(ge=0)] = 0


class WriteSgf(OnVariation, kw_only=True):
    """A variation of Hex as SGF."""

    players: tuple[str | None, str | None] = None, None
    outcome: Outcome | None = None


class ReadStudy(Request, kw_only=True):
    """Read a record with its side lines and comments. `number` chooses among a file's games."""

    data: Annotated[bytes, Meta(max_length=MAX_UPLOAD)]
    number: int = 1


class StudyEvents(Request, kw_only=True):
    """What each node's mover was told of it, or null for a node that cannot be played."""

    study: Study


class WriteStudy(Request, kw_only=True):
    """A study of Hex as SGF."""

    study: Study


class ShownPosition(Struct):
    """A position as `seat`, who is to move, sees it. The log's first `length` entries lead here."""

    ply: int
    length: int
    seat: Seat | None
    active: tuple[Seat, ...]
    view: Raw
    board: Raw
    moves: Raw
    events: list[Raw]
    outcome: Outcome | None


class SgfText(Struct):
    text: str


@operation("POST", "/api/analysis/records")
async def record(call: Call, request: ReadRecord) -> Reading:
    rules_of, has_hex = partial(judged_rules, call), call.hall.games.get("hex") is not None
    with refusing():
        return await call.bill.in_thread(
            partial(read_record, request.data, rules_of, request.variation, has_hex=has_hex)
        )


@operation("POST", "/api/analysis/positions")
async def positions(call: Call, request: Positions) -> list[ShownPosition]:
    path = await follow(call, request)
    shown = []
    for position in path[request.first :]:
        shown.append(_show(position))
        await call.give_way()
    return shown


@operation("POST", "/api/analysis/sgf")
async def sgf(call: Call, request: WriteSgf) -> SgfText:
    _check_is_hex(call, request.game)
    if any(entry.kind == "setup" for entry in request.log):
        raise Refusal("bad_request", "Only a study can be written with a set-up position.")
    if request.outcome and len(request.outcome.places) not in (0, 2):
        raise Refusal("bad_request", "An outcome has a place for each seat, or none.")
    path = await follow(call, request)
    options = path[0].rules.read_options(request.options)
    outcome = path[-1].outcome or request.outcome
    return SgfText(hex_sgf.write(options, moves_of(path), request.players, outcome))


@operation("POST", "/api/study/read")
async def study(call: Call, request: ReadStudy) -> StudyReading:
    rules_of, has_hex = partial(judged_rules, call), call.hall.games.get("hex") is not None
    with refusing():
        return await call.bill.in_thread(
            partial(read_study, request.data, rules_of, request.number, has_hex=has_hex)
        )


@operation("POST", "/api/study/events")
async def study_events(call: Call, request: StudyEvents) -> list[list[Raw] | None]:
    return [heard(each) if each else None async for each in _replay(call, request.study)]


@operation("POST", "/api/study/sgf")
async def study_sgf(call: Call, request: WriteStudy) -> SgfText:
    _check_is_hex(call, request.study.game)
    if not all([bool(each) async for each in _replay(call, request.study)]):
        raise Refusal("bad_request", "The study has a move that cannot be played.")
    with refusing():
        return SgfText(await call.bill.in_thread(partial(hex_study.write, request.study)))


async def _replay(call: Call, study: Study) -> AsyncIterator[Position | None]:
    rules = judged_rules(call, study.game)
    with refusing():
        checked(study)
        await call.bill.queue_as_long()
        for position in replay(rules, study):
            yield position
            await call.give_way()


def _check_is_hex(call: Call, game: str) -> None:
    if call.hall.games.find(game).name != "hex":
        raise Refusal("bad_request", "Only Hex can be written as SGF.")


def _show(position: Position) -> ShownPosition:
    seat = mover(position)
    return ShownPosition(
        ply=position.ply,
        length=position.length,
        seat=seat,
        active=position.active,
        view=position.view(seat),
        board=drawing(position, seat, may_move=True) or _NOTHING,
        moves=Raw(b"[]") if seat is None else position.moves[seat],
        events=heard(position),
        outcome=position.outcome,
    )
