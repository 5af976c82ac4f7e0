"""Keep work in the background going after one of its rounds has failed."""

from collections.abc import Iterator
from contextlib import contextmanager
from logging import Logger

from turnhall.protocol.refusal import Refusal


@contextmanager
def surviving(log: Logger, failure: str) -> Iterator[None]:
    """Log any exception as this `failure`, and go on. The next round tries again."""
    try:
        yield
    except Refusal:
        pass  # The database has logged why.
    except Exception:
        log.exception(failure)
