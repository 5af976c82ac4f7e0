"""An entry as it is stored: with what everyone saw, and with the state that it led to.

So a replay needs no rules, and a table wakes from its newest entry. These shapes are a stored
format. A field may be added only at the end, with a default.
"""

from collections.abc import Iterable, Sequence

import msgspec

from turnhall.hall.catalogue import Offered
from turnhall.hall.table.clocks import Clocks
from turnhall.hall.table.play import Play, Told
from turnhall.records.log import Kept, Logged, Seen, holds_its_state, pack, read_kept, read_seen
from turnhall.rules.outcome import Seat
from turnhall.rules.position import Snapshot

read_clocks = msgspec.msgpack.Decoder(Clocks).decode


def log_entry(
    game: Offered, match: str, play: Play, at: float, version: int, turn: int | None
) -> Logged:
    """The row for the entry that led to `play`, or for the start."""
    position = play.position
    entry, snapshot = position.entry, position.snapshot
    is_realtime = game.tick_seconds is not None
    seen = Seen(
        snapshot.ply,
        position.active,
        position.outcome,
        position.views,
        position.events,
        is_realtime,
        position.revision,
    )
    kept = Kept(
        snapshot.state,
        position.revision,
        game.draws,
        position.out,
        snapshot.forfeits,
        snapshot.departed,
        [seat for seat, _ in snapshot.undo],
        play.turns,
        play.last_moves,
        play.furthest,
        play.announced,
        play.move_bytes,
    )
    return Logged(
        match,
        snapshot.length,
        entry.kind if entry else "start",
        entry.seat if entry else None,
        str(entry.move, "utf-8") if entry and entry.kind == "move" else None,
        at,
        position.digest,
        version,
        turn,
        pack(play.clocks) if play.clocks else None,
        pack(seen),
        pack(kept),
    )


def snapshot_of(log: Sequence[Logged]) -> Snapshot:
    """The snapshot after the last of these rows. The others supply what can be taken back."""
    newest = log[-1]
    kept, ply = read_kept(newest.kept or b""), read_seen(newest.seen or b"").ply
    earlier: dict[int, bytes] = {}
    for logged in log[-2 * len(kept.movers) - 1 :] if kept.movers else ():
        if holds_its_state(logged) and (old := read_kept(logged.kept or b"")):
            earlier[read_seen(logged.seen or b"").ply] = old.state
            # One revision must serve for them all.
            earlier = earlier if old.revision == kept.revision else {}
    undo: list[tuple[Seat, bytes]] = []
    while len(undo) < len(kept.movers) and (state := earlier.get(ply - len(undo) - 1)):
        undo.insert(0, (kept.movers[-len(undo) - 1], state))
    return Snapshot(kept.state, newest.number, ply, kept.forfeits, kept.departed, tuple(undo))


def events_of(log: Iterable[Logged]) -> tuple[Told, ...]:
    """Those of these rows' events that have not been taken back."""
    told: list[Told] = []
    for logged in log:
        if logged.seen is None:
            continue
        seen = read_seen(logged.seen)
        while logged.kind == "takeback" and told and told[-1][1] > seen.ply:
            told.pop()
        told += [(logged.version, seen.ply, hearer, event) for hearer, event in seen.events]
    return tuple(told)
