"""`turnhall copy`"""

from collections import Counter
from contextlib import closing

from turnhall.cli.common import fail


def copy(source: str, target: str, /) -> None:
    """Copy a site into an empty database, and check every row. Its server must be stopped.

    Parameters
    ----------
    source
        The site's SQLite file, or a PostgreSQL URL.
    target
        A PostgreSQL URL, or a new SQLite file.
    """
    from rich.console import Console
    from sqlalchemy.exc import DBAPIError

    from turnhall.store.backups import copying
    from turnhall.store.backups.making import up_to_date
    from turnhall.store.database import Database
    from turnhall.store.errors import StoreError, cause_of

    rows = Counter[str]()
    try:
        # Locked as a server would lock it: a move made during the copy would be left behind.
        with (
            up_to_date(source, "source") as old,
            closing(Database(target)) as new,
            Console(stderr=True).status("Copying") as status,
        ):

            def progress(sql_table: str, count: int) -> None:
                rows[sql_table] += count
                status.update(f"Copying {sql_table}: {rows[sql_table]:,} rows")

            copying.copy(old, new, progress)
    except StoreError as error:
        fail(error)
    except DBAPIError as error:
        fail(f"The copy failed, and nothing was kept: {cause_of(error)}.")
    print(
        f"Copied and checked {rows.total():,} rows: {rows['users']:,} users, "
        f"{rows['matches']:,} matches and {rows['rooms']:,} open tables."
    )
