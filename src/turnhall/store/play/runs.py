"""A match's log: older entries in compressed runs, and the newest as rows."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, takewhile
from operator import itemgetter
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import astuple
from sqlalchemy import Connection, Row, bindparam, select

from turnhall.hall.table.writes import Rebuilt
from turnhall.records.log import Logged, Run
from turnhall.records.runs import MOST_BYTES, is_due, pack_runs, rows_to_keep, unpack
from turnhall.store import bulk
from turnhall.store.errors import MissingEntry
from turnhall.store.rows import match_id, match_key
from turnhall.store.schema import entries, runs

_COLUMNS = "match_id, number, kind, seat, move, at, digest, version, turn, clocks, seen, kept"
_ENTRY_BEFORE = """ RETURNING match_id, number, (SELECT number FROM entries AS earlier
    WHERE earlier.match_id = entries.match_id AND earlier.number = entries.number - 1)"""
_ROWS = select(entries).where(entries.c.match_id == bindparam("key"))
_ROWS_AFTER = _ROWS.where(entries.c.number > bindparam("after")).order_by(entries.c.number)
_RUNS = select(runs).where(runs.c.match_id == bindparam("key"))
_NEXT_RUN = _RUNS.where(runs.c.last > bindparam("after")).order_by(runs.c.last).limit(1)
_NEXT_RUN_SHOWING = _NEXT_RUN.where(
    runs.c.highest_ply >= bindparam("first"), runs.c.lowest_ply < bindparam("end")
)
_LAST_PLY = _RUNS.with_only_columns(runs.c.last_ply).order_by(runs.c.last.desc()).limit(1)
# The newest rows of a table, for each of several matches. SQL would copy them to sort them.
_NEWEST = """SELECT {columns} FROM (VALUES {{rows}}) AS wanted CROSS JOIN {table}
    WHERE match_id = wanted.column1 AND {order} >= coalesce((SELECT {order} FROM {table}
        WHERE match_id = wanted.column1 ORDER BY {order} DESC LIMIT 1 OFFSET {most} - 1), 0)"""
_NEWEST_ROWS = _NEWEST.format(columns=_COLUMNS, table="entries", order="number", most=256)
_NEWEST_RUNS = _NEWEST.format(columns=", ".join(runs.c.keys()), table="runs", order="last", most=4)
_ROWS_AT_ONCE = 100
_ENDS_EARLY = "Match %s is damaged, so its log ends early. %s"

_check_json = msgspec.json.Decoder(msgspec.Raw).decode
_warn = logging.getLogger(__name__).warning


class Tail(Struct):
    """The end of a match's log as it is stored: a few hundred entries, however long the log is."""

    runs: list[Run] = []
    rows: list[Logged] = []

    def entries(self) -> list[Logged]:
        """Unpack it. Raises `ValueError` if it is damaged."""
        log, size = self.rows, 0
        for run in reversed(self.runs):
            if size < MOST_BYTES:
                some = unpack(run)
                log = some + log
                size += sum(len(logged.seen or b"") for logged in some)
        return log


def add(db: Connection, log: Sequence[Logged]) -> None:
    """Append entries to their logs. Raises `MissingEntry` if that would leave a gap.

    Only PostgreSQL can lose a commit under a running server, and so cause a gap.
    """
    sql = f"INSERT INTO entries ({_COLUMNS}) VALUES {{rows}}"
    sql += _ENTRY_BEFORE if db.dialect.name == "postgresql" else ""
    values, width = [*chain.from_iterable(map(astuple, log))], len(Logged.__struct_fields__)
    values[::width] = map(match_key, values[::width])
    follows = bulk.execute_flat(db, sql, width, values)
    added = {(key, number) for key, number, _ in follows}
    for key, number, before in follows:
        if before is None and number > 1 and (key, number - 1) not in added:
            raise MissingEntry(match_id(key), number - 1)


def pack_what_is_due(db: Connection, log: Sequence[Logged], ended: Iterable[str]) -> None:
    """Pack the older rows of the matches that have grown enough, and all of those that ended."""
    up_to = {e.match: e.number - rows_to_keep(e) for e in log if e.number % 8 == 0 and is_due(e)}
    up_to |= dict.fromkeys(ended, 2**31 - 1)
    if not up_to:
        return
    found = bulk.execute(
        db,
        f"""SELECT {_COLUMNS} FROM (VALUES {{rows}}) AS due CROSS JOIN entries
            WHERE match_id = due.column1 AND number <= due.column2 ORDER BY match_id, number""",
        [(match_key(match), number) for match, number in up_to.items()],
    )
    packed: list[Run] = []
    for key, group in groupby(found, itemgetter(0)):
        match = match_id(key)
        rows = [Logged(match, *row[1:]) for row in group]
        # Rows from 0.1.0 stay as they are, until their rules can say what they showed.
        if rows[0].seen is None:
            del up_to[match]
        else:
            packed += pack_runs(rows)
    _add_runs(db, packed)
    bulk.execute(
        db,
        """DELETE FROM entries WHERE (match_id, number) IN (SELECT match_id, number
            FROM (VALUES {rows}) AS due CROSS JOIN entries
            WHERE match_id = due.column1 AND number <= due.column2)""",
        [(match_key(match), number) for match, number in up_to.items()],
    )


def replace_logs(db: Connection, rebuilt: Sequence[Rebuilt]) -> None:
    keys = [(match_key(each.match),) for each in rebuilt]
    for table in ("entries", "runs"):
        bulk.execute(db, f"DELETE FROM {table} WHERE match_id IN (VALUES {{rows}})", keys)
    _add_runs(db, [run for each in rebuilt for run in each.runs])
    rows = [(match_key(e.match), *astuple(e)[1:]) for each in rebuilt for e in each.rows]
    bulk.execute(db, f"INSERT INTO entries ({_COLUMNS}) VALUES {{rows}}", rows)


def log_after(db: Connection, match: str, number: int) -> list[Logged]:
    """The next few entries after `number`, with their secrets. The start is number 0.

    It stops at a damaged entry, so that one match cannot break off an export of many.
    """
    try:
        return list(takewhile(_is_sound, _next_entries(db, match, number)))
    except ValueError as error:
        _warn(_ENDS_EARLY, match, error)
        return []


def whole_log(db: Connection, match: str) -> Iterator[Logged]:
    """Read every entry after the start, damaged or not: no match may wake from part of its log."""
    number = 0
    while some := _next_entries(db, match, number):
        yield from some
        number = some[-1].number


def newest_entries(db: Connection, match: str) -> list[Logged]:
    """The end of a match's log: a few hundred entries at most, however long the log is."""
    return read_tails(db, [match_key(match)])[match_key(match)].entries()


def read_tails(db: Connection, keys: Iterable[int]) -> dict[int, Tail]:
    """Read the ends of many matches' logs at once, by `match_key`."""
    tails = {key: Tail() for key in keys}
    wanted = [(key,) for key in tails]
    for row in sorted(bulk.execute(db, _NEWEST_RUNS, wanted), key=itemgetter(1)):
        tails[row[0]].runs.append(_run(row))
    for row in sorted(bulk.execute(db, _NEWEST_ROWS, wanted), key=itemgetter(1)):
        tails[row[0]].rows.append(_logged(row))
    return tails


def next_run_showing(db: Connection, match: str, after: int, first: int, end: int) -> list[Logged]:
    """Read the next run that has any of the plies from `first` up to `end`."""
    asked = {"key": match_key(match), "after": after, "first": first, "end": end}
    run = db.execute(_NEXT_RUN_SHOWING, asked).first()
    try:
        return unpack(_run(run)) if run else []
    except ValueError as error:
        _warn(_ENDS_EARLY, match, error)
        return []


def rows_after(db: Connection, match: str, number: int) -> list[Logged]:
    """The entries after `number` that have not been packed into runs yet."""
    return list(map(_logged, db.execute(_ROWS_AFTER, {"key": match_key(match), "after": number})))


def last_ply(db: Connection, match: str) -> int | None:
    """The last ply of a finished match, or None if its replay has not been rebuilt yet."""
    ply: int | None = db.scalar(_LAST_PLY, {"key": match_key(match)})
    return ply


def _next_entries(db: Connection, match: str, number: int) -> list[Logged]:
    asked = {"key": match_key(match), "after": number}
    if run := db.execute(_NEXT_RUN, asked).first():
        return [logged for logged in unpack(_run(run)) if logged.number > number]
    log, size = [], 0
    with db.execute(_ROWS_AFTER.limit(_ROWS_AT_ONCE), asked) as rows:
        for row in rows:
            log.append(_logged(row))
            size += len(row.move or "")
            if size > MOST_BYTES // 8:
                break
    return log


def _is_sound(entry: Logged) -> bool:
    try:
        _check_json(entry.move or "null")
    except (msgspec.DecodeError, TypeError):
        _warn(_ENDS_EARLY, entry.match, f"Entry {entry.number} cannot be read.")
        return False
    return True


def _add_runs(db: Connection, packed: Sequence[Run]) -> None:
    bulk.execute(
        db,
        "INSERT INTO runs (match_id, last, lowest_ply, highest_ply, last_ply, data) VALUES {rows}",
        [(match_key(run.match), *astuple(run)[1:]) for run in packed],
    )


def _logged(row: Row[*tuple[Any, ...]] | Sequence[Any]) -> Logged:
    return Logged(match_id(row[0]), *row[1:])


def _run(row: Row[*tuple[Any, ...]]) -> Run:
    return Run(match_id(row[0]), *row[1:])
