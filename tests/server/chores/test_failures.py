"""A fault in one round of a chore is logged, and the next round still comes."""

import asyncio
from unittest.mock import AsyncMock, Mock

import pytest

from turnhall.protocol.refusal import unavailable
from turnhall.server.chores import moderation, pruning


class Stop(BaseException):
    pass


def test_a_chore_outlasts_a_fault(monkeypatch, caplog):
    for module, chore in (moderation, moderation.keep_up), (pruning, pruning.keep_pruning):
        caplog.clear()
        monkeypatch.setattr(module, "_ROUND_SECONDS", 0)
        failing = AsyncMock(side_effect=[KeyError("a fault"), unavailable(), Stop])
        site = Mock(connections=Mock(open=[]), config=Mock(guest_days=0))
        site.announcer.read = site.database.write_transient = failing
        with pytest.raises(Stop):
            asyncio.run(chore(site))
        assert [record.exc_info[0] for record in caplog.records] == [KeyError]
