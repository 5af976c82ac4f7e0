"""The probe of a board that is drawn in Python."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import msgspec

from turnhall.board.numbers import can_make, numbers_of
from turnhall.kit.checking.faults.findings import Finding, quote, who
from turnhall.kit.checking.matches.scenes import Scene
from turnhall.kit.checking.matches.stepping import through_json
from turnhall.kit.checking.probes.failures import FIX_IT
from turnhall.kit.checking.source_lines import SourceLine, source
from turnhall.kit.pictures import BadPicture, vet_pictures
from turnhall.rules.advice import advice
from turnhall.rules.drawing import draw, draws
from turnhall.rules.errors import IllegalMove, RulesError
from turnhall.rules.outcome import Seat


def the_board_draws(scene: Scene) -> None:
    position = scene.position
    for viewer in (*range(position.seats), None) if draws(scene.rules.game) else ():
        _draw(scene, viewer, may_move=False)  # As in a replay.
        if viewer in position.active:
            _draw(scene, viewer, may_move=True)


def _draw(scene: Scene, viewer: Seat | None, *, may_move: bool) -> None:
    code = source(scene.rules.game)

    def fault(topic: object, what: str, cure: str, line: SourceLine | None = None) -> Finding:
        return Finding("board", topic, what, cure, lambda: line or code.definition("draw_board"))

    try:
        drawn = draw(scene.position, viewer, may_move=may_move)
        vet_pictures(scene.rules.game, drawn)
    except BadPicture as error:
        raise fault("picture", error.what, error.cure) from None
    except RulesError as error:
        cause = error.__cause__ or error
        line = code.raised(cause)
        raise fault(
            line,
            f"draw_board fails for {who(viewer)}{'' if may_move else ', with no moves'}. "
            f"{type(cause).__name__}: {cause}",
            advice(cause) or f"{FIX_IT} Every view is drawn, even with no moves or after the end.",
            line,
        ) from None
    pieces = list(_pieces(through_json(drawn)["piece"]))
    for key, count in Counter(piece["key"] for piece in pieces if "key" in piece).items():
        if count > 1:
            what = f"{count} pieces have the key {key} in the drawing for {who(viewer)}."
            cure = "Give each piece a key of its own, and none to a second picture of it."
            raise fault("key", what, cure)
    tied = [move for piece in pieces for move in piece.get("moves", ())]
    tied += [move for piece in pieces for _, move in piece.get("steps", ())]
    offered = set()
    # A piece may have a move that is not legal now: the page greys it. Only a move of the wrong
    # type is a fault.
    for move in tied:
        try:
            offered.add(repr(scene.rules.read_move(msgspec.json.encode(move))))
        except IllegalMove as refusal:
            what = f"A piece is tied to {quote(move)}, which can never be played. {refusal}"
            raise fault("move", what, "Give it a move just as moves would list it.") from None
    if may_move and viewer is not None and all(piece["kind"] != "text_box" for piece in pieces):
        boxes = [piece for piece in pieces if piece["kind"] == "number_box"]
        for move in scene.rules.read_moves(scene.position.moves[viewer]):
            if not (repr(move) in offered or any(can_make(b, through_json(move)) for b in boxes)):
                what = f"Seat {viewer} may play {quote(move)}, but no piece makes that move."
                raise fault("move", what, "Tie a piece or a button to it.")
        legal = msgspec.json.decode(scene.position.moves[viewer]) if boxes else []
        for box in boxes if scene.rules.game.lists_all_moves else ():
            count, listed = len(numbers_of(box)), sum(can_make(box, move) for move in legal)
            if 0 < listed < count:
                raise fault(
                    "move",
                    f"A number box offers {count:,} numbers, but moves lists only {listed:,}.",
                    "Set lists_all_moves = False and write check, or narrow the box's range.",
                )


def _pieces(piece: Any) -> Iterator[dict[str, Any]]:
    if isinstance(piece, dict):
        yield piece
        for part in piece.get("parts", ()):
            yield from _pieces(part)
