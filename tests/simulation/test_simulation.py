import pytest

from tests.simulation.bugs import BUGS, SEEDS, hunt, planted
from tests.simulation.tournaments import TournamentWorld
from tests.simulation.world import simulate


@pytest.mark.parametrize("seed", [*range(SEEDS), 74, 86, 452])
def test_the_hall_keeps_the_five_rules(seed):
    audit = simulate(seed).audit
    assert audit.faults == []
    assert audit.counts["entries"] > 50


@pytest.mark.parametrize("seed", range(2))
def test_tournaments_keep_their_promises(seed):
    audit = simulate(seed, kind=TournamentWorld).audit
    assert audit.faults == []
    assert audit.counts["tournament results"] > 5


def test_a_seed_always_gives_the_same_run():
    assert simulate(1, 500).checksum == simulate(1, 500).checksum != simulate(2, 500).checksum


@pytest.mark.parametrize("name", BUGS)
def test_each_bug_still_fits_the_source(name):
    function = BUGS[name].function
    right = function.__code__
    with planted(BUGS[name]):
        assert function.__code__ != right


@pytest.mark.parametrize(
    "name",
    [
        "a move is shown before it is stored",
        "a resend is played twice",
        "a migration is skipped",
        "the stored seed is not the one played",
        "a whisper is heard by all",
        "an unlisted move is accepted",
        "clocks run while the store is down",
        "a seat that is not to move can be claimed",
        "a last move is stored without its scorecard",
    ],
)
def test_a_planted_bug_is_caught(name):
    """One for each rule. `benchmarks/simulation.py --plant` tries them all."""
    assert hunt(BUGS[name])
