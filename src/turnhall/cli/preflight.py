"""`turnhall preflight`"""

from turnhall.cli.common import DEFAULT_DB, Db, Only, fail, plain


def preflight(*games: str, only: Only = False, db: Db = DEFAULT_DB) -> None:
    """Say what serving these games would do to a database. Safe while a server runs.

    Exits 1 if a table or a tournament could not go on, or a finished match would have no replay.

    Parameters
    ----------
    games
        The Python files that you would give to `serve`.
    """
    from sqlalchemy.exc import DBAPIError

    from turnhall.cli.preflight_play import played_on
    from turnhall.cli.preflight_report import Report
    from turnhall.rules.errors import BadGame
    from turnhall.server.config import read_games
    from turnhall.store import forecast
    from turnhall.store.backups.making import up_to_date
    from turnhall.store.errors import StoreError, cause_of

    try:
        catalogue = read_games(games, only)
        with up_to_date(db, "tool") as database:
            reads = database.backend.reads
            report = Report(catalogue, forecast.games_played(reads))
            report.add(played_on(forecast.of_tables(reads, catalogue)))
            report.add(forecast.of_tournaments(reads, catalogue))
            report.add(forecast.of_old_matches(reads, catalogue))
    except (BadGame, StoreError) as error:
        fail(error)
    except DBAPIError as error:
        fail(f"Cannot read the database: {cause_of(error)}.")
    print(plain("\n".join(report.lines())), flush=True)
    if harm := report.harm():
        fail(harm)
    print("Nothing would be parked or lost.")
