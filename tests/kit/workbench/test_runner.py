"""What the workbench makes of an author's file, with no browser."""

import asyncio
import os

import pytest
from msgspec import Raw

from turnhall import Match, load_game
from turnhall.kit.workbench.messages import Plan, Step
from turnhall.kit.workbench.runner import Runner
from turnhall.rules.entry import Entry

GAME = """\
from turnhall import OpenGame
from turnhall.board import text
LIMIT = 9
class Count(OpenGame[int]):
    total: int = 0
    def setup(self, ref):
        self.total = 0
    def moves(self, seat):
        return [1, 2]
    def play(self, seat, move, ref):
        self.total += move
    @staticmethod
    def draw_board(view, seat, moves):
        return text(view.total)
"""
LOG = [Entry("move", 0, Raw(b"1")), Entry("move", 0, Raw(b"2"))]


class Desk:
    def __init__(self, folder, loop):
        self.file = folder / "count.py"
        self.file.write_text(GAME)
        self.runner = Runner(str(self.file))
        self.loop = loop
        self._saves = 0

    def save(self, text, file=None, encoding="utf-8"):
        (file or self.file).write_text(text, encoding=encoding)
        self._saves += 1
        os.utime(file or self.file, ns=(0, self._saves))

    def show(self, **plan):
        return self.loop.run(self.runner.show(Plan(**{"log": LOG} | plan)))


@pytest.fixture
def desk(tmp_path):
    folder = tmp_path / "my gämes"
    folder.mkdir()
    with asyncio.Runner() as loop:
        desk = Desk(folder, loop)
        yield desk
        loop.run(desk.runner.close())


@pytest.mark.parametrize(
    ("sound", "broken", "line", "message", "played"),
    [
        ("return [1, 2]", "return [1, 2", 9, "SyntaxError", None),
        ("LIMIT = 9", "import nothing", 3, "ModuleNotFoundError", None),
        ("total: int = 0", "total: set[int] = 0", 5, "is a set", None),
        ("self.total = 0", "input()", 7, "EOFError", None),
        ("self.total += move", "self.total += 1 // (2 - move)", 11, "ZeroDivisionError", 1),
        ("self.total += move", "self.total += move / 2", 10, "Expected `int`", 0),
        ("self.total += move", "while True: pass", 11, "endless loop", 0),
        ("self.total += move", "self.sum = move", 11, "give Count a field sum", 0),
        ("text(view.total)", "text(view)", 14, "expected text", 2),
    ],
)
def test_a_mistake_is_traced_to_its_line(desk, sound, broken, line, message, played):
    desk.save(GAME.replace(sound, broken))
    reply = desk.show()
    place = reply.fault.places[0]
    assert (place.file, place.line) == (str(desk.file), line)
    assert message in reply.fault.message
    assert (reply.match and reply.match.length) == played


def test_a_state_is_shown_even_with_keys_that_json_lacks(desk):
    spots = "self.spots[1, 2] = [3]\n    spots: dict[tuple[int, int], list[int]] = {}"
    desk.save(GAME.replace("self.total = 0", spots) + "    def view(self, seat): return Count()")
    reply = desk.show()
    assert reply.fault is None
    assert b'"spots":{"(1, 2)":[3]}' in bytes(reply.match.state)


def test_a_hang_that_the_watchdog_cannot_reach_is_traced_too(desk):
    desk.runner = Runner(str(desk.file), timeout=1)
    desk.save(GAME.replace("self.total += move", "import time; time.sleep(600)"))
    assert desk.show().fault.places[0].line == 11
    desk.runner._timeout = 60
    assert desk.show(log=[]).match.length == 0


def test_a_save_frees_rules_that_hang(desk):
    started = desk.file.with_name("started")
    desk.save(f"open({str(started)!r}, 'w')\nwhile True: pass\n")

    async def mend_meanwhile():
        showing = asyncio.create_task(desk.runner.show(Plan(log=LOG)))
        while not started.exists():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        desk.save(GAME, encoding="utf-16")
        desk.runner.version()
        return await showing

    assert desk.loop.run(mend_meanwhile()).match.length == 2


def test_a_module_that_the_rules_import_is_reloaded_and_may_print(desk, capfd):
    (desk.file.parent / "parts").mkdir()
    limits = desk.file.parent / "parts" / "limits.py"
    desk.save("MOVES = [1, 2]\nprint('hello')", limits)
    desk.save(GAME.replace("LIMIT = 9", "from parts.limits import *").replace("[1, 2]", "MOVES"))
    assert desk.show().fault is None
    assert "hello" in capfd.readouterr().err

    desk.save("MOVES = [1, 3]\nprint('hello')", limits)
    reply = desk.show()
    assert reply.match.length == 1
    assert reply.fault.doing == "Playing entry 2"
    assert "now refuse" in reply.fault.message


def test_steps_are_added_unless_refused_and_the_seed_is_that_of_match(desk):
    desk.save(GAME.replace("self.total = 0", "self.total = ref.below(10**9)"))
    total = Match(load_game(desk.file), seed=70).state.total
    for seed in "70", f"{70:064x}":
        assert bytes(desk.show(seed=seed, log=[]).match.viewers[0].board).count(b'"%d"' % total)

    steps = [Step("bot", 1), Step("bot", 0), Step("move", 0, Raw(b"3")), Step("resign", 0)]
    reply = desk.show(steps=steps, level="random", seats=9, options={"gone": 1})
    assert [(entry.kind, entry.seat) for entry in reply.added] == [("move", 0)]
    assert (reply.match.length, reply.refusal) == (3, "That move is not legal now.")


TIMED = GAME.replace(
    "self.total += move",
    """ref.undoable()
        ref.after(10 * move, self.add, move)
    def add(self, amount, ref):
        self.total += amount""",
)


def timers(reply):
    return [(timer.method, timer.args, timer.left) for timer in reply.match.timers]


def test_time_passes_on_request_and_a_replay_keeps_the_order_of_timers(desk):
    desk.save(TIMED)
    one, two = (Step("move", 0, Raw(move)) for move in (b"1", b"2"))
    reply = desk.show(log=[], steps=[two, Step("wait", seconds=15), one, Step("wait", seconds=1)])
    assert (timers(reply), reply.match.waited) == ([("add", [2], 4), ("add", [1], 9)], 1)
    assert timers(desk.show(log=reply.added, waited=1)) == timers(reply)

    later = desk.show(log=[], start=reply.kept[-1], waited=1, steps=[Step("next_timer")])
    assert (timers(later), bytes(later.match.state).count(b'"total":2')) == ([("add", [1], 5)], 1)
    undone = desk.show(log=[], start=reply.kept[-1], waited=1, steps=[Step("takeback", 0)])
    assert (timers(undone), undone.match.undoer) == ([("add", [2], 4)], 0)


def test_a_timer_that_fails_is_traced_and_one_that_never_rests_is_stopped(desk):
    desk.save(TIMED.replace("+= amount", "//= 0"))
    reply = desk.show(steps=[Step("wait", seconds=60)])
    assert (reply.fault.places[0].line, [entry.kind for entry in reply.added]) == (14, ["timer"])
    desk.save(TIMED.replace("self.total += amount", "ref.after(0, self.add, amount)"))
    assert desk.show(steps=[Step("next_timer")]).refusal == "Time was stopped after 500 timers."
