"""A PostgreSQL database, for one server or a cluster."""

import logging
import re
from typing import Any

from sqlalchemy import Connection, Engine, create_engine, event, func, select

from turnhall.store.errors import StoreError, locked
from turnhall.store.migrate import SERVERS, Role, migrate

OLDEST = 13

# Keys of advisory locks.
_SERVING, _MIGRATING = 0x7475726E_0001, 0x7475726E_0002
# The URL's own settings override these.
_DEFAULTS = {
    "application_name": "turnhall",
    "connect_timeout": "3",
    "tcp_user_timeout": "5000",
    "keepalives_idle": "5",
    "keepalives_interval": "1",
}
# A database may be set to round the floats that it sends, and our times and ratings are floats.
_READING = ("SET extra_float_digits = 3",)
_WRITING = (
    *_READING,
    # A node that is paused in mid-commit must not hold its locks past its lease.
    "SET idle_in_transaction_session_timeout = '3s'",
    # So that the lock of a server whose machine has vanished is given up.
    "SET tcp_keepalives_idle = 5",
    "SET tcp_keepalives_interval = 1",
    # A plan that is made while a table is small is kept, and must not then read all of it.
    "SET enable_seqscan = off",
    "SET jit = off",
    # Set even if it is on, so that reloading the server's settings cannot turn it off.
    "SELECT set_config('synchronous_commit',"
    " replace(current_setting('synchronous_commit'), 'off', 'on'), false)",
)

log = logging.getLogger(__name__)


class Postgres:
    # How long a request waits for a server that has gone silent.
    patience = 10.0

    def __init__(self, location: str, role: Role) -> None:
        given = _read_url(location)
        self.name = given.get("dbname", "(default)")
        if "host" in given:
            self.name += f" on {given['host']}"
        # Of several hosts, a server needs the primary.
        wanted = {"target_session_attrs": "read-write"} if role in SERVERS else {}
        self._settings = _DEFAULTS | wanted | given | {"client_encoding": "UTF8"}
        self._role = role
        self.writes = self._engine("READ COMMITTED", _WRITING)
        self.reads = self._engine("REPEATABLE READ", _READING)
        if role != "tool":
            event.listen(self.writes, "connect", self._lock)

    def open(self) -> bool:
        """Check the database and migrate it. Returns whether the site is new."""
        with self.writes.begin() as db:
            self._vet(db)
            lift_time_limits(db)
            # Nodes that start together migrate once.
            db.execute(select(func.pg_advisory_xact_lock(_MIGRATING)))
            return migrate(db, self.name, self._role)

    def close(self) -> None:
        """Do nothing: the lock is released when its connection closes."""

    def _vet(self, db: Connection) -> None:
        names = "server_version_num", "server_encoding", "fsync"
        number, encoding, fsync = db.execute(select(*map(func.current_setting, names))).one()
        if (version := int(number) // 10_000) < OLDEST:
            raise StoreError(f"Turnhall needs PostgreSQL {OLDEST} or newer, and this is {version}.")
        if encoding != "UTF8":
            raise StoreError(
                f"The database {self.name} is in {encoding}, which cannot hold every player's "
                "name. Make one with: createdb --encoding UTF8 --template template0 NAME"
            )
        if fsync == "off" and self._role in SERVERS:
            log.warning("PostgreSQL has fsync off, so a power cut can lose moves.")

    def _engine(self, isolation: str, statements: tuple[str, ...]) -> Engine:
        engine = create_engine(
            "postgresql+psycopg://",
            connect_args=self._settings,
            isolation_level=isolation,
            hide_parameters=True,
        )

        @event.listens_for(engine, "connect")
        def configure(connection: Any, _: object) -> None:
            for statement in statements:
                connection.execute(statement)
            connection.commit()

        return engine

    def _lock(self, connection: Any, _: object) -> None:
        """Take the advisory lock: shared among a cluster's nodes, and otherwise exclusive."""
        from psycopg.errors import LockNotAvailable

        shared = "_shared" if self._role == "node" else ""
        try:
            # A server that has just stopped may still be letting go.
            connection.execute("SET LOCAL lock_timeout = '1s'")
            connection.execute(f"SELECT pg_advisory_lock{shared}({_SERVING})")
            connection.commit()
        except LockNotAvailable:
            raise locked(self.name) from None


def lift_time_limits(db: Connection) -> None:
    """Lift the time limits from this transaction, for work that grows with the size of the site."""
    for limit in ("idle_in_transaction_session_timeout", "statement_timeout"):
        db.exec_driver_sql(f"SET LOCAL {limit} = 0")
    db.exec_driver_sql("SET LOCAL enable_seqscan = on")


def _read_url(url: str) -> dict[str, Any]:
    """Parse a URL with libpq, so that it means the same as it does to psql."""
    try:
        from psycopg import ProgrammingError
        from psycopg.conninfo import conninfo_to_dict
    except ImportError:
        raise StoreError("PostgreSQL needs an extra: pip install 'turnhall[cluster]'") from None

    # The URL may hold a password, so it is not repeated.
    bad = StoreError(
        "A PostgreSQL URL is postgresql://USER@HOST:PORT/NAME. "
        "In a password, write @ as %40, / as %2F and % as %25."
    )
    try:
        given: dict[str, Any] = conninfo_to_dict(f"postgresql://{url.partition('://')[2]}")
    except (ProgrammingError, UnicodeError):
        raise bad from None
    # A password that is not escaped spills into these.
    spills = "@" in given.get("host", "") + given.get("dbname", "")
    if spills or not re.fullmatch(r"[\d,]*", given.get("port", "")):
        raise bad
    return given
