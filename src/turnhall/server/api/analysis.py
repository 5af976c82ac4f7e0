"""The requests that read and write records, and list the positions of a variation."""

from functools import partial
from typing import Annotated

from msgspec import Meta, Raw, Struct

from turnhall.analysis import hex_sgf
from turnhall.analysis.appraisal import heard, mover
from turnhall.analysis.reading import Reading, read_record
from turnhall.analysis.sheet import moves_of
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
    if call.hall.games.find(request.game).name != "hex":
        raise Refusal("bad_request", "Only Hex can be written as SGF.")
    if request.outcome and len(request.outcome.places) not in (0, 2):
        raise Refusal("bad_request", "An outcome has a place for each seat, or none.")
    path = await follow(call, request)
    options = path[0].rules.read_options(request.options)
    outcome = path[-1].outcome or request.outcome
    return SgfText(hex_sgf.write(options, moves_of(path), request.players, outcome))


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
