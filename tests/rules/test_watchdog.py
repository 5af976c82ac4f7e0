import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tests.rules.games import Faulty, scripted
from turnhall import Match, RulesError
from turnhall.rules import watchdog


@pytest.fixture(autouse=True)
def short_limit(monkeypatch):
    monkeypatch.setattr(watchdog, "CPU_SECONDS", 0.05)


def loop_and_play_on():
    match = Match(Faulty)
    with pytest.raises(RulesError) as caught:
        match.play(0, "loop")
    assert isinstance(caught.value.__cause__, watchdog.Overrun)
    match.play(0, "pass")
    return match.state.passes


def test_rules_that_loop_are_stopped_and_the_match_goes_on():
    assert loop_and_play_on() == 1


def test_on_any_thread():
    with ThreadPoolExecutor(1) as threads:
        assert threads.submit(loop_and_play_on).result(timeout=30) == 1


def test_the_rules_own_handlers_do_not_catch_it():
    def stubborn(game, ref):
        while True:
            with suppress(Exception):
                while True:
                    pass

    with pytest.raises(RulesError):
        scripted(stubborn).play(0, 0)


def test_only_the_cpu_of_one_call_counts():
    match = scripted(lambda game, ref: time.sleep(0.35), lambda game, ref: None)
    match.play(0, 0)
    until = time.thread_time() + 0.3
    while time.thread_time() < until:
        match.play(0, 1)
    assert len(match.log) > 1


def test_a_profiler_still_works_after_rules_were_stopped():
    script = (
        "import sys; from tests.rules.test_watchdog import loop_and_play_on, watchdog\n"
        "watchdog.CPU_SECONDS = 0.05; loop_and_play_on()\n"
        "sys.setprofile(lambda *_: None); print((lambda: 'done')())"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=30)
    assert done.stdout.strip() == b"done"
