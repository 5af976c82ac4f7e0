"""Reassign a user's matches when the account is deleted, or when a guest logs in to another."""

import secrets
from collections.abc import Collection, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, Row, Select, delete, func, insert, select, update

from turnhall.hall.table.writes import Result, Seated
from turnhall.store import stays
from turnhall.store.rows import chunks, match_key, to_json
from turnhall.store.schema import matches, results, rooms, users
from turnhall.store.users import entries
from turnhall.store.users.hosted import HOSTED


def lock_users(db: Connection, ids: Collection[str]) -> dict[str, Row[*tuple[Any, ...]]]:
    """Lock these users' rows. Every node locks in the order of the ids, so none can deadlock."""
    query = select(users).order_by(users.c.id).with_for_update()
    return {
        row.id: row
        for some in chunks(sorted(ids))
        for row in db.execute(query.where(users.c.id.in_(some)))
    }


def hand_over_matches(db: Connection, guest: str, heir: str) -> None:
    """Give a guest's finished matches to the heir. One that both played is listed once."""
    _replace_player(db, matches_of(guest), guest, heir)
    stays.reassign(db, guest, heir)
    entries.reassign(db, guest, heir)
    is_guests = results.c.user_id == guest
    shared = select(matches.c.id).where(
        matches.c.id.in_(matches_of(guest)), matches.c.id.in_(matches_of(heir))
    )
    db.execute(delete(results).where(is_guests, results.c.match_id.in_(shared)))
    db.execute(update(results).where(is_guests).values(user_id=heir))


def disown_matches(db: Connection, user: str) -> None:
    """Replace a deleted host user's id with a random one in their matches.

    The host may send the user back under the same id, which must not name them again.
    """
    nobody = secrets.token_hex(8)
    row = db.execute(select(users).where(users.c.id == user)).one()
    db.execute(insert(users).values(row._asdict() | {"id": nobody}))
    for some in matches_of(user), select(rooms.c.match_id):
        _replace_player(db, some, user, nobody)
    stays.reassign(db, user, nobody)
    entries.reassign(db, user, nobody)


def with_current_players(db: Connection, ended: Sequence[Result]) -> list[tuple[Result, list[str]]]:
    """Lock the players. Return each result as it is to be stored, and whose histories list it.

    A table may end its match before it hears of a change to a player's account.
    """
    visitors = {r.match: stays.users_in(db, r.match) for r in ended if r.settings.fewest_players}
    ids = {seat.user for result in ended for seat in result.players if seat.user}
    locked = lock_users(db, ids.union(*visitors.values()))
    gone = {row.id: row.heir for row in locked.values() if row.name_key is None}
    deleted = {user for user, heir in gone.items() if heir is None}
    for user, heir in gone.items():
        if heir and visitors:
            stays.reassign(db, user, heir)
    current = []
    for result in ended:
        disowned = _disowned_seats(db, result)
        deleted.update(disowned.values())
        players = [
            replace(seat, user=disowned.get(at) or gone.get(seat.user) or seat.user)
            for at, seat in enumerate(result.players)
        ]
        users = [seat.user for seat in players if seat.user]
        users += [gone.get(user) or user for user in sorted(visitors.get(result.match, ()))]
        listed = [user for user in dict.fromkeys(users) if user not in deleted]
        current.append((replace(result, players=players), listed))
    return current


def _disowned_seats(db: Connection, result: Result) -> dict[int, str]:
    """The ids that `disown_matches` has put in place of the host's users."""
    hosted = {
        at: s.user for at, s in enumerate(result.players) if (s.user or "").startswith(HOSTED)
    }
    if not hosted:
        return {}
    if result.settings.fewest_players:
        stored = stays.still_seated(db, result.match)
    else:
        query = select(matches.c.players).where(matches.c.id == match_key(result.match))
        lineup = msgspec.json.decode(db.execute(query).scalar_one(), type=list[Seated])
        stored = {at: seat.user for at, seat in enumerate(lineup)}
    return {at: now for at, user in hosted.items() if (now := stored.get(at)) and now != user}


def matches_of(user: str) -> Select[int]:
    """The keys of a user's finished matches."""
    return select(results.c.match_id).where(results.c.user_id == user).correlate(None)


def _replace_player(db: Connection, among: Select[int], old: str, new: str) -> None:
    is_theirs = matches.c.players.contains(to_json(old), autoescape=True)
    players = func.replace(matches.c.players, to_json(old), to_json(new))
    db.execute(update(matches).where(matches.c.id.in_(among), is_theirs).values(players=players))
