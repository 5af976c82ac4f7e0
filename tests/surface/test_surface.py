from typing import Annotated, Literal

import pytest
from cyclopts import App
from msgspec import Meta, defstruct

from tests.surface import commands, protocol, python
from tests.surface.__main__ import today
from tests.surface.facts import breaks, read_released


def test_nothing_released_has_gone_or_changed():
    released = read_released()
    assert "turnhall.Match.play | takes move in place 1" in released
    assert breaks(released, today()) == []


def function(signature):
    exec(f"def deal({signature}): ...", scope := {})
    return scope["deal"]


def as_python(signature):
    return set(python.of_thing("deal", function(signature)))


def as_command(signature):
    app = App()
    app.default(function(signature))
    return set(commands.of_command("deal", app))


@pytest.mark.parametrize("read", [as_python, as_command])
@pytest.mark.parametrize(
    ("signature", "is_break"),
    [
        ("hand: int, size: int = 5, face_up: bool = False", False),
        ("hand: int = 0, size: int = 5", False),
        ("hand: int, size: int | None = 5", False),
        ("hand: int", True),
        ("hand: int, count: int = 5", True),
        ("hand: int, size: int = 7", True),
        ("hand: int, size: int", True),
        ("hand: str, size: int = 5", True),
        ("hand: int, face_up: bool = False, size: int = 5", True),
        ("hand: int, size: int = 5, *, deck: int", True),
    ],
)
def test_which_changes_to_a_signature_break_it(read, signature, is_break):
    assert bool(breaks(read("hand: int, size: int = 5"), read(signature))) == is_break


SUIT = "suit", Literal["hearts", "spades"]


@pytest.mark.parametrize(
    ("fields", "breaks_a_request", "breaks_a_reply"),
    [
        ([SUIT, ("rank", int), ("note", str, "")], False, False),
        ([("suit", Literal["hearts", "spades", "clubs"]), ("rank", int)], False, False),
        ([SUIT, ("rank", int), ("note", str)], True, False),
        ([SUIT, ("rank", Annotated[int, Meta(le=9)])], True, False),
        ([SUIT, ("rank", int | None)], False, True),
        ([SUIT, ("rank", int, 1)], False, True),
        ([SUIT], True, True),
        ([SUIT, ("rank", str)], True, True),
        ([("suit", Literal["hearts"]), ("rank", int)], True, True),
    ],
)
def test_which_changes_to_a_message_break_it(fields, breaks_a_request, breaks_a_reply):
    old, new = (protocol.schema_of(defstruct("Card", f)) for f in ([SUIT, ("rank", int)], fields))
    for read, is_break in (protocol.taken, breaks_a_request), (protocol.given_out, breaks_a_reply):
        assert bool(breaks({*read("card", "", *old)}, {*read("card", "", *new)})) == is_break


@pytest.mark.parametrize(("most", "is_break"), [(8, True), (9, False), (20, False)])
def test_a_request_may_take_larger_numbers_and_not_only_smaller_ones(most, is_break):
    cards = (defstruct("Card", [("rank", Annotated[int, Meta(le=le)])]) for le in (9, most))
    old, new = ({*protocol.taken("card", "", *protocol.schema_of(card))} for card in cards)
    assert bool(breaks(old, new)) == is_break


def test_a_new_member_of_game_could_take_an_authors_name():
    released = read_released()
    assert breaks(released, released | {"turnhall.Game | needs the name score"})
    assert not breaks(released, released | {"turnhall.Referee.flip | needs coin"})


def test_a_sequence_may_take_more_kinds_of_item_but_not_fewer():
    few, more = ({f"f | takes x as Sequence[{items}]"} for items in ("'b'", "'a' or 'b'"))
    assert breaks(few, more) == []
    assert breaks(more, few) == ["gone: f | takes x as Sequence['a' or 'b']"]
