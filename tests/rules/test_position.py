"""An entry is kept only if the rules return a sound state."""

import sys

import msgspec
import pytest

from tests.rules.games import Faulty, Heap, Pig, played, scripted
from turnhall import IllegalMove, Match, Outcome, RulesError
from turnhall.rules.entry import Entry
from turnhall.rules.position import Position, Snapshot
from turnhall.rules.rulebook import rulebook


def start(game, seats=2):
    rules = rulebook(game)
    return Position.start(rules, rules.default_options, seats, bytes(32))


def move(position, value):
    entry = Entry("move", position.active[0], msgspec.Raw(msgspec.json.encode(value)))
    return position.after(entry)


def test_rules_that_change_the_state_and_then_raise_leave_no_trace():
    match = Match(Faulty)
    with pytest.raises(RulesError) as caught:
        match.play(0, "raise")
    assert "swordfish" not in repr(caught.value)
    assert "swordfish" in str(caught.value.__cause__)
    match.play(0, "pass")
    assert (match.state.passes, len(match.log)) == (1, 1)


def recurse(game, ref):
    recurse(game, ref)


FAULTS = {
    "got `float` - at `$.pot`": lambda game, ref: setattr(game, "pot", game.pot / 2),
    "got `bool` - at `$.pot`": lambda game, ref: setattr(game, "pot", True),
    "2**64": lambda game, ref: setattr(game, "pot", 2**64),
    "pair would not load": lambda game, ref: setattr(game, "pair", [1, 2]),
    "share would not load": lambda game, ref: setattr(game, "share", float("nan")),
    "no attribute 'typo'": lambda game, ref: setattr(game, "typo", 1),
    "seats cannot change": lambda game, ref: setattr(game, "seats", 1),
    "a place for each seat": lambda game, ref: setattr(game, "outcome", Outcome([1])),
    "no active seat has a move": lambda game, ref: game.out.extend([0, 1]),
    "eliminate needs a seat": lambda game, ref: game.eliminate(2),
    "declare_winner needs a seat": lambda game, ref: game.declare_winner(-1),
    "forfeit needs a seat": lambda game, ref: ref.forfeit(-1),
    "expected 2 places": lambda game, ref: game.declare_places([1]),
    "counted from 1": lambda game, ref: game.declare_places([0, 1]),
    "scores, not [1]": lambda game, ref: game.declare_draw(scores=[1]),
    "finite scores": lambda game, ref: game.declare_draw(scores=[1, float("inf")]),
    "even where seats share a team": lambda game, ref: game.declare_scores([6]),
    "scores, not {0: 5": lambda game, ref: game.declare_scores({0: 5, 1: 3}),
    "unsupported": lambda game, ref: ref.announce(object()),
    "goodbye": lambda game, ref: sys.exit("goodbye"),
    "recursion": recurse,
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_fault_is_a_rules_error_that_changes_nothing(cause):
    match = scripted(FAULTS[cause], lambda game, ref: None)
    before = match.state
    with pytest.raises(RulesError) as caught:
        match.play(0, 0)
    assert cause in str(caught.value.__cause__)
    match.play(0, 1)
    assert (match.state, len(match.log)) == (before, 1)


def refuse(*_):
    raise IllegalMove("the secret is swordfish")


@pytest.mark.parametrize(
    ("method", "answer"),
    [
        ("view", object),
        ("view", refuse),
        ("moves", list),
        ("moves", lambda: [object()]),
        ("moves", refuse),
        ("active", list),
        ("active", lambda: [2]),
        ("active", lambda: [True]),
        ("active", lambda: 0),
    ],
)
def test_a_state_that_cannot_be_shown_or_played_on_is_not_kept(method, answer):
    def broken(self, *args):
        return answer() if self.stones == 9 else getattr(Heap, method)(self, *args)

    match = Match(type(Heap)("Broken", (Heap,), {method: broken}))
    with pytest.raises(RulesError):
        match.play(0, 1)
    match.play(0, 2)
    assert match.state.stones == 8


@pytest.mark.parametrize("answer", [False, True, "Not there."])
def test_a_check_that_answers_in_place_of_raising_lets_no_move_in(answer):
    match = Match(type(Heap)("Answers", (Heap,), {"check": lambda self, seat, move: answer}))
    with pytest.raises(RulesError) as caught:
        match.play(0, 2)
    assert "raise IllegalMove" in str(caught.value.__cause__)
    assert match.log == []


@pytest.mark.parametrize(
    ("method", "answer", "cure"),
    [
        ("active", 0, "active() must return a list"),
        ("moves", None, "moves() must return a list"),
        ("teams", [[0], [1]], "as in [0, 1, 0, 1]"),
    ],
)
def test_an_answer_of_the_wrong_shape_names_its_method(method, answer, cure):
    with pytest.raises(RulesError) as caught:
        Match(type(Heap)("Broken", (Heap,), {method: lambda *_: answer}))
    assert cure in str(caught.value.__cause__)


def test_play_may_refuse_a_move_after_changing_the_state():
    def spend_and_refuse(game, ref):
        game.pot = 0
        raise IllegalMove("Too dear.")

    match = scripted(spend_and_refuse, lambda game, ref: None)
    with pytest.raises(IllegalMove, match="Too dear"):
        match.play(0, 0)
    match.play(0, 1)
    assert match.state.pot == 5


def test_a_failed_setup_is_a_rules_error():
    class Unready(Heap):
        def setup(self, ref):
            self.stones = "ten"

    class Lopsided(Heap):
        def teams(self):
            return [0]

    for game in (Unready, Lopsided):
        with pytest.raises(RulesError):
            Match(game)


def test_rules_are_asked_only_about_an_active_seat_of_an_unfinished_match():
    class Touchy(Heap):
        def moves(self, seat):
            assert (seat, self.outcome) == (self.to_move, None)
            return super().moves(seat)

    match = played(Touchy, 3, 3, 3)
    assert match.observe(0).moves == []
    match.play(1, 1)
    assert match.moves(0) == match.moves(1) == []


def test_a_view_that_changes_the_state_changes_only_its_own_copy():
    class Careless(Heap):
        def view(self, seat):
            self.stones = 0

    match = played(Careless, 1)
    match.view(0)
    match.play(1, 1)
    assert match.state.stones == 8


def test_rows_that_are_one_list_come_apart():
    class Grid(Heap):
        rows: list[list[int]] = []

        def setup(self, ref):
            self.stones, self.rows = 9, [[0, 0]] * 2

        def play(self, seat, move, ref):
            self.rows[0][0] = move

    assert played(Grid, 1).state.rows == [[1, 0], [0, 0]]


def test_a_position_can_be_followed_more_than_once():
    position = start(Heap)
    assert [move(position, n).ask(lambda game: game.stones) for n in (1, 2, 1)] == [9, 8, 9]


def test_a_stored_snapshot_resumes_with_its_dice_forfeits_and_takebacks():
    position = move(move(start(Pig, 3), "roll").after(Entry("abandon", 2)), "hold")
    stored = msgspec.msgpack.decode(msgspec.msgpack.encode(position.snapshot), type=Snapshot)
    resumed = Position.resume(position.rules, position.seed, stored)
    assert not resumed.in_play(2)
    assert any(resumed.can_take_back(seat) for seat in (0, 1))
    assert move(resumed, "roll").snapshot == move(position, "roll").snapshot
    assert resumed.after(Entry("resign", 0)).outcome.places == [2, 1, 3]


@pytest.mark.parametrize(
    ("entry", "outcome"),
    [
        (Entry("abort"), Outcome([], "aborted")),
        (Entry("draw"), Outcome([1, 1], "agreed")),
        (Entry("abandon", 0), Outcome([2, 1], "abandoned")),
    ],
)
def test_the_halls_own_endings(entry, outcome):
    assert start(Heap).after(entry).outcome == outcome


def test_a_peek_that_changes_the_state_leaves_no_trace():
    position, untouched = start(Heap), start(Heap)
    assert position.peek(lambda game: game.eliminate(1) or game.out[0]) == 1
    assert position.peek(lambda game: len(game.out)) == 0
    assert move(position, 1).state == move(untouched, 1).state
