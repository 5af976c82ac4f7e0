import logging

import pytest

from tests.hall.bench import Bench


@pytest.fixture
def bench(caplog):
    bench = Bench()
    yield bench
    bench.disk.engine.dispose()
    # The hall logs its own faults and carries on, which must not hide one from a test.
    ours = [r for r in caplog.get_records("call") if r.name.startswith("turnhall")]
    errors = [r.getMessage() for r in ours if r.levelno >= logging.ERROR]
    assert all(error.startswith(("The rules", "A commit failed")) for error in errors), errors
