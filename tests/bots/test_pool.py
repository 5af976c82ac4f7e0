"""Real worker processes, running a bot that does what each job's options tell it to."""

import asyncio
import json
import os
import select
import signal
import subprocess
import sys

import psutil
import pytest

from tests.rules.games import Heap, LiarsDice
from tests.support.programs import until
from turnhall import Match, load_game
from turnhall.bots import Candidate, Judgement, process, worker
from turnhall.bots.job import Job
from turnhall.bots.pool import LEAST_SECONDS, Pool, thinking_time

RULES = """
from msgspec import Struct
from turnhall import OpenGame

print("the rules say hello")

class Options(Struct, frozen=True):
    script: str = ""

class Puppet(OpenGame[int]):
    options: Options = Options()
    def moves(self, seat): return [0]
    def play(self, seat, move, ref): ...
"""
BOT = """
import os, sys, time
from turnhall.bots import Bot

class Obedient(Bot):
    pace = 0.25
    asked = 0

    def choose(self, observation, seconds=1.0):
        self.asked += 1
        exec(observation.options.script)
        return {"pid": os.getpid(), "asked": self.asked, "seconds": seconds}
"""
NUMPY_BOT = """
import numpy as np
from turnhall.bots import Bot, Candidate, Judgement

class Network(Bot):
    def choose(self, observation, seconds=1.0):
        return np.argmax([1])

    def judge(self, observation, seconds=1.0):
        best = Candidate(np.int64(0), np.float32(0.5), np.float64(1))
        return Judgement(np.full(2, 0.5), [best], np.zeros(1, int))
"""
HANG = "time.sleep(60)"

posix = pytest.mark.skipif(sys.platform == "win32", reason="Uses POSIX signals and priorities.")


@pytest.fixture
def puppet(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "bot.py").write_text(BOT)
    (tmp_path / "puppet.py").write_text(RULES)
    return tmp_path / "puppet.py"


@pytest.fixture
def run(puppet):
    """Runs `scene(pool, ask)`, where `ask` gives a future of the bot's report or None."""
    game = load_game(puppet)

    def run(scene, workers=1, loop=None):
        pool = Pool(workers)

        def ask(script="", key="a", seconds=1.0, **more):
            reply = asyncio.Future()
            job = Job(key, "easy", Match(game, {"script": script}).observe(0), seconds, **more)
            pool.think(job, lambda answer: reply.set_result(answer and json.loads(answer.move)))
            assert not reply.done()
            return reply

        async def main():
            faults = []
            asyncio.get_running_loop().set_exception_handler(lambda _, fault: faults.append(fault))
            try:
                await asyncio.wait_for(scene(pool, ask), 50)
            finally:
                await pool.close()
            assert not faults

        with asyncio.Runner(loop_factory=loop) as runner:
            runner.run(main())

    return run


def think(pool, match, seconds=0.01):
    reply = asyncio.Future()
    pool.think(Job("k", "medium", match.observe(0), seconds), reply.set_result)
    return reply


@pytest.mark.parametrize("loop", ["asyncio", "uvloop"])
def test_bots_answer_on_either_loop(run, puppet, loop):
    async def scene(pool, ask):
        for match in (Match(load_game("hex")), Match(LiarsDice)):
            match.play(0, json.loads((await think(pool, match)).move))
        assert (await think(pool, Match(load_game(puppet)))).pace == 0.25

    run(scene, loop=pytest.importorskip(loop).new_event_loop)


def test_a_bot_may_answer_in_numpy(run, puppet):
    (puppet.parent / "bot.py").write_text(NUMPY_BOT)
    match = Match(load_game(puppet))

    async def scene(pool, ask):
        assert (await think(pool, match)).move == b"0"
        reply = asyncio.Future()
        pool.judge("k", match.observe(0), 1, reply.set_result)
        assert repr(await reply) == repr(Judgement([0.5, 0.5], [Candidate(0, 0.5, 1.0)], [0]))

    run(scene)


def test_a_bot_may_print_and_read_and_its_file_may_be_edited(run, puppet, capfd):
    async def scene(pool, ask):
        puppet.write_text("half of an edit (")
        assert await ask("print('x' * 200_000); os.write(1, b'raw'); sys.stdin.read()")
        assert (await ask())["asked"] == 2

    run(scene)
    assert "raw" in capfd.readouterr().err


def test_a_key_keeps_its_bot_and_its_worker(run):
    async def scene(pool, ask):
        a, b = await asyncio.gather(ask(key="a"), ask(key="b"))
        assert len({a["pid"], b["pid"], os.getpid()}) == 3
        assert await ask(key="b") == b | {"asked": 2}
        assert await ask(key="a") == a | {"asked": 2}
        for n in range(worker.BOTS_KEPT):
            await ask(key=f"first worker {n}")
        assert (await ask(key="a"))["asked"] == 1

    run(scene, workers=2)


@pytest.mark.parametrize(
    ("script", "logged"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("sys.exit(3)", "SystemExit"),
        ("self.pace = None", "TypeError"),
        ("os._exit(7)", "ended with status 7"),
        (HANG, "to move, so its process was ended"),
    ],
)
def test_a_failure_costs_one_job_and_is_logged(run, monkeypatch, caplog, script, logged):
    async def scene(pool, ask):
        failed, behind = ask(script, seconds=0.01), ask(seconds=0.1)
        assert await failed is None
        monkeypatch.setattr(process, "GRACE_SECONDS", 10)
        assert (await behind)["asked"] == 1

    monkeypatch.setattr(process, "GRACE_SECONDS", 0.3 if script == HANG else 10)
    run(scene)
    assert [logged in record.message for record in caplog.records] == [True]


def test_loading_is_not_counted_as_thinking(run, puppet, monkeypatch):
    async def scene(pool, ask):
        assert await ask(seconds=0.01)

    monkeypatch.setattr(process, "GRACE_SECONDS", 0.5)
    puppet.with_name("bot.py").write_text(BOT + "time.sleep(0.7)")
    run(scene)


def test_a_worker_that_cannot_start_fails_its_jobs(run, monkeypatch, tmp_path, caplog):
    async def scene(pool, ask):
        assert await asyncio.gather(ask(), ask()) == [None, None]

    monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
    run(scene)
    assert "could not start" in caplog.text


def test_a_game_that_cannot_reach_a_worker_is_explained(run, caplog):
    async def scene(pool, ask):
        script = type(Heap)("Script", (Heap,), {"__module__": "__main__"})
        assert await think(pool, Match(script)) is None
        assert await think(pool, Match(Heap))

    run(scene)
    assert "Move the class to a file of its own" in caplog.text


@pytest.mark.skipif(not hasattr(os, "waitid"), reason="Needs to see an exit without reaping it.")
def test_a_worker_that_dies_while_idle_costs_no_job(run):
    async def scene(pool, ask):
        pid = (await ask())["pid"]
        os.kill(pid, signal.SIGKILL)
        await asyncio.to_thread(os.waitid, os.P_PID, pid, os.WEXITED | os.WNOWAIT)
        assert (await ask())["pid"] != pid

    run(scene)


def test_quick_jobs_pass_long_ones_and_nothing_is_reported_after_closing(run):
    async def scene(pool, ask):
        long = [ask(HANG, seconds=60), ask(HANG, seconds=60)]
        assert await ask(seconds=0.05)
        await pool.close()
        late = ask()
        await pool.close()
        assert not any(reply.done() for reply in [*long, late])

    run(scene)


def test_a_backlog_shortens_thinking(run):
    async def scene(pool, ask):
        replies = await asyncio.gather(*(ask(key=str(n), seconds=30) for n in range(21)))
        assert replies[0]["seconds"] == 30
        assert replies[1]["seconds"] <= 3

    run(scene)


@pytest.mark.parametrize("jobs", [1, 2, 10, 300])
def test_any_backlog_clears_in_about_twice_a_jobs_time(jobs):
    waited = 0.0
    for behind in reversed(range(jobs)):
        seconds = thinking_time(1.0, waited, behind)
        assert LEAST_SECONDS <= seconds <= 1.0
        waited += seconds
    assert waited == pytest.approx(min(jobs, 2))


@posix
def test_workers_yield_the_cpu_ignore_ctrl_c_and_are_reaped(run):
    async def scene(pool, ask):
        pid = (await ask())["pid"]
        assert os.getpriority(os.PRIO_PROCESS, pid) >= min(os.nice(0) + 10, 19)
        assert os.getpgid(pid) != os.getpgid(0)
        os.kill(pid, signal.SIGINT)
        os.kill(pid, signal.SIGHUP)
        assert (await ask())["pid"] == pid
        await pool.close()
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)

    run(scene)


HOST = """
import asyncio, sys
from turnhall import Match, load_game
from turnhall.bots.job import Job
from turnhall.bots.pool import Pool

print("the host started", file=sys.stderr, flush=True)

async def main():
    match = Match(load_game(sys.argv[1]), {"script": sys.argv[2]})
    Pool().think(Job("k", "easy", match.observe(0), 60), print)
    await asyncio.sleep(60)

asyncio.run(main())
"""
UNTETHER = "import ctypes; sys.platform == 'linux' and ctypes.CDLL(None).prctl(1, 0)\n"


@posix
@pytest.mark.parametrize("first", ["", UNTETHER], ids=["as it is", "by the pipe alone"])
def test_a_thinking_worker_does_not_outlive_a_killed_host(puppet, first):
    puppet.with_name("host.py").write_text(HOST)
    script = f"{first}print('thinking', flush=True)\n{HANG}"
    command = [sys.executable, puppet.with_name("host.py"), puppet, script]
    with subprocess.Popen(command, stderr=subprocess.PIPE, bufsize=0) as host:
        try:
            said = []
            while (line := host.stderr.readline()) not in (b"thinking\n", b""):
                said.append(line)
        finally:
            host.kill()
        assert line
        assert said.count(b"the host started\n") == 1
        # The worker shares this pipe, which ends only when it has gone too.
        assert select.select([host.stderr], [], [], 20)[0]
        assert host.stderr.read() == b""


def test_a_pool_needs_a_worker():
    with pytest.raises(ValueError, match="at least one worker"):
        Pool(0)


def test_a_judgement_comes_back_with_the_games_own_moves(run):
    async def scene(pool, ask):
        reply, match = asyncio.Future(), Match(LiarsDice)
        pool.judge("review", match.observe(0), 0.01, reply.set_result)
        judgement = await reply
        assert judgement.candidates[0].move in match.moves(0)

    run(scene)


@posix
def test_judges_are_prepared_wait_their_turn_and_never_hold_up_a_move(run, puppet):
    judge = """
    def prepare(self): self.asked = 100
    def judge(self, observation, seconds=1.0):
        from turnhall.bots import Judgement
        self.choose(observation, seconds)
        return Judgement([self.asked, seconds, os.nice(0)], [], [])
    """
    puppet.with_name("bot.py").write_text(BOT + judge)

    async def scene(pool, ask):
        def judge(script=""):
            reply, seen = asyncio.Future(), Match(load_game(puppet), {"script": script}).observe(0)
            return reply, pool.judge("review", seen, 0.5, reply.set_result)

        (running, stop), (waiting, withdraw), (last, _) = judge(), judge(HANG), judge()
        stop()
        withdraw()
        assert (await last).chances == [102, 0.5, 19]
        assert not running.done()
        assert not waiting.done()
        stuck, _ = judge(HANG)
        assert await ask()
        assert not stuck.done()

    run(scene)


def test_one_owners_backlog_neither_delays_nor_hurries_anothers_bot(run):
    async def scene(pool, ask):
        backlog = [ask("time.sleep(0.01)", str(n), 100, owner="hog") for n in range(200)]
        reply = await ask(key="b", seconds=100, owner="ada")
        assert sum(job.done() for job in backlog) == 1
        assert reply["seconds"] > 50

    run(scene)


def test_an_idle_worker_exits_and_the_next_job_starts_another(run, monkeypatch, caplog):
    async def scene(pool, ask):
        first, busy = await asyncio.gather(ask(), ask("time.sleep(0.3)"))
        assert first["pid"] == busy["pid"]
        await asyncio.to_thread(until, lambda: not psutil.pid_exists(first["pid"]), 10)
        assert (await ask())["asked"] == 1

    monkeypatch.setattr("turnhall.bots.pool.IDLE_SECONDS", 0.1, raising=False)
    run(scene)
    assert caplog.records == []
