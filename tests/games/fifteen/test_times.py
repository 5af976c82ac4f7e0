from tests.games.fifteen.test_rules import NearlySolved
from tests.hall.bench import Bench
from turnhall.store.play import best_times


def test_the_log_times_a_race_across_a_restart_and_the_best_time_is_kept():
    bench = Bench([NearlySolved])

    def best_of(player):
        return bench.disk.run(best_times.of_user, player.user.id)

    ada, ben = bench.match("nearlysolved")
    bench.run(5)
    ben.move(13)
    bench.run(7)
    bench.restart([NearlySolved], downtime=3)
    ada.watch(ada.table).move(15)
    first = best_of(ada)["nearlysolved"]["4"]
    assert 10 <= first < 10.5
    assert best_of(ben) == {}

    ben.watch(ada.table)
    for seconds, best in (20, first), (2, 2):
        ada.do("ready")
        ben.do("ready")
        ada.move(13)
        bench.run(seconds)
        ada.move(15)
        assert best <= best_of(ada)["nearlysolved"]["4"] < best + 0.5
    bench.disk.engine.dispose()
