"""`turnhall check`"""

from turnhall.cli.common import fail, plain


def check(
    game: str,
    /,
    *,
    seconds: float = 10,
    matches: int | None = None,
    seed: int = 0,
    db: str | None = None,
) -> None:
    """Play a game many times, and report its faults. Exits 1 if it has any.

    Parameters
    ----------
    game
        An installed game's name, or the path of its Python file.
    seconds
        About how long to take.
    matches
        Play this many matches, however long they take.
    seed
        Another seed plays other matches.
    db
        A site's database, or a backup of it. Your migrations are tried on its running matches.
    """
    from turnhall.kit.checking.run import run_check, validate_limits
    from turnhall.store.errors import StoreError

    try:
        validate_limits(seconds, matches, seed)
    except ValueError as error:
        fail(error)
    try:
        report = run_check(
            game, seconds=seconds, matches=matches, seed=seed, db=db, keeps_samples=True
        )
    except StoreError as error:
        fail(error)
    print(plain(report))
    if report.faults:
        raise SystemExit(1)
