"""Real engine processes, with good and bad habits."""

import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from tests.rules.games import played
from turnhall import Match
from turnhall.bots import process
from turnhall.bots.arena import BadEntrant, Conditions, Tournament, enter, standings
from turnhall.games.hex import Hex
from turnhall.games.tictactoe import TicTacToe

ENGINE = Path(__file__).with_name("gtp_engine.py")
CONDITIONS = Conditions(Hex, {"size": 4}, seconds=0.01, opening=1)


@pytest.fixture
def transcript(tmp_path):
    return tmp_path / "what it heard.txt"


@pytest.fixture
def engine(transcript):
    with ExitStack() as engines:

        def start(habit):
            entrant = enter(Hex, f'gtp:"{sys.executable}" -S "{ENGINE}" {habit} "{transcript}"')
            engines.callback(entrant.close)
            return entrant

        yield start
    lines = transcript.read_text().splitlines()
    assert not any(psutil.pid_exists(int(line.split()[0])) for line in lines)


def heard(transcript, *commands):
    lines = [line.split(maxsplit=1)[1] for line in transcript.read_text().splitlines()]
    return [line for line in lines if line.startswith(commands)]


def contest(first, second, matches=2):
    return standings("ab", list(Tournament(CONDITIONS, [first, second], matches)))


@pytest.mark.parametrize("habit", ["plain", "square", "chatty", "swap"])
def test_an_engine_that_knows_its_sides_beats_random_play(engine, transcript, habit):
    entrant = engine(habit)
    ours, _ = contest(entrant, enter(Hex, "random"), 20)
    assert (entrant.name, ours.forfeits) == ("Liner", {})
    assert ours.won > 10
    assert heard(transcript, "name") == ["name"]


def test_cells_are_a_column_letter_and_a_row_number(engine, transcript):
    bot, match = engine("plain").new(0), played(Hex, 19)
    assert bot.choose(match.observe(1)) == 0
    match.play(1, 0)
    match.play(0, 110)
    assert bot.choose(match.observe(1)) == 1
    assert heard(transcript, "boardsize", "clear", "play", "genmove", "param_game") == [
        "boardsize 11 11",
        "clear_board",
        "param_game allow_swap 1",
        "play black i2",
        "genmove white",
        "play black a11",
        "genmove white",
    ]


@pytest.mark.parametrize("seat", [0, 1])
def test_after_a_swap_by_either_side_the_engine_has_the_mirrored_stone(engine, transcript, seat):
    bot, match = engine("swap").new(0), Match(Hex)
    for mover, move in (0, 2), (1, "swap"), (0, 60), (1, 61):
        if mover == seat:
            transcript.write_text("")
            chosen = bot.choose(match.observe(seat))
            assert (chosen == "swap") == (move == "swap")
        match.play(mover, move if match.ply < 2 or mover != seat else chosen)
    expected = ["clear_board", "play white a3", "play black f6"]
    assert heard(transcript, "clear", "play") == expected[: 2 + seat]


@pytest.mark.parametrize(
    ("habit", "cause"),
    [
        ("crash", "It ended without answering `genmove {}`. Its last words: out of memory"),
        ("slow", "It took over 0.07 s to answer `genmove {}`."),
        ("babble", "It printed over 1 MB for `genmove {}`."),
        ("refuse", "It refused `genmove {}`: not today"),
        ("illegal", "Its move 'z99' is not legal."),
        ("silent", "Its move '' is not legal."),
        ("escape", r"Its move '\x1b[2J' is not legal."),
        ("resign", None),
    ],
)
def test_a_bad_engine_loses_each_match_and_is_there_for_the_next(engine, monkeypatch, habit, cause):
    monkeypatch.setattr(process, "GRACE_SECONDS", 0.05 if habit == "slow" else 30)
    ours, theirs = contest(engine(habit), enter(Hex, "random"))
    assert (ours.lost, theirs.won) == (2, 2)
    causes = {cause.format(colour) for colour in ("black", "white")} if cause else set()
    assert set(ours.forfeits) == causes


@pytest.mark.parametrize(
    ("game", "text", "message"),
    [
        (Hex, "gtp:", "Put the engine's command after gtp:"),
        (Hex, "gtp:./no-such-engine", "could not be run"),
        (Hex, 'gtp:"unclosed', "No closing quotation"),
        (Hex, f'GTP:"{sys.executable}" -S -c 1/0', "Its last words: ZeroDivisionError"),
        (TicTacToe, "gtp:mohex", "can play hex, but not tictactoe"),
    ],
)
def test_an_engine_that_cannot_play_is_refused_at_once(game, text, message):
    with pytest.raises(BadEntrant, match=message):
        enter(game, text)
