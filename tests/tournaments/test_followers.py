from contextlib import ExitStack
from functools import partial

from tests.hall.bench import FakeLoop
from turnhall.tournaments.followers import Followers


def test_a_crowd_is_woken_a_few_at_a_time_and_a_paired_player_at_once():
    loop, woken = FakeLoop(), []
    followers = Followers(loop)
    with ExitStack() as stack:
        for number, user in enumerate([None] * 100 + ["ada", "ben"]):
            signal = stack.enter_context(followers.following("cup", user))
            signal.add(partial(woken.append, user or number))
        followers.tell_audience("cup")
        followers.tell_users("cup", ["ada"])
        assert (len(woken) < 20, woken[-1]) == (True, "ada")
        loop.run(1)
        assert (len(woken), set(woken)) == (101, {*range(100), "ada"})
    followers.tell_everyone()
    assert len(woken) == 101
