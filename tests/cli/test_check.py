"""`turnhall check`, and `check` in an author's own script, on files outside the project."""

import subprocess
import sys

import pytest

from tests.kit.conftest import _with_shorter_runs  # noqa: F401
from turnhall.cli.check import check

GAME = """\
from turnhall import OpenGame


class Count(OpenGame[int]):
    total: int = 0

    def moves(self, seat):
        return [1, 2]

    def play(self, seat, move, ref):
        self.total += move
        self.to_move = 1 - seat
        if self.total >= 5:
            self.declare_winner(seat)
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True)


def refusal(capsys, *arguments, **settings):
    with pytest.raises(SystemExit) as stop:
        check(*arguments, **settings)
    assert stop.value.code == 1
    return "".join(capsys.readouterr())


def test_a_sound_game_gets_its_figures(tmp_path, capsys):
    (tmp_path / "count.py").write_text(GAME)
    check("count.py", matches=20)
    heading, table, note, verdict = capsys.readouterr().out.strip().split("\n\n")
    assert heading.startswith("count: 20 matches, ")
    assert "count.states" in note
    seats, _, unfinished, shortest, *_ = table.splitlines()[1].split()
    assert (seats, unfinished, shortest, verdict) == ("2", "0", "3", "No faults found.")


def test_a_game_that_need_not_end_passes_as_checked_in_part(tmp_path, capsys):
    (tmp_path / "count.py").write_text(GAME.partition("        if ")[0] + "    refereed = False\n")
    check("count.py", matches=1)
    told = capsys.readouterr().out
    assert "Checked in part: no match was played to its end." in told
    assert "No faults" not in told


def test_the_printed_reproduction_runs_as_it_is(tmp_path):
    (tmp_path / "my game.py").write_text(GAME.replace("+= move", "+= move + 0 // (self.total - 4)"))
    done = python("-m", "turnhall", "check", "my game.py", "--matches", "9")
    assert done.returncode == 1
    assert "my game.py:11\n    self.total += move + 0 // (self.total - 4)" in done.stdout
    script = done.stdout.partition("run:\n")[2].rpartition("1 fault found.")[0]
    assert "ZeroDivisionError" in python("-c", script).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_line_is_quoted_from_a_file_saved_on_windows(tmp_path, capsys, encoding):
    text = GAME.replace("+= move", "+= move / 2  # é")
    (tmp_path / "count.py").write_text(text, encoding, newline="\r\n")
    assert "count.py:11\n    self.total += move / 2  # é\n" in refusal(
        capsys, "count.py", matches=1
    )


@pytest.mark.parametrize(
    ("old", "new", "cause", "line"),
    [
        ("seat):", "seat)", "SyntaxError", 7),
        ("OpenGame\n", "OpenGame, Dice\n", "ImportError", 1),
        ("total: int = 0", "total: set[int] = set()", "Count.total is a set", 5),
        ("total: int = 0", "total: int = None", "does not fit", 5),
        ("def moves", "def legal", "has no moves method", 4),
    ],
)
def test_a_game_that_does_not_load_is_a_fault(tmp_path, capsys, old, new, cause, line):
    (tmp_path / "count.py").write_text(GAME.replace(old, new, 1))
    told = refusal(capsys, "count.py")
    assert "The game does not load." in told
    assert cause in " ".join(told.split())
    assert f"count.py:{line}\n" in told


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("self.totals = 1", "Check the spelling, or give Count a field totals,"),
        ("ref.randint(1, 6)", "The referee has below, roll,"),
        ("ref.declare_draw()", "Results belong to the game: call self.declare_draw."),
        ("[][move]", "Fix this line. If it is the move that is wrong"),
        ("self.eliminate(9)", "Fix this line. To see"),
        ("pass\n    def setup(self, ref): [][0]", "Fix this line. To see"),
        ("pass\n    def view(self, seat): return [0, 0][seat]", "This is for a spectator"),
        ("pass\n    def view(self, seat): return None + 1", "Fix this line. To see"),
    ],
)
def test_the_cure_fits_the_error(tmp_path, capsys, line, cure):
    (tmp_path / "count.py").write_text(f"{GAME}        {line}\n")
    assert f"What to do: {cure}" in " ".join(refusal(capsys, "count.py", matches=1).split())


def test_a_member_that_nothing_uses_and_that_looks_misspelt_is_noted(tmp_path, capsys):
    members = """
    max_players = 4
    def set_up(self, ref): self.team(0)
    def team(self, seat): ...
    def for_my_tests(self): ...
    def view(self, seat): raise KeyError
    """
    (tmp_path / "count.py").write_text(GAME + members)
    told = refusal(capsys, "count.py", matches=1).splitlines()
    assert [line for line in told if line.startswith("Note")] == [
        "Note: Nothing uses Count.max_players. Did you mean seat_counts?",
        "Note: Nothing uses Count.set_up. Did you mean setup?",
    ]


def test_a_loop_that_never_ends_is_stopped(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("turnhall.rules.watchdog.CPU_SECONDS", 0.05)
    (tmp_path / "count.py").write_text(GAME.replace("return [1, 2]", "while True: pass"))
    assert "count.py:8\n" in refusal(capsys, "count.py", matches=1)


def test_a_game_with_no_result_never_ends(tmp_path, capsys):
    (tmp_path / "count.py").write_text(GAME.partition("        if ")[0])
    assert "nothing in the rules declares a result" in refusal(capsys, "count.py", matches=1)


def test_an_error_cannot_steer_the_terminal(tmp_path, capsys):
    (tmp_path / "count.py").write_text(GAME.replace("return [1, 2]", "raise OSError('\\x1b[2J')"))
    assert "\x1b" not in refusal(capsys, "count.py", matches=1)


@pytest.mark.parametrize(
    ("game", "settings", "told"),
    [
        ("chess", {}, "No game is called 'chess'"),
        ("gone.py", {}, "Cannot read"),
        ("hex", {"seconds": float("nan")}, "seconds must be a number above 0"),
        ("hex", {"matches": 0}, "matches must be 1 or more"),
        ("hex", {"seed": -1}, "seed must be from 0"),
    ],
)
def test_bad_arguments_are_named(capsys, game, settings, told):
    assert told in refusal(capsys, game, **settings)


def test_a_script_may_check_its_own_game(tmp_path):
    ending = "\nfrom turnhall.kit import check\nprint(check(Count, matches=2).notes)\n"
    (tmp_path / "count.py").write_text(GAME + ending)
    assert python("count.py").stdout == "[]\n"


def test_importing_the_kit_loads_none_of_its_tools():
    script = "import sys, turnhall.kit; print([m for m in sys.modules if 'turnhall.kit.' in m])"
    assert python("-c", script).stdout == "[]\n"
