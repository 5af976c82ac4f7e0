"""Play a game, and find the text that it shows and that no message accounts for."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count, cycle
from random import Random
from typing import Any

import msgspec

from turnhall.hall.catalogue import Offered
from turnhall.kit.checking.matches.players import Players, PlayStyle
from turnhall.kit.checking.matches.setups import Setups
from turnhall.kit.translating.message import Message, has_words
from turnhall.language.phrasebook import Entry, Phrasebook
from turnhall.rules.arrangements import TABLE
from turnhall.rules.drawing import drawing
from turnhall.rules.errors import IllegalMove, RulesError
from turnhall.rules.position import Position
from turnhall.rules.typed_text import takes_text
from turnhall.server.boards import find_file

ENTRIES = 1500
_LONGEST_MATCH = 300
_STYLES: tuple[PlayStyle, ...] = "random", "habit", "quitter"
_NUMBER = re.compile(r"\d+(?:[,.]\d+)*")
# The site translates these itself.
_OF_THE_SITE = {"Board", "Total", "face-down card", "value"}
_OF_THE_SITE |= {"resigned", "timeout", "abandoned", "agreed", "everyone left"}
_NOT_SHOWN = {"seat", "text", "move", "type", "player"}


def unfound(game: Offered, known: Iterable[Message], entries: int = ENTRIES) -> list[Message]:
    """Messages for the rest of what a game shows. Their numbers become blanks."""
    book = Phrasebook("en", {each.text: Entry((each.text,), each.many) for each in known})
    has_script, positions = find_file(game, "board.js") is not None, _positions(game, entries)
    shown = dict.fromkeys(t for at in positions for t in _shown(game, at, has_script=has_script))
    is_deep = not takes_text(game.rules)
    missing = (part for text in shown for part in _unknown(book, text, is_deep=is_deep))
    texts = dict.fromkeys(_with_blanks(text) for text in missing if text not in _OF_THE_SITE)
    return [Message(text, "seen in play") for text in texts]


def _positions(game: Offered, entries: int) -> Iterator[Position]:
    played = count(1)
    for setup, style in zip(Setups(game.rules, 0), cycle(_STYLES)):
        players = Players(Random(setup.seed), style)
        # Faults of the rules are for `check` to report.
        with suppress(IllegalMove, RulesError):
            yield (position := setup.start().position)
            while position.ply < _LONGEST_MATCH and (step := players.choose(position)):
                yield (position := position.after(step.entry))
                if next(played) >= entries:
                    return
        if next(played) >= entries:
            return


def _shown(game: Offered, position: Position, *, has_script: bool) -> Iterator[str]:
    arranged = position.arranged
    yield from (timer.label for timer in arranged.timers if timer.label)
    yield from (seat.name for seat in arranged.names)
    yield from (channel.name for channel in arranged.channels if channel.name != TABLE)
    if position.outcome and position.outcome.reason:
        yield position.outcome.reason
    if has_script:
        return
    is_typed = takes_text(game.rules)
    for _, event in position.events:
        yield from _in_event(msgspec.json.decode(event), is_typed=is_typed)
    for seat in {*position.active[:1], position.ply % position.seats, None}:
        if board := drawing(position, seat, may_move=True):
            typed = set(_texts(msgspec.json.decode(position.view(seat)))) if is_typed else set()
            yield from (t for t in _drawn(msgspec.json.decode(board)["piece"]) if t not in typed)
        elif not game.draws:
            moves = position.moves.get(seat, b"[]") if seat is not None else b"[]"
            for value in position.view(seat), moves:
                yield from _in_value(msgspec.json.decode(value), is_typed=is_typed)


def _in_event(event: Any, *, is_typed: bool) -> Iterator[str]:
    if isinstance(text := event.get("text") if isinstance(event, dict) else event, str):
        yield text
    yield from _in_value(event, is_typed=is_typed)


def _in_value(value: Any, *, is_typed: bool) -> Iterator[str]:
    """What kit/words.js translates: the names of fields, and what nobody can have typed."""
    if isinstance(value, dict):
        yield from (field for field in value if field not in _NOT_SHOWN)
        yield from _texts(value.get("type"))
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _in_value(part, is_typed=is_typed)
    elif isinstance(value, str) and not is_typed:
        yield value


def _drawn(piece: Any) -> Iterator[str]:
    """What kit/drawn/translating.js translates."""
    if isinstance(piece, str):
        yield piece
        return
    yield from _texts([piece.get("label"), piece.get("tip")])
    if piece["kind"] in ("text_box", "die", "number_box"):
        value = piece.get("value")
        yield from _texts(value["shortcuts"] if isinstance(value, dict) else value)
    closer = piece.get("closer")
    for part in [*piece.get("parts", ()), *(closer if isinstance(closer, list) else ())]:
        yield from _drawn(part)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _texts(part)


def _unknown(book: Phrasebook, text: str, *, is_deep: bool) -> Iterator[str]:
    """This text if no message gives it, or else what is unknown of that message's values."""
    if found := book.source_of(text):
        for value in found.values.values() if is_deep else ():
            yield from _unknown(book, value, is_deep=True)
    elif has_words(text):
        yield text


def _with_blanks(text: str) -> str:
    names = (f"{{number{n if n > 1 else ''}}}" for n in count(1))
    return _NUMBER.sub(lambda _: next(names), text)
