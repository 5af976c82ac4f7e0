from turnhall.protocol.user import User
from turnhall.server.whereabouts import LINGER_SECONDS, Whereabouts


def test_a_request_counts_for_a_while():
    now, ada, ben = 0, User("a", "Ada"), User("b", "Ben")
    here = Whereabouts(lambda: now)
    here.note(ada), here.note(ben)
    now = LINGER_SECONDS - 1
    here.note(ada)
    assert here.lately_seen() == [ada, ben]
    now += 2
    assert (here.lately_seen(), here.has_seen("a"), here.has_seen("b")) == ([ada], True, False)
