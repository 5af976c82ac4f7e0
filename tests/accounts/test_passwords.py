import asyncio

from turnhall.accounts import passwords
from turnhall.limits.limiter import Limits


def served(addresses):
    """The order in which these are served, and the refusals, when all ask at once."""
    order = []

    async def ask_all():
        queue = passwords.HashQueue(Limits(lambda: 0.0, lambda: 0.0))
        asked = (queue.run(address, order.append, address) for address in addresses)
        return await asyncio.gather(*asked, return_exceptions=True)

    answers = asyncio.run(ask_all())
    return order, [address for address, error in zip(addresses, answers, strict=True) if error]


def test_a_login_does_not_wait_behind_another_addresss_flood():
    order, refused = served(["flood"] * 100 + ["ada", "ben"])
    assert (order[:4], refused) == (["flood", "flood", "ada", "ben"], [])


def test_a_full_queue_turns_away_those_who_fill_it():
    order, refused = served(["one", "two", "three"] * 140 + ["ada"])
    assert len(order) == passwords.MOST_WAITING + 1
    assert set(refused) == {"one", "two", "three"}
    assert "ada" in order[:6]
