"""Slow down guesses at passwords, without letting a stranger lock an account's owner out."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from hashlib import sha256

from turnhall.limits.limiter import Limits
from turnhall.protocol.limits import GUESSES, GUESSES_AT_NAME, GUESSES_BY_ADDRESS, Rate
from turnhall.protocol.refusal import Refusal

# How many of the addresses that an account has logged in from are remembered.
KEPT_PLACES = 8
_FIRST_GUESSES = Rate(1 / 3600, 2, "wrong passwords")


def place_of(user: str, address: str) -> str:
    """A short hash of an address for one account. It is too short to reveal the address."""
    return sha256(f"{user} {address}".encode()).hexdigest()[:6]


@contextmanager
def guessing(limits: Limits, name: str, address: str, *, is_known: bool) -> Iterator[None]:
    """Charge for a password guess, and refund it unless the block raises `unauthorized`.

    It is paid for beforehand, so that many sent at once are slowed too. A name has three budgets,
    so that one kind of guesser cannot use up another's: those known to the account, addresses
    that are new to it, and addresses that keep getting it wrong.
    """
    paid: list[tuple[Rate, Hashable]] = []

    def pay(rate: Rate, who: Hashable) -> None:
        limits.spend(rate, who)
        paid.append((rate, who))

    try:
        pay(GUESSES, (name, address))
        pay(GUESSES_BY_ADDRESS, address)
        try:
            pay(_FIRST_GUESSES, (name, address))
            kind = "new"
        except Refusal:
            kind = "wrong"
        pay(GUESSES_AT_NAME, (name, "known" if is_known else kind))
        yield
    except Refusal as refusal:
        if refusal.code == "unauthorized":
            paid.clear()
        raise
    finally:
        for rate, who in paid:
            limits.refund(rate, who)
