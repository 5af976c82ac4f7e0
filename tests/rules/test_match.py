import copy
import pickle
import subprocess
import sys

import msgspec
import numpy as np
import pytest

from tests.rules.games import Bid, Call, Drift, Heap, LiarsDice, Pig, Throws, Words, played
from turnhall import IllegalMove, Match, OpenGame, Outcome, load_game
from turnhall.rules.position import TAKEBACK_DEPTH


def test_turns_pass_until_the_match_is_over():
    match = played(Heap, 3, 3, 3)
    assert (match.active, match.moves(1), match.moves(0), match.outcome) == ([1], [1], [], None)
    match.play(1, 1)
    assert (match.active, match.moves(0), match.outcome) == ([], [], Outcome([2, 1]))
    with pytest.raises(IllegalMove, match="over"):
        match.play(0, 1)


@pytest.mark.parametrize("seat", [1, 2, -1, None, False, 0.0, "0"])
def test_only_an_active_seat_may_move(seat):
    match = Match(Heap)
    with pytest.raises(IllegalMove):
        match.play(seat, 1)
    assert match.log == []


@pytest.mark.parametrize("move", [True, 1.0, "1", [1], None, {}, object(), float("nan"), "\ud800"])
def test_a_move_is_decoded_strictly(move):
    with pytest.raises(IllegalMove, match="not a move of heap"):
        Match(Heap).play(0, move)


@pytest.mark.parametrize("move", [0, 4, -1, 10**30])
def test_a_move_must_be_listed(move):
    match = Match(Heap)
    with pytest.raises(IllegalMove):
        match.play(0, move)
    assert (match.log, match.state.stones) == ([], 10)


def test_the_decoded_move_is_what_is_played_and_logged():
    match = played(LiarsDice, {"face": 2, "extra": "x", "type": "bid", "count": 1})
    assert match.state.bid == Bid(1, 2)
    assert bytes(match.log[0].move) == b'{"type":"bid","count":1,"face":2}'


def test_a_move_listed_in_a_lookalike_type_can_be_played():
    class Pairs(OpenGame[tuple[int, int]]):
        last: tuple[int, int] | None = None

        def moves(self, seat):
            return [[1, 2]]

        def play(self, seat, move, ref):
            self.last = move

    assert played(Pairs, (1, 2)).state.last == (1, 2)


def test_check_decides_when_moves_are_only_a_sample():
    match = played(Words, "apple")
    with pytest.raises(IllegalMove, match=r"^Start with e\.$"):
        match.play(1, "pear")
    assert match.moves(1) == ["et", "ex"]


@pytest.mark.parametrize("seat", [2, -1, True, "0"])
def test_asking_about_a_seat_that_does_not_exist(seat):
    match = Match(Heap)
    for ask in (match.moves, match.view, match.observe):
        with pytest.raises(ValueError, match="seat from 0 to 1"):
            ask(seat)


def test_whatever_leaves_a_match_is_a_copy():
    match, twin = Match(LiarsDice, seed=1), Match(LiarsDice, seed=1)
    match.view(0).mine.clear()
    match.state.cups.clear()
    match.active.clear()
    match.moves(0)[0].count = 99
    match.observe(0).view.mine.clear()
    match.observe(0).moves.clear()
    for each in (match, twin):
        each.play(0, Bid(1, 1))
    assert (match.state, match.observe(1)) == (twin.state, twin.observe(1))
    over = played(Heap, 1, options={"stones": 1})
    over.outcome.places.reverse()
    assert over.outcome.places == [1, 2]


def seen_by(match, seat):
    moves = None if seat is None else match.moves(seat)
    return msgspec.json.encode([match.view(seat), match.events(seat), moves, match.active])


def test_matches_that_differ_only_in_anothers_secrets_look_the_same():
    first, *rest = (Match(LiarsDice, seed=seed) for seed in range(200))
    mine, theirs = first.state.cups
    second = next(m for m in rest if m.state.cups[0] == mine and m.state.cups[1] != theirs)
    for seat, move in [(0, Bid(1, 3)), (1, Bid(2, 3)), (0, Call())]:
        assert seen_by(first, 0) == seen_by(second, 0)
        assert seen_by(first, None) == seen_by(second, None)
        assert seen_by(first, 1) != seen_by(second, 1)
        assert first.observe(0) == second.observe(0)
        first.play(seat, move)
        second.play(seat, move)
    assert first.events(None) == [{"cups": [mine, theirs]}]


def test_a_whisper_reaches_one_seat_and_events_keep_their_order():
    match = Match(LiarsDice, seed=3)
    before = match.state.cups
    assert [match.events(seat) for seat in (0, 1, None)] == [
        [{"cup": before[0]}],
        [{"cup": before[1]}],
        [],
    ]
    match.play(0, Bid(1, 1))
    assert match.events(0) == []
    match.play(1, Call())
    assert match.events(1) == [{"cups": before}, {"cup": match.state.cups[1]}]


@pytest.mark.parametrize("first", [0, 1])
def test_simultaneous_moves_come_in_any_order_and_stay_hidden(first):
    match, second = Match(Throws), 1 - first
    assert match.active == [0, 1]
    match.play(first, "rock")
    assert match.active == [second]
    assert match.view(first)["hand"] == "rock"
    assert match.view(second)["hand"] is match.view(None)["hand"] is None
    with pytest.raises(IllegalMove, match="not your turn"):
        match.play(first, "paper")
    match.play(second, "paper")
    assert (match.active, match.state.wins[second]) == ([0, 1], 1)


def test_ticks_are_entries_of_the_log():
    match = Match(Drift)
    match.play(1, 1)
    assert match.state.spots == [0, 0]
    for _ in range(5):
        match.tick()
    assert [entry.kind for entry in match.log] == ["move"] + ["tick"] * 5
    assert match.outcome.places == [2, 1]
    with pytest.raises(IllegalMove, match="over"):
        match.tick()
    with pytest.raises(IllegalMove, match="does not tick"):
        Match(Heap).tick()


def test_a_log_replays_to_the_same_state():
    match = played(Pig, *["roll"] * 3, "hold", seats=3)
    match.take_back((match.active[0] - 1) % 3)
    match.resign(2)
    again = Match(Pig, seats=3, seed=match.seed)
    again.replay(match.log)
    assert (again.state, again.log) == (match.state, match.log)


def test_a_takeback_undoes_the_seats_last_move_and_all_since():
    match = played(Heap, 1, 2, 3, 1)
    match.take_back(0)
    assert (match.state.stones, match.active, len(match.log), match.ply) == (7, [0], 5, 2)
    match.take_back(1)
    match.take_back(0)
    assert match.state == Match(Heap).state
    with pytest.raises(IllegalMove, match="no move that can be taken back"):
        match.take_back(0)


def test_takebacks_reach_only_so_far():
    match = played(Heap, *[1] * 40, options={"stones": 99})
    for turn in range(TAKEBACK_DEPTH):
        match.take_back(1 - turn % 2)
    with pytest.raises(IllegalMove):
        match.take_back(1)


class Concealed(Heap):
    def view(self, seat):
        return {"odd": self.stones % 2}


@pytest.mark.parametrize(
    ("game", "moves"),
    [
        (Pig, ["roll"]),
        (Pig, ["hold", "roll"]),
        (Throws, ["rock"]),
        (LiarsDice, [Bid(1, 1)]),
        (Concealed, [1]),
        (Drift, [1]),
        (Heap, [3, 3, 3, 1]),
    ],
)
def test_no_takeback_crosses_chance_secrets_time_or_the_end(game, moves):
    with pytest.raises(IllegalMove):
        played(game, *moves).take_back(0)


def test_a_seed_is_256_bits_in_any_spelling():
    seeds = [255, "ff", "FF", b"\xff", "00" * 31 + "ff"]
    assert {Match(Heap, seed=seed).seed for seed in seeds} == {bytes(31) + b"\xff"}
    assert len({Match(Heap).seed for _ in range(100)}) == 100


@pytest.mark.parametrize("seed", [-1, 2**256, "seven", 1.5, [1]])
def test_a_bad_seed(seed):
    with pytest.raises(ValueError, match="A seed is"):
        Match(Heap, seed=seed)


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda match: pickle.loads(pickle.dumps(match))]
)
def test_a_copy_is_independent_and_plays_on_alike(clone):
    def play_on(match):
        for _ in range(8):
            match.play(match.active[0], "roll")
        return match.state, match.log, match.events(0)

    match = played(Pig, "roll", seed=1)
    twin = clone(match)
    assert twin.events(0) == match.events(0)
    future = play_on(twin)
    assert (match.ply, len(match.log)) == (1, 1)
    assert play_on(match) == future

    heap = clone(played(Heap, 1, 2))
    heap.take_back(1)
    assert heap.state == played(Heap, 1).state


def test_a_pickled_match_of_a_file_opens_in_another_process(tmp_path):
    file = tmp_path / "variant.py"
    file.write_text("from turnhall.games.hex import Hex\nclass Variant(Hex): ...")
    match = played(load_game(file), 4, options={"size": 3})
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).moves(1))"
    shown = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(match))
    assert shown.decode().strip() == str(match.moves(1))


def test_numpy_values_are_taken_as_pythons_own():
    options = {"size": np.int32(5), "swap": np.True_}
    match = Match(load_game("hex"), options, seats=np.int8(2), seed=np.uint64(7))
    match.play(np.int64(0), np.argmax([0, 0, 1]))
    match.play(np.uint8(1), np.str_("swap"))
    plain = played(load_game("hex"), 2, "swap", options={"size": 5}, seed=7)
    seat = np.int64(0)
    assert (match.seed, match.observe(seat)) == (plain.seed, plain.observe(0))
    assert (match.moves(seat), match.view(seat)) == (plain.moves(0), plain.view(0))
    match.resign(seat)
    plain.resign(0)
    assert msgspec.json.encode(match.log) == msgspec.json.encode(plain.log)


def test_numpy_values_are_taken_inside_a_move():
    class Aim(OpenGame[tuple[int, float, bool]]):
        def moves(self, seat):
            return [(1, 0.5, True)]

        def play(self, seat, move, ref):
            self.declare_draw()

    assert played(Aim, (np.int16(1), np.float64(0.5), np.True_)).outcome
    match = Match(LiarsDice)
    bid = next(move for move in match.moves(0) if isinstance(move, Bid))
    match.play(0, Bid(*np.array(msgspec.structs.astuple(bid))))
    assert match.log == played(LiarsDice, bid).log


@pytest.mark.parametrize("wrong", [np.True_, np.float64(1), np.array([1])])
def test_numpy_values_are_read_as_strictly_as_pythons(wrong):
    with pytest.raises(IllegalMove):
        Match(Heap).play(0, wrong)
    with pytest.raises(IllegalMove):
        played(Heap, 1).play(wrong, 1)
