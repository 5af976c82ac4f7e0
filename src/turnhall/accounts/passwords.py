"""Hash passwords, which is slow on purpose, and queue that work fairly."""

import asyncio
import os
import sys
import unicodedata
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeAlias, TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from turnhall.language import tr
from turnhall.limits.limiter import Limits
from turnhall.protocol.limits import Rate
from turnhall.protocol.refusal import Refusal

T = TypeVar("T")
_Job: TypeAlias = tuple[Callable[[], Any], asyncio.Future[Any]]

SHORTEST, LONGEST = 6, 256
# In place of a hash, it marks a registered user who logs in elsewhere. No password matches it.
NO_PASSWORD = "!"
# A classroom behind one address can register, log in and mistype, all at once.
HASHES = Rate(2, 150, "logins from this address")
MOST_WAITING = 200

# OWASP's settings for Argon2id.
_hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


def _give_way_to_matches() -> None:
    """Lower this thread's priority, so that matches come first. Only Linux allows it."""
    if sys.platform == "linux":
        os.nice(5)


# One at a time, so that a flood of logins leaves a core for the matches.
_thread = ThreadPoolExecutor(1, "turnhall-passwords", _give_way_to_matches)


def check_length(password: str) -> None:
    if not SHORTEST <= len(password) <= LONGEST:
        message = tr("A password has {least} to {most} characters.", least=SHORTEST, most=LONGEST)
        raise Refusal("bad_request", message)


def hash_password(password: str) -> str:
    return _hasher.hash(_normal(password))


def is_password(password: str, hashed: str | None) -> bool:
    if hashed is None or len(password) > 4 * LONGEST:
        return False
    try:
        return _hasher.verify(hashed, _normal(password))
    except (InvalidHashError, VerificationError):
        return False


class HashQueue:
    """Runs hashes off the event loop. Addresses take turns, so a flood delays only its sender."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        # In the order of their turns.
        self._waiting: dict[str, deque[_Job]] = {}
        self._is_busy = False

    async def run(self, address: str, work: Callable[..., T], *args: object) -> T:
        self._limits.spend(HASHES, address)
        answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(address, deque()).append((partial(work, *args), answer))
        if self._limits.enabled and sum(map(len, self._waiting.values())) > MOST_WAITING:
            self._shed()
        self._start_next()
        return await answer

    def _shed(self) -> None:
        """Refuse the newest job of the address that has the most."""
        address = max(reversed(self._waiting), key=lambda each: len(self._waiting[each]))
        _, answer = self._waiting[address].pop()
        if not self._waiting[address]:
            del self._waiting[address]
        if not answer.done():
            answer.set_exception(
                Refusal("rate_limited", tr("Many are logging in. Try again soon."))
            )

    def _start_next(self) -> None:
        while self._waiting and not self._is_busy:
            address = next(iter(self._waiting))
            jobs = self._waiting.pop(address)
            work, answer = jobs.popleft()
            if jobs:
                self._waiting[address] = jobs
            if not answer.done():
                self._is_busy = True
                running = asyncio.wrap_future(_thread.submit(work))
                running.add_done_callback(partial(self._finished, answer))

    def _finished(self, answer: asyncio.Future[Any], running: asyncio.Future[Any]) -> None:
        self._is_busy = False
        self._start_next()
        if answer.done():
            return
        if error := running.exception():
            answer.set_exception(error)
        else:
            answer.set_result(running.result())


def _normal(password: str) -> str:
    """Normalise a password, since keyboards differ in how they encode an accented letter."""
    return unicodedata.normalize("NFKC", password)
