"""`turnhall rollback`"""

import asyncio
from contextlib import closing

from turnhall.cli.common import DEFAULT_DB, Db, fail, plain


def rollback(*, db: Db = DEFAULT_DB) -> None:
    """Let a cluster's matches go back to the older rules that its nodes are running.

    First start the nodes with the older rules, and stop all those with the newer.
    """
    from turnhall.protocol.refusal import Refusal
    from turnhall.store.database import Database
    from turnhall.store.errors import StoreError
    from turnhall.store.play import editions

    try:
        with closing(Database(db, "tool")) as database:
            if not database.is_postgres:
                fail("Only a cluster needs this. A lone server plays by the rules that it has.")
            counts = asyncio.run(database.write_transient(editions.roll_back))
    except (StoreError, Refusal) as error:
        fail(error)
    if not counts:
        fail(
            "Nothing was rolled back. Start a node with the older rules, stop every node with "
            "the newer ones, and wait for their lease to end."
        )
    for game, tables in sorted(counts.items()):
        print(plain(f"Rolled back {game}. Open tables that had newer rules: {tables:,}."))
