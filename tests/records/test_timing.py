from turnhall.records.log import Logged
from turnhall.records.timing import Timing


def stopwatch(moments):
    timing = Timing()
    for number, at in enumerate(moments, 1):
        timing.add(Logged("0", number, "move", 0, "0", at, b"", number, number, None))
    return timing.last_moves


def test_a_time_is_the_same_once_its_log_is_packed_to_the_millisecond():
    assert stopwatch([100.0004, 100.9906]) == stopwatch([100.0, 100.991]) == {0: 0.991}
