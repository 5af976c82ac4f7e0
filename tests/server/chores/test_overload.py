import pytest

from tests.hall.bench import play_out
from turnhall.protocol.refusal import Refusal
from turnhall.server.chores.overload import LoadMeter


def test_every_way_to_a_new_match_is_shut_and_running_ones_go_on(bench):
    ada, ben = bench.match()
    host = bench.player().create("hex", ready=True)
    guest, seekers = bench.player().watch(host.table), [bench.player(), bench.player()]
    for seeker in seekers:
        seeker.seek()
    bench.hall.limits.is_overloaded = True
    for start in guest.create, guest.seek:
        with pytest.raises(Refusal, match="too busy"):
            start("hex")
    assert [guest.ask("join"), host.ask("add_bot")] == ["unavailable"] * 2
    play_out(ada.do("join").watch(ada.table), ben)
    assert [ada.ask("ready"), ada.ask("join", ready=True)] == ["unavailable"] * 2
    bench.run(5)
    assert not seekers[0].heard("found")
    bench.hall.limits.is_overloaded = False
    bench.run(2)
    assert seekers[0].heard("found")
    assert ada.ask("ready") == guest.ask("join") == "ok"


def after(*spells):
    """Each spell is a number of looks, the seconds that each took, and the CPU used in it."""
    meter = LoadMeter()
    for looks, seconds, cpu in spells:
        for _ in range(looks):
            meter.sample(seconds, cpu)
    return meter.is_overloaded


def test_overload_is_a_loop_that_stays_busy_or_late():
    flat_out, late, busy, idle = (100, 0.1, 0.1), (10, 0.6, 0.01), (300, 0.1, 0.08), (20, 0.1, 0)
    assert after(flat_out)
    assert after(late)
    assert not after(busy)
    assert not after((1, 60, 60)), "one stall is not overload"
    assert after(flat_out, busy), "it does not flap"
    assert not after(flat_out, idle)
