import pytest

from tests.tournaments.club import Club


@pytest.fixture
def club(caplog):
    yield Club()
    assert [r.message for r in caplog.get_records("call") if "Tournament" in r.message] == []
