"""`turnhall preflight`"""

from turnhall.cli.common import DEFAULT_DB, Db, Only, fail, plain


def preflight(*games: str, only: Only = False, db: Db = DEFAULT_DB) -> None:
    """Name the running matches that today's rules would park. Safe while the server runs.

    Exits 1 if there are any.

    Parameters
    ----------
    games
        The Python files that you would give to `serve`.
    """
    from sqlalchemy.exc import DBAPIError

    from turnhall.hall.ledger import Damaged
    from turnhall.hall.waking import Unreadable, wake
    from turnhall.rules.errors import BadGame
    from turnhall.server.config import read_games
    from turnhall.store.backups import up_to_date
    from turnhall.store.errors import StoreError, cause_of
    from turnhall.store.loading import load_tables

    try:
        catalogue = read_games(games, only)
        with up_to_date(db, "tool") as database, database.backend.reads.begin() as view:
            stored = load_tables(view)
    except (BadGame, StoreError) as error:
        fail(error)
    except DBAPIError as error:
        fail(f"Cannot read the database: {cause_of(error)}.")
    running = [table for table in stored if isinstance(table, Damaged) or table.room.in_match]
    parked = 0
    for table in running:
        try:
            fault = wake(catalogue, table, 0.0).fault
        except Unreadable as why:
            fault = str(why)
        if fault:
            parked += 1
            print(plain(f"Table {table.table} ({table.game}): {fault}"))
    if parked:
        fail(f"{parked} of {len(running)} running matches would be parked.")
    print(f"No running match would be parked ({len(running)} checked).")
