"""Bring a database's schema up to this version's."""

import logging
from pathlib import Path
from typing import Literal, TypeAlias

from sqlalchemy import Connection, inspect, text

from turnhall.store.errors import Outdated, StoreError

# Who opens a database. A `hall` has it to itself, and `node`s share it: both create or upgrade it.
# A `tool` works beside them. A `source` is only read, and keeps them out meanwhile.
Role: TypeAlias = Literal["hall", "node", "tool", "source"]
SERVERS = "hall", "node"

# Not Alembic's usual name, or another program's revision could pass for ours.
VERSION_TABLE = "turnhall_version"
FOLDER = Path(__file__).with_name("migrations")
# The newest revision. Going by the files' names spares most starts loading Alembic.
HEAD = max(int(file.name[:4]) for file in FOLDER.glob("versions/[0-9]*.py"))

log = logging.getLogger(__name__)


def read_revision(db: Connection, name: str) -> int:
    """The schema's revision, or 0 if the database is empty. Refuses one that cannot be used."""
    tables = inspect(db).get_table_names()
    if not tables:
        return 0
    if VERSION_TABLE not in tables:
        raise StoreError(
            f"The database {name} holds another program's tables. Give Turnhall its own."
        )
    revision = int(db.execute(text(f"SELECT version_num FROM {VERSION_TABLE}")).scalar_one())
    if revision > HEAD:
        raise StoreError(
            f"The database {name} was written by a newer Turnhall. "
            "Upgrade Turnhall, or restore a backup that this version made."
        )
    return revision


def migrate(db: Connection, name: str, role: Role) -> bool:
    """Upgrade the schema in the caller's transaction. Returns whether the site is new."""
    revision = read_revision(db, name)
    if revision == HEAD:
        return False
    if role not in SERVERS:
        if not revision:
            raise StoreError(f"The database {name} holds no Turnhall site.")
        raise Outdated(
            f"The database {name} is from an older Turnhall. "
            "Use that version for this, or serve it once to upgrade it."
        )
    if revision:
        if role == "node":
            _refuse_older_nodes(db, name)
        log.info("Upgrading the database %s from schema %d to %d.", name, revision, HEAD)
    upgrade(db, "head")
    return not revision


def _refuse_older_nodes(db: Connection, name: str) -> None:
    # The lock holds back one that is joining, which then finds the newer revision.
    db.execute(text("LOCK TABLE nodes"))
    running = "lease_until > extract(epoch FROM clock_timestamp()) AND lease_until < 'Infinity'"
    if db.scalar(text(f"SELECT count(*) FROM nodes WHERE {running}")):
        raise StoreError(
            f"This version must upgrade the database {name}, and older nodes are using it. "
            "Stop them all first."
        )


def upgrade(db: Connection, revision: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    command.upgrade(config, revision)
