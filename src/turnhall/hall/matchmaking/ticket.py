"""One user's seek."""

from collections.abc import Callable
from typing import Any, TypeAlias

from turnhall.hall.matchmaking.pairing import Seeker
from turnhall.hall.table.presence import LINGER
from turnhall.protocol.messages import encode
from turnhall.protocol.settings import Settings, TimeControl
from turnhall.protocol.user import User
from turnhall.protocol.vocabulary import Offer

Send: TypeAlias = Callable[[bytes], None]
Pool: TypeAlias = tuple[str, int, bool, TimeControl | None]


def pool_of(settings: Settings) -> Pool:
    return settings.game, settings.seats, settings.rated, settings.clock


class Ticket(Seeker, eq=False):
    user: User
    settings: Settings
    # The options that the seeker named, and whether the rest can be anything.
    options: dict[str, Any] = {}
    any_options: bool = False
    without: tuple[Offer, ...] = ()
    gateway: str | None = None
    # It lasts while one of these sockets does, or until its owner stops polling.
    sockets: set[Send] = set()
    polled_at: float | None = None
    told_at: float = 0.0
    is_paired: bool = False

    @property
    def pool(self) -> Pool:
        return pool_of(self.settings)

    def is_heard_from(self, seconds: float, now: float) -> bool:
        return bool(self.sockets) or (self.polled_at is not None and now < self.polled_at + seconds)

    def is_at_hand(self, now: float) -> bool:
        """Whether the seeker would hear of a match in time to play it."""
        return self.settings.is_correspondence or self.is_heard_from(LINGER, now)

    def tell(self, message: object) -> None:
        text = encode(message)
        for send in list(self.sockets):
            send(text)
