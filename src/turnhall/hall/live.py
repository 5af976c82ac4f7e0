"""A table in the hall: its working and committed states, and those who are watching."""

import logging
import math
from collections.abc import Callable
from typing import Protocol, TypeAlias

from msgspec import Struct

from turnhall.hall.signal import Signal
from turnhall.hall.table import listing, views
from turnhall.hall.table.blocks import Blocks
from turnhall.hall.table.listing import TableMessages
from turnhall.hall.table.presence import Presence
from turnhall.hall.table.room import Seats
from turnhall.hall.table.table import Table
from turnhall.hall.table.writes import Write
from turnhall.hall.watch import Updates, Watch
from turnhall.protocol.messages import Error, Listing, State, TableMessage, encode
from turnhall.protocol.refusal import Refusal, unavailable
from turnhall.records.ratings import Rating
from turnhall.rules.outcome import Seat

BEFORE_ALL = -1
# With more seats than this, a table shows its changes in rounds, and may send patches.
SMALL_TABLE_SEATS = 16

# Told how a request ended: with None if it was carried out and is stored.
Reply: TypeAlias = Callable[[Refusal | None], None]

log = logging.getLogger(__name__)


class Viewer(Protocol):
    """A connection. Neither method may block, raise or call back into the hall."""

    @property
    def send(self) -> Callable[[bytes], None]: ...
    def table_closed(self, table: str) -> None: ...


Watches: TypeAlias = dict[Viewer, Watch]


class Pace(Struct):
    """What a big table owes its watchers, and when the `Pacer` may show it."""

    # Everyone has been shown `state` as it was at this version.
    version: int
    owes_table: bool = False
    rests_until: float = -math.inf
    table_rests_until: float = -math.inf
    round_at: float = math.inf
    # Of the shared part of `table`, as the last round showed it.
    table_tag: str = ""
    # When the `ChatSender` has lines to send.
    chat_due: set[float] = set()


def pace_for(table: Table) -> Pace | None:
    """The pace of a table that owes its watchers nothing. A small table has none."""
    return Pace(table.version) if len(table.room.chairs) > SMALL_TABLE_SEATS else None


class Held(Struct):
    """The changes of a realtime match that wait for its next tick."""

    writes: list[Write] = []
    replies: list[tuple[Reply, Refusal | None]] = []


class LiveTable:
    """Commands act on `working`. Everything that is shown comes from `committed`."""

    __slots__ = (
        "alarm_at",
        "blocks",
        "changed",
        "committed",
        "due_at",
        "held",
        "id",
        "is_gone",
        "is_stored",
        "members",
        "pace",
        "presence",
        "ratings",
        "stale_at",
        "table_polls",
        "thinking",
        "uncommitted",
        "was_wanted",
        "watches",
        "working",
    )

    def __init__(self, table: Table, now: float, blocks: Blocks, *, is_stored: bool) -> None:
        self.id = table.room.id
        self.blocks = blocks
        self.working = self.committed = table
        self.is_stored = is_stored
        # It has left this hall: closed, asleep, or with another node.
        self.is_gone = False
        self.was_wanted = True
        # The users under whom the directory has filed it.
        self.members: frozenset[str] = frozenset()
        self.presence = Presence(now)
        self.ratings: dict[str, Rating] = {}
        self.watches: Watches = {}
        self.pace = pace_for(table)
        self.changed = Signal()
        # A line wakes only the long polls of the users who hear it.
        self.table_polls: dict[Callable[[], object], str | None] = {}
        # How many steps wait in the commit queue, and the moves that wait for the next tick.
        self.uncommitted = 0
        self.held: Held | None = None
        # No deadline comes before the first, nor does `table` change by itself before the second.
        # The third is the alarm for both.
        self.due_at = self.stale_at = self.alarm_at = math.inf
        self.thinking: set[Seat] = set()

    @property
    def is_in_use(self) -> bool:
        return bool(self.watches or self.changed or self.uncommitted or self.held or self.thinking)

    @property
    def is_ticking(self) -> bool:
        """Whether a realtime match's next tick is on its way. With no player there, it is not."""
        return self.working.room.status == "playing" and self.due_at <= self.working.next_at

    def state(
        self, user: str | None, after: int, now: float, *, stopped: bool, draws: bool = True
    ) -> State:
        """What this user may see. Without `draws`, a board that is drawn in Python is left out."""
        table = self.committed
        shown = views.shared_state(table, now, stopped)
        return views.address(shown, table, table.room.seats_of(user), after, draws)

    def listing(self, now: float) -> Listing:
        spectators = sum(not watch.seats for watch in self.watches.values())
        return listing.listing(self.committed, self.presence, self.ratings, spectators, now)

    def table_message(self, user: str | None, now: float) -> TableMessage:
        return TableMessages(self.committed, self.listing(now), self.blocks).message_for(user)

    def show_state(self, now: float, to: Watches | None = None, *, stopped: bool = False) -> None:
        """Send `state` to these watchers, or else to all. Spectators share one encoding of it."""
        table = self.committed
        shown = views.shared_state(table, now, stopped)
        encoded: dict[tuple[int, Seats], bytes] = {}
        for viewer, watch in (self.watches if to is None else to).items():
            key = watch.version, watch.seats
            message = encoded.get(key)
            if message is None:
                views.address(shown, table, watch.seats, watch.version)
                message = encoded[key] = encode(shown)
            watch.version = table.version
            viewer.send(message)
        if self.changed and to is None:
            self.changed.fire()

    def show_table(self, now: float, to: Watches | None = None) -> TableMessages | None:
        """Send new lines, and `table` where it has changed, to these watchers or all."""
        watches = self.watches if to is None else to
        if not watches:
            return None
        updates = Updates(
            self.committed, self.listing(now), self.blocks, is_big=self.pace is not None
        )
        for viewer, watch in watches.items():
            for message in updates.take(watch):
                viewer.send(message)
        return updates.messages

    def reseat(self) -> None:
        """Give each watcher the seats that the committed room gives their user."""
        named = self.committed.room.named
        for watch in self.watches.values():
            seats = named.get(watch.user or "", ())
            if bool(seats) != bool(watch.seats):
                # The other side's lines were said earlier, so they are not sent as new.
                watch.heard = None
            watch.seats = seats

    def answer(self, reply: Reply, refusal: Refusal | None) -> None:
        """Call a reply, whose failure must not stop those behind it."""
        try:
            reply(refusal)
        except Exception:
            log.exception("A reply failed at table %s", self.id)

    def drop_held(self) -> None:
        """Give up on the changes that wait for a tick."""
        held, self.held = self.held, None
        for reply, _ in held.replies if held else ():
            self.answer(reply, unavailable())

    def dismiss(self, why: Refusal) -> None:
        """Tell everyone that the table has gone."""
        message = encode(Error.of(why, self.id))
        for viewer in self.watches:
            viewer.send(message)
            viewer.table_closed(self.id)
        self.watches.clear()
        self.changed.fire()
