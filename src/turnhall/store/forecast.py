"""Predict what a server with these games would do with a database. It only reads."""

from collections.abc import Iterator
from math import inf
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, Engine, select

from turnhall.hall.catalogue import Catalogue
from turnhall.hall.storage.interface import Loaded, StoredTable
from turnhall.hall.storage.rebuilding import Rebuilder
from turnhall.hall.storage.waking import Unreadable, wake
from turnhall.rules.errors import BadOptions, Disagreement
from turnhall.rules.position import Position
from turnhall.store.play import history, runs
from turnhall.store.play.loading import load_tables, load_uptime
from turnhall.store.schema import editions, results, rooms
from turnhall.store.tournaments.reading import unfinished
from turnhall.tournaments.rows import Terms

Fate: TypeAlias = Literal[
    "unchanged",
    "rebuilt",
    "changed",
    "migrated",
    "unparked",
    "parked",
    "still parked",
    "failing",
    "damaged",
    "replayed",
    "not replayed",
    "unplayable",
]

# Each few are read in a transaction of their own, so that a running server can fold its log.
_TABLES_AT_ONCE = 50


class Forecast(Struct, frozen=True):
    """What would become of one table, finished match or tournament."""

    id: str
    game: str
    fate: Fate
    is_running: bool = False
    # The revision of its stored state, if these rules change that.
    changed_from: int | None = None
    fault: str | None = None
    # The position that its match would carry on from, if these rules change its state.
    changed: Position | None = None


def stored_tables(reads: Engine, game: str | None = None) -> Iterator[tuple[Loaded, bool]]:
    """Each open table, of one game or of all, and whether it is parked."""
    query = select(rooms.c.id, rooms.c.parked).order_by(rooms.c.id).limit(_TABLES_AT_ONCE)
    query = query if game is None else query.where(rooms.c.game == game)
    after = ""
    while True:
        with reads.begin() as db:
            parked = {row.id: row.parked for row in db.execute(query.where(rooms.c.id > after))}
            tables = load_tables(db, list(parked))
        if not parked:
            return
        after = list(parked)[-1]
        for stored in tables:
            says_so = isinstance(stored, StoredTable) and stored.room.parked
            yield stored, bool(says_so or parked[stored.table])


def of_tables(reads: Engine, games: Catalogue) -> Iterator[Forecast]:
    with reads.begin() as db:
        now, ahead = load_uptime(db), _tables_ahead(db, games)
    for stored, is_parked in stored_tables(reads):
        if isinstance(stored, StoredTable) and stored.table in ahead:
            stored = replace(stored, is_ahead=True)
        try:
            woken = wake(games, stored, now)
        except Unreadable as why:
            yield Forecast(stored.table, stored.game, "damaged", fault=str(why))
            continue
        fate: Fate
        if woken.fault:
            fate = "still parked" if is_parked else "parked"
        elif is_parked:
            fate = "unparked"
        elif woken.changed_from is None:
            fate = "rebuilt" if woken.rebuilt else "unchanged"
        else:
            is_older = woken.changed_from < woken.table.game.rules.game.revision
            fate = "migrated" if is_older else "changed"
        is_running = woken.table.room.in_match
        changed = None if woken.changed_from is None else woken.table.position
        yield Forecast(
            stored.table, stored.game, fate, is_running, woken.changed_from, woken.fault, changed
        )


def of_tournaments(reads: Engine, games: Catalogue) -> Iterator[Forecast]:
    """Yield a forecast for each tournament that is not over, and could open no more tables."""
    with reads.begin() as db:
        headers = unfinished(db)
    for header in headers:
        settings = header.terms.settings
        if fault := _fault_of_terms(games, header.terms):
            yield Forecast(header.id, settings.game, "unplayable", fault=fault)


def of_old_matches(reads: Engine, games: Catalogue) -> Iterator[Forecast]:
    """Yield a forecast for each finished match of 0.1.0 whose replay is not yet stored."""
    after: int | None = -1
    while after is not None:
        with reads.begin() as db:
            found, after = history.without_replays(db, after)
            forecasts = [_of_old_match(db, games, match) for match in found]
        yield from forecasts


def games_played(reads: Engine) -> set[str]:
    with reads.begin() as db:
        return set(db.scalars(select(rooms.c.game).union(select(results.c.game))))


def _fault_of_terms(games: Catalogue, terms: Terms) -> str | None:
    game = games.get(terms.settings.game)
    if game is None:
        return "Its game is not being served."
    try:
        game.rules.read_options(terms.settings.options)
        for seats in terms.sizes:
            game.rules.read_seats(seats)
    except BadOptions as error:
        return f"{error} Allow its settings until it is over, or have it cancelled."
    return None


def _tables_ahead(db: Connection, games: Catalogue) -> set[str]:
    """The tables of a cluster that have had newer rules than these.

    Rules that no node has run count as the newest.
    """
    known = db.execute(select(editions)).all()
    heard = {edition.fingerprint: edition.first_heard for edition in known}
    ours = {g.name: (g.rules.game.revision, heard.get(g.fingerprint, inf)) for g in games}
    newer = [e.fingerprint for e in known if (e.revision, e.first_heard) > ours.get(e.game, (inf,))]
    return set(db.scalars(select(rooms.c.id).where(rooms.c.fingerprint.in_(newer))))


def _of_old_match(db: Connection, games: Catalogue, match: str) -> Forecast:
    name = "(unknown)"
    try:
        opening = history.opening_of(db, match)
        name = opening.settings.game
        game = games.get(name)
        if game is None:
            raise Disagreement("Its game is not being served.")
        rebuilder = Rebuilder(game, opening)
        for logged in runs.whole_log(db, match):
            rebuilder.add(logged)
        if rebuilder.position.outcome is None:
            raise Disagreement("Its log does not reach the end.")
    except (Disagreement, ValueError, TypeError) as why:
        return Forecast(match, name, "not replayed", fault=str(why))
    return Forecast(match, name, "replayed")
