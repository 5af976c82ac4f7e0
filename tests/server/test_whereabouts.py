import asyncio
import itertools

from turnhall.protocol.people import Online
from turnhall.protocol.user import User
from turnhall.server.whereabouts import COUNT_SECONDS, LINGER_SECONDS, Whereabouts


def test_a_request_counts_for_a_while():
    now, ada, ben = 0, User("a", "Ada"), User("b", "Ben")
    here = Whereabouts(lambda: now)
    here.note(ada), here.note(ben)
    now = LINGER_SECONDS - 1
    here.note(ada)
    assert here.lately_seen() == [ada, ben]
    now += 2
    assert (here.lately_seen(), here.has_seen("a"), here.has_seen("b")) == ([ada], True, False)


def test_all_who_ask_together_share_one_count():
    async def count():
        return Online(next(counts))

    async def crowd():
        return {reply.count for reply in await asyncio.gather(*map(here.counted, [count] * 100))}

    async def script():
        nonlocal now
        assert await crowd() == await crowd() == {0}
        now += COUNT_SECONDS
        assert await crowd() == {1}

    now, counts = 0, itertools.count()
    here = Whereabouts(lambda: now)
    asyncio.run(script())
