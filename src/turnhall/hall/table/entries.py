"""Turn a table into the row of its newest entry, and rows back into what a table is made of."""

from collections.abc import Iterable, Sequence

import msgspec

from turnhall.bots.likeness import DISTINCT_PLY
from turnhall.hall.table.clocks import Clocks
from turnhall.hall.table.events import KeptEvent
from turnhall.hall.table.table import Table
from turnhall.hall.table.writes import Reached, Write
from turnhall.records.log import Kept, Logged, Seen, pack, read_kept, read_seen, read_sound
from turnhall.rules.position import Snapshot
from turnhall.rules.undo import TAKEBACK_DEPTH, Earlier

read_clocks = msgspec.msgpack.Decoder(Clocks).decode


def writes_for_entry(table: Table, at: float, turn: int | None) -> list[Write]:
    """All that the table's newest entry stores. Raises `RulesError`."""
    position, likeness, row = table.position, table.game.likeness, log_entry(table, at, turn)
    if likeness and table.furthest >= DISTINCT_PLY and position and not position.outcome:
        key = likeness.key(position) if position.ply >= DISTINCT_PLY else None
        return [row, Reached(row.match, key)]
    return [row]


def log_entry(table: Table, at: float, turn: int | None) -> Logged:
    """The row for the table's newest entry, or for the start of its match."""
    position, match, game = table.position, table.room.match, table.game
    assert position is not None
    assert match is not None
    entry, revision, arranged = position.entry, position.revision, position.arranged
    seen = Seen(
        position.ply,
        position.active,
        position.outcome,
        position.views,
        position.events,
        game.tick_seconds is not None,
        revision,
        arranged.names,
        arranged.empty,
        arranged.excused,
    )
    kept = Kept(
        position.state,
        revision,
        game.draws,
        position.out,
        position.forfeits,
        position.departed,
        position.undo_seats,
        table.turns,
        table.last_moves,
        table.furthest,
        table.announced,
        table.move_bytes,
        position.undoable,
        arranged,
        table.timers_since if arranged.timers else None,
    )
    return Logged(
        match,
        position.length,
        entry.kind if entry else "start",
        entry.seat if entry else None,
        str(entry.move, "utf-8") if entry and entry.kind in ("move", "timer") else None,
        at,
        position.digest,
        table.version,
        turn,
        pack(table.clocks) if table.clocks else None,
        pack(seen),
        pack(kept),
    )


def snapshot_of(log: Sequence[Logged]) -> Snapshot:
    """The snapshot after the last of these rows. The others supply what can be taken back."""
    newest = log[-1]
    kept, ply = read_kept(newest.kept or b""), read_seen(newest.seen or b"").ply
    earlier: dict[int, Kept] = {}
    for logged in log[-2 * max(len(kept.movers), TAKEBACK_DEPTH) - 1 :] if kept.movers else ():
        if sound := read_sound(logged):
            seen, old = sound
            earlier[seen.ply] = old
            # One revision must serve for them all.
            earlier = earlier if old.revision == kept.revision else {}
    undo: list[Earlier] = []
    while len(undo) < len(kept.movers) and (before := earlier.get(ply - len(undo) - 1)):
        undo.insert(0, Earlier(kept.movers[-len(undo) - 1], before.state, before.arranged))
    standing = newest.number, ply, kept.forfeits, kept.departed, kept.arranged
    return Snapshot(kept.state, *standing, tuple(undo), min(kept.undoable, len(undo)))


def events_of(log: Iterable[Logged]) -> list[KeptEvent]:
    """Those of these rows' events that have not been taken back, oldest first."""
    told: list[KeptEvent] = []
    for logged in log:
        if logged.seen is None:
            continue
        seen = read_seen(logged.seen)
        while logged.kind == "takeback" and told and told[-1][1] > seen.ply:
            told.pop()
        if logged.kind == "join":
            told = [event for event in told if event[2] != logged.seat]
        told += [(logged.version, seen.ply, hearer, event) for hearer, event in seen.events]
    return told
