"""Rebuild a match from what was stored: its opening or its newest bookmark, and the log since."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct

from turnhall.hall.catalogue import Offered
from turnhall.hall.clocks import Clocks, wind
from turnhall.hall.ledger import Bookmark, Logged, Opening, StoredTable
from turnhall.hall.play import Play, Told
from turnhall.hall.room import Room
from turnhall.rules.entry import NO_MOVE, Entry
from turnhall.rules.errors import Disagreement, RulesError
from turnhall.rules.position import Position, Snapshot
from turnhall.rules.replay import follow, start

BOOKMARK_EVERY = 100

_read_clocks = msgspec.msgpack.Decoder(Clocks).decode


class _Marked(Struct, array_like=True):
    snapshot: Snapshot
    version: int
    turns: Sequence[int]
    last_moves: Sequence[tuple[int, bytes] | None]
    events: tuple[Told, ...]
    clocks: Clocks | None
    furthest: int
    announced: int = 0
    move_bytes: int = 0


def bookmark(game: Offered, table: str, match: str, play: Play, version: int) -> Bookmark:
    snapshot = play.position.snapshot
    marked = _Marked(
        snapshot,
        version,
        play.turns,
        play.last_moves,
        play.events,
        play.clocks,
        play.furthest,
        play.announced,
        play.move_bytes,
    )
    return Bookmark(table, match, snapshot.length, game.fingerprint, msgspec.msgpack.encode(marked))


def new_clocks(game: Offered, room: Room) -> Clocks | None:
    """Between friends with no clock, nothing is timed, not even the first move."""
    settings = room.settings
    if game.tick_seconds or not (settings.clock or settings.rated or room.paired):
        return None
    return wind(settings)


def entry_of(logged: Logged) -> Entry:
    move = NO_MOVE if logged.move is None else msgspec.Raw(logged.move)
    return Entry(logged.kind, logged.seat, move)


def first_position(game: Offered, opening: Opening) -> Position:
    settings = opening.settings
    return start(game.rules, settings.options, settings.seats, opening.seed, opening.digest)


def recover(game: Offered, stored: StoredTable) -> tuple[Play | None, int]:
    """A table's match and version. Raises `Disagreement` if these rules tell another story."""
    opening, room, version = stored.opening, stored.room, stored.version
    if opening is None:
        return None, version
    if stored.bookmark:
        marked = msgspec.msgpack.decode(stored.bookmark.play, type=_Marked)
        try:
            position = Position.resume(game.rules, opening.seed, marked.snapshot)
        except RulesError as error:
            raise Disagreement(f"The state does not load: {error.__cause__!r}") from error
        version = max(version, marked.version)
        play = Play(
            position,
            marked.turns,
            marked.last_moves,
            marked.events,
            marked.clocks,
            marked.furthest,
            marked.announced,
            marked.move_bytes,
        )
    else:
        position = first_position(game, opening)
        play = Play.start(position, opening.version, opening.first_turn, new_clocks(game, room))
    for logged in stored.log:
        position = follow(position, entry_of(logged), logged.digest)
        clocks = _read_clocks(logged.clocks) if logged.clocks else None
        play = play.after(position, room, logged.version, logged.turn, clocks)
        version = max(version, logged.version)
    return play, version
