"""Read running matches whose moves are not secret.

Find a match with `open_match` first, naming only games that hide nothing.
"""

from collections.abc import Collection

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, select

from turnhall.hall.table.writes import Seated
from turnhall.protocol.settings import Settings
from turnhall.rules.outcome import Outcome
from turnhall.store.rows import is_match_id, match_key
from turnhall.store.schema import matches


class OpenMatch(Struct, frozen=True):
    id: str
    table: str
    settings: Settings
    players: list[Seated]
    started: float
    outcome: Outcome | None


def open_match(db: Connection, match: str, games: Collection[str]) -> OpenMatch | None:
    match = match.strip().lower()
    if not is_match_id(match):
        return None
    row = db.execute(select(matches).where(matches.c.id == match_key(match))).first()
    if row is None:
        return None
    settings = msgspec.json.decode(row.settings, type=Settings)
    if settings.game not in games:
        return None
    players = msgspec.json.decode(row.players, type=list[Seated])
    outcome = msgspec.json.decode(row.outcome, type=Outcome) if row.outcome else None
    return OpenMatch(match, row.room_id, settings, players, row.started, outcome)
