"""`turnhall preflight`"""

import asyncio

from turnhall.cli.common import DEFAULT_DB, Db, fail, plain


def preflight(*games: str, db: Db = DEFAULT_DB) -> None:
    """Name the running matches that today's rules would park. Safe while the server runs.

    Exits 1 if there are any.

    Parameters
    ----------
    games
        The Python files that you would give to `serve`.
    """
    from turnhall.hall.refusal import Refusal
    from turnhall.hall.restoring import restore
    from turnhall.rules.errors import BadGame, Disagreement
    from turnhall.server.config import read_games
    from turnhall.store.backups import up_to_date
    from turnhall.store.errors import StoreError
    from turnhall.store.loading import load_tables

    try:
        catalogue = read_games(games)
        with up_to_date(db, "tool") as database:
            stored = asyncio.run(database.read(load_tables, catalogue.fingerprints()))
    except (BadGame, Refusal, StoreError) as error:
        fail(error)
    running = [table for table in stored if table.room.in_match]
    parked = 0
    for table in running:
        try:
            restore(catalogue, table, 0.0)
        except Disagreement as why:
            parked += 1
            print(plain(f"Table {table.room.id} ({table.room.settings.game}): {why}"))
    if parked:
        fail(f"{parked} of {len(running)} running matches would be parked.")
    print(f"No running match would be parked ({len(running)} checked).")
