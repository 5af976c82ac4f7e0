import asyncio

import pytest

from turnhall.server.memo import Memo


def test_work_is_shared_until_it_is_old_and_a_failure_is_tried_again():
    results = iter([KeyError(), "first", "second", "third"])

    async def make():
        await asyncio.sleep(0)
        if isinstance(result := next(results), Exception):
            raise result
        return result

    async def main():
        memo = Memo()
        with pytest.raises(KeyError):
            await memo.get("key", 99, make)
        impatient = asyncio.create_task(memo.get("key", 99, make))
        await asyncio.sleep(0)
        impatient.cancel()
        assert [await memo.get("key", 99, make) for _ in range(3)] == ["first"] * 3
        assert await memo.get("brief", 0, make) == "second"
        await asyncio.sleep(0.001)
        assert await memo.get("brief", 0, make) == "third"

    asyncio.run(main())
