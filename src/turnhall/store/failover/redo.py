"""A server's recent commits, kept to put back if PostgreSQL fails over to a replica without them.

Commits are numbered, and each stores its number, so the database says which it lacks. One that has
only entries need not, since each log says how far it goes.
"""

import itertools
import logging
import secrets
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeAlias, TypeVar

from msgspec import Struct
from sqlalchemy import Connection, select
from sqlalchemy.exc import OperationalError

from turnhall.hall.table.writes import Reached, Rebuilt
from turnhall.records.log import Logged
from turnhall.store import bulk
from turnhall.store.errors import MissingEntry
from turnhall.store.failover import detecting
from turnhall.store.failover.putting_back import Change, lacking, put_back
from turnhall.store.play.committing import Writer
from turnhall.store.schema import writers

T = TypeVar("T")

KEPT_SECONDS = 600
KEPT_BYTES = 16 << 20
# About what an entry holds in memory besides its move, and what any other write does.
_ENTRY_BYTES, _OTHER_BYTES = 400, 2000
_OF_A_MOVE = Logged, Reached

log = logging.getLogger(__name__)


class HallCommit(Struct, frozen=True, gc=False):
    writer: Writer
    changes: Sequence[Change]


# Any other commit is kept as the function that made it.
Commit: TypeAlias = HallCommit | Callable[[Connection], object]


class _Kept(Struct, frozen=True, gc=False):
    commit: Commit
    number: int
    at: float
    size: int


class Redo:
    """Keeps recent commits, and puts back lost ones. Use it only on the writer's thread."""

    def __init__(self, *, in_cluster: bool) -> None:
        self._in_cluster = in_cluster
        self._id = secrets.token_hex(8)
        self._numbers = itertools.count(1)
        self._kept: deque[_Kept] = deque()
        self._bytes = 0
        self._uncommitted: list[_Kept] = []
        # The highest stored number that is too old to put back.
        self._forgotten = 0
        self._checked: Connection | None = None
        self._server_started: float | None = None
        # What must wait for another node to put back its part.
        self._waiting: list[Commit] = []
        self._found_hole = False
        # The id under which this server holds tables, and how often it has had to reload them.
        self.node: str | None = None
        self.losses = 0

    def transact(self, work: Callable[[Connection], T], db: Connection) -> T:
        """Run one transaction. On a new connection, whatever is missing is put back first."""
        if db is not self._checked:
            self._catch_up(db)
        self._uncommitted = []
        try:
            with db.begin():
                result = work(db)
        except MissingEntry:
            self._checked, self._found_hole = None, True
            raise
        self._kept += self._uncommitted
        self._bytes += sum(kept.size for kept in self._uncommitted)
        self._forget_old()
        return result

    def keep(self, db: Connection, commit: Commit) -> None:
        """Record what the current transaction has done, so that it can be done again."""
        kept = _Kept(commit, next(self._numbers), time.monotonic(), _size(commit))
        self._uncommitted.append(kept)
        if not _is_only_entries(commit):
            self._store_number(db, kept.number)

    def _store_number(self, db: Connection, number: int) -> None:
        bulk.execute(
            db,
            """INSERT INTO writers (id, number) VALUES {rows}
                ON CONFLICT (id) DO UPDATE SET number = excluded.number""",
            [(self._id, number)],
        )

    def _forget_old(self) -> None:
        too_old = time.monotonic() - KEPT_SECONDS
        while self._kept and (self._bytes > KEPT_BYTES or self._kept[0].at < too_old):
            kept = self._kept.popleft()
            self._bytes -= kept.size
            if not _is_only_entries(kept.commit):
                self._forgotten = kept.number

    def _catch_up(self, db: Connection) -> None:
        with db.begin():
            started, wait = detecting.notice(db, in_cluster=self._in_cluster)
            last = db.scalar(select(writers.c.number).where(writers.c.id == self._id)) or 0
            # Other nodes may have played on from what they found.
            is_late = self._in_cluster and wait is None and started != self._server_started
            commits = self._waiting + self._missing(last)
            restored, waiting = _put_back(db, commits, with_tables=not is_late)
            self._store_number(db, next(self._numbers))
            is_over = wait is None or wait <= 0
            if is_over and wait is not None:
                detecting.finish(db, None if self._in_cluster else self.node)
            is_lost = last < self._forgotten or (is_over and bool(waiting))
            is_lost |= self._found_hole and not restored
            if is_lost and self.node:
                detecting.accept_loss(db, self.node, in_cluster=self._in_cluster)
                self.losses += not self._in_cluster
        self._waiting, self._found_hole = [] if is_over else waiting, False
        if is_over:
            self._checked, self._server_started = db, started
        if restored:
            log.warning(
                "The database lacked this server's last writes, as after a failover. "
                "%d were put back.",
                restored,
            )
        if is_lost:
            log.error(
                "The database has lost commits that this server cannot put back. "
                "Its tables are reloaded from what is stored."
            )

    def _missing(self, last: int) -> list[Commit]:
        """The kept commits that the database may lack.

        Neighbours that have only entries are joined into one, since there may be thousands.
        """
        commits: list[Commit] = []
        entries: list[Change] = []
        for kept in self._kept:
            commit = kept.commit
            if kept.number > last and not _is_only_entries(commit):
                commits.append(commit)
                entries = []
            elif isinstance(commit, HallCommit) and (kept.number > last or self._found_hole):
                if not entries:
                    commits.append(HallCommit(commit.writer, entries := []))
                entries += [change for change in commit.changes if type(change) in _OF_A_MOVE]
        return commits


def _put_back(
    db: Connection, commits: list[Commit], *, with_tables: bool
) -> tuple[int, list[Commit]]:
    """Store commits again. Returns how many writes were stored, and the commits that must wait."""
    restored, waiting, held_up = 0, list[Commit](), set[str]()
    for commit in commits:
        try:
            with db.begin_nested():
                if isinstance(commit, HallCommit):
                    left = changes = lacking(db, commit.changes)
                    if with_tables and changes:
                        left = put_back(db, commit.writer, changes, held_up)
                    restored += len(changes) - len(left)
                    waiting += [HallCommit(commit.writer, left)] if left else []
                else:
                    commit(db)
                    restored += 1
        except OperationalError:
            raise
        except Exception:
            # It needs a row that another node has yet to put back, or clashes with a newer one.
            waiting.append(commit)
    return restored, waiting


def _is_only_entries(commit: Commit) -> bool:
    return isinstance(commit, HallCommit) and all(type(c) in _OF_A_MOVE for c in commit.changes)


def _size(commit: Commit) -> int:
    if not isinstance(commit, HallCommit):
        return _OTHER_BYTES
    size = 0
    for change in commit.changes:
        size += _ENTRY_BYTES if type(change) in _OF_A_MOVE else _OTHER_BYTES
        if type(change) is Logged:
            size += len(change.move or "") + len(change.seen or b"") + len(change.kept or b"")
        elif type(change) is Rebuilt:
            size += sum(len(run.data) for run in change.runs) + _OTHER_BYTES * len(change.rows)
    return size
