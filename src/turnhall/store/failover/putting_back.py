"""After a failover, store a hall's lost writes again, once all that they depend on is stored."""

from collections.abc import Sequence
from typing import TypeAlias

from msgspec import Struct
from sqlalchemy import Connection, func, select

from turnhall.hall.table.writes import (
    Mention,
    Opening,
    Reached,
    Result,
    SaveLine,
    SaveRoom,
    Uptime,
    Write,
)
from turnhall.records.log import Logged
from turnhall.store.failover import detecting
from turnhall.store.play import ownership
from turnhall.store.play.committing import Writer, commit
from turnhall.store.rows import chunks, match_id, match_key, users_by_id
from turnhall.store.schema import entries, matches, rooms, runs


class Taken(Struct, frozen=True):
    """Records that a table was woken, and at which version. Another node may have stored that."""

    table: str
    match: str | None
    version: int


class Released(Struct, frozen=True):
    table: str


Change: TypeAlias = Write | Taken | Released


class _Match(Struct):
    table: str
    length: int
    has_ended: bool


def lacking(db: Connection, changes: Sequence[Change]) -> list[Change]:
    """Drop the changes that need no putting back.

    Those are the moves that are stored, and the hall's time, which is soon stored again.
    """
    lengths = {match: known.length for match, known in _matches(db, changes).items()}
    kept: list[Change] = []
    has_new_entry = set()
    for change in changes:
        match change:
            case Logged(match, number) if number > lengths.get(match, -1):
                has_new_entry.add(match)
                kept.append(change)
            case Reached(match) if match in has_new_entry:
                kept.append(change)
            case Logged() | Reached() | Uptime():
                pass
            case _:
                kept.append(change)
    return kept


def put_back(
    db: Connection, writer: Writer, changes: Sequence[Change], held_up: set[str]
) -> list[Change]:
    """Store one commit's changes, for each table all or none. Returns those that must wait.

    `held_up` has the ids of the tables and matches whose earlier changes wait, and gains more.
    """
    known = _matches(db, changes)
    tables = {c.table for c in changes if isinstance(c, Taken)}
    saved = {c.table: c.version % detecting.JUMP for c in changes if isinstance(c, SaveLine)}
    saved |= {c.room.id: c.version % detecting.JUMP for c in changes if isinstance(c, SaveRoom)}
    stored = detecting.versions(db, tables | saved.keys())
    known |= {c.match: _Match(c.table, -1, False) for c in changes if isinstance(c, Opening)}
    for change in changes:
        ids = _ids(change, known)
        if ids & held_up or not _follows(db, change, known, stored):
            held_up |= ids
    waiting = [change for change in changes if _ids(change, known) & held_up]
    # Another node may already have put back a later room.
    newer = {table for table, (_, version) in stored.items() if version > saved.get(table, version)}
    writes: list[Write] = []
    for change in changes:
        ids = _ids(change, known)
        if ids & held_up or (isinstance(change, SaveRoom | Mention) and ids & newer):
            continue
        if isinstance(change, Taken):
            ownership.own(db, writer, [change.table])
        elif isinstance(change, Released):
            ownership.free(db, rooms.c.id == change.table)
        else:
            writes.append(change)
    commit(db, writer, writes)
    return waiting


def _follows(
    db: Connection,
    change: Change,
    known: dict[str, _Match],
    stored: dict[str, tuple[str | None, int]],
) -> bool:
    match change:
        case Taken(table, _, version):
            return table in stored and stored[table][1] >= version
        case SaveRoom(room):
            return room.match is None or room.match in known
        case Logged(match, number):
            if match not in known or number != known[match].length + 1:
                return False
            known[match].length = number
        case Result(match, settings, players):
            # The node at which a player registered may have yet to put that back.
            rated = {seat.user for seat in players if seat.user and settings.rated}
            is_running = match in known and not known[match].has_ended
            return is_running and len(users_by_id(db, rated)) == len(rated)
    return True


def _ids(change: Change, known: dict[str, _Match]) -> set[str]:
    """The ids of the table and the match that a change is about."""
    about = change.room if isinstance(change, SaveRoom) else change
    match = getattr(about, "match", None)
    table = change.room.id if isinstance(change, SaveRoom) else getattr(change, "table", None)
    return {each for each in (match, table or (match in known and known[match].table)) if each}


def _matches(db: Connection, changes: Sequence[Change]) -> dict[str, _Match]:
    named = {c.match for c in changes if isinstance(c, Logged | Result)}
    named |= {c.room.match for c in changes if isinstance(c, SaveRoom) and c.room.match}
    length = select(func.max(entries.c.number)).where(entries.c.match_id == matches.c.id)
    packed = select(func.max(runs.c.last)).where(runs.c.match_id == matches.c.id)
    last_entry = func.coalesce(length.scalar_subquery(), packed.scalar_subquery())
    query = select(matches.c.id, matches.c.room_id, last_entry, matches.c.ended)
    return {
        match_id(key): _Match(table, last or 0, ended is not None)
        for some in chunks([match_key(match) for match in named])
        for key, table, last, ended in db.execute(query.where(matches.c.id.in_(some)))
    }
