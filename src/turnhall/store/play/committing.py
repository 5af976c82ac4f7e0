"""Write one group of the hall's changes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct
from sqlalchemy import Connection

from turnhall.hall.table.writes import (
    Abandoned,
    CloseTable,
    DropLine,
    Mention,
    Notify,
    Opening,
    Reached,
    Rebuilt,
    Result,
    SaveLine,
    SaveRoom,
    SaveStay,
    Scorecard,
    Uptime,
    Withdraw,
    Write,
)
from turnhall.protocol.text import table_key
from turnhall.records.log import Logged
from turnhall.store import bulk, inbox, stays
from turnhall.store.play import abandonments, best_times, chat, likenesses, runs
from turnhall.store.play.ratings import apply_result
from turnhall.store.play.totals import result_columns
from turnhall.store.rows import match_key, to_json
from turnhall.store.users.players import with_current_players


class Writer(Struct, frozen=True):
    node: str
    # Whether finished matches wait in `unreported` for the host's hook.
    reports: bool = False
    # Of the rules that it serves.
    fingerprints: Mapping[str, bytes] = {}
    in_cluster: bool = False


def commit(db: Connection, writer: Writer, writes: Sequence[Write]) -> None:
    """Each kind of write is one statement, however many tables it comes from."""
    kinds: dict[type, list[Any]] = defaultdict(list)
    for write in writes:
        kinds[type(write)].append(write)
    for kind, store in _IN_ORDER:
        if kind in kinds:
            store(db, writer, kinds[kind])
    # Notices come and go in the order given, so they cannot be stored kind by kind.
    if Notify in kinds or Withdraw in kinds or CloseTable in kinds:
        notices = [write for write in writes if isinstance(write, Notify | Withdraw)]
        inbox.apply(db, notices, [closing.table for closing in kinds[CloseTable]])
    runs.pack_what_is_due(db, kinds[Logged], (result.match for result in kinds[Result]))


def _open_matches(db: Connection, writer: Writer, openings: list[Opening]) -> None:
    bulk.execute(
        db,
        """INSERT INTO matches (id, room_id, settings, revision, open_record, seed, players,
            started, digest, version, first_turn) VALUES {rows}""",
        [
            (
                match_key(opening.match),
                opening.table,
                to_json(opening.settings),
                opening.revision,
                opening.open_record,
                opening.seed,
                to_json(opening.players),
                opening.at,
                opening.digest,
                opening.version,
                opening.first_turn,
            )
            for opening in openings
        ],
    )


def _replace_logs(db: Connection, writer: Writer, rebuilt: list[Rebuilt]) -> None:
    runs.replace_logs(db, rebuilt)


def _log_entries(db: Connection, writer: Writer, log: list[Logged]) -> None:
    runs.add(db, log)


def _save_stays(db: Connection, writer: Writer, saves: list[SaveStay]) -> None:
    stays.save(db, saves)


def _save_rooms(db: Connection, writer: Writer, saves: list[SaveRoom]) -> None:
    newest = {save.room.id: (save.room, save.version) for save in saves}
    bulk.execute(
        db,
        """INSERT INTO rooms (id, code, game, created, owner, version, match_id, shelf, room,
            parked, fingerprint) VALUES {rows} ON CONFLICT (id) DO UPDATE
            SET version = excluded.version, match_id = excluded.match_id, shelf = excluded.shelf,
            room = excluded.room, parked = excluded.parked""",
        [
            (
                room.id,
                table_key(room.code),
                room.settings.game,
                room.created,
                writer.node,
                version,
                room.match and match_key(room.match),
                room.shelf,
                to_json(room),
                room.parked,
                writer.fingerprints.get(room.settings.game),
            )
            for room, version in newest.values()
        ],
    )


def _save_lines(db: Connection, writer: Writer, saves: list[SaveLine]) -> None:
    chat.save(db, saves)


def _drop_lines(db: Connection, writer: Writer, drops: list[DropLine]) -> None:
    chat.drop(db, drops)


def _mention(db: Connection, writer: Writer, mentions: list[Mention]) -> None:
    newest = {(mention.user, mention.table): mention.seated for mention in mentions}
    bulk.execute(
        db,
        """INSERT INTO mentions (user_id, room_id, seated) VALUES {rows}
            ON CONFLICT (user_id, room_id) DO UPDATE SET seated = excluded.seated""",
        [(*key, seated) for key, seated in newest.items() if seated is not None],
    )
    bulk.execute(
        db,
        """DELETE FROM mentions WHERE (user_id, room_id) IN
            (SELECT column1, column2 FROM (VALUES {rows}) AS gone)""",
        [key for key, seated in newest.items() if seated is None],
    )


def _end_matches(db: Connection, writer: Writer, results: list[Result]) -> None:
    """Store results one after another, so that each change of rating starts from the one before."""
    ended, history, current = [], [], with_current_players(db, results)
    for result, users in current:
        key, players = match_key(result.match), apply_result(db, result)
        ended.append((key, result.at, to_json(result.outcome), to_json(players)))
        after = {seat.user: seat.rating_after for seat in players}
        history += [
            (
                user,
                result.settings.game,
                key,
                result.at,
                after.get(user),
                *result_columns(result, user),
            )
            for user in users
        ]
    bulk.execute(
        db,
        """UPDATE matches SET ended = new.column2, outcome = new.column3, players = new.column4
            FROM (VALUES {rows}) AS new WHERE id = new.column1""",
        ended,
    )
    bulk.execute(
        db,
        """INSERT INTO results (user_id, game, match_id, ended, rating, place, verdict, listed)
            VALUES {rows}""",
        history,
    )
    for result, _ in current:
        if result.finishers:
            best_times.save(db, result)
    if writer.reports:
        bulk.execute(db, "INSERT INTO unreported VALUES {rows}", [row[:1] for row in ended])


def _keep_scorecards(db: Connection, writer: Writer, scorecards: list[Scorecard]) -> None:
    bulk.execute(
        db,
        """INSERT INTO scorecards (room_id, tournament_id, scorecard) VALUES {rows}
            ON CONFLICT (room_id) DO NOTHING""",
        [(scorecard.table, scorecard.tournament, to_json(scorecard)) for scorecard in scorecards],
    )


def _close_tables(db: Connection, writer: Writer, closings: list[CloseTable]) -> None:
    ids = [(closing.table,) for closing in closings]
    for sql in (
        """INSERT INTO closed_rooms (id, match_id) SELECT id, match_id FROM rooms
            WHERE match_id IS NOT NULL AND id IN (VALUES {rows})""",
        "DELETE FROM rooms WHERE id IN (VALUES {rows})",
        "DELETE FROM chat_lines WHERE room_id IN (VALUES {rows})",
    ):
        bulk.execute(db, sql, ids)


def _save_uptime(db: Connection, writer: Writer, times: list[Uptime]) -> None:
    bulk.execute(
        db,
        """INSERT INTO uptime (id, seconds) VALUES {rows} ON CONFLICT (id)
            DO UPDATE SET seconds = excluded.seconds WHERE excluded.seconds > uptime.seconds""",
        [(1, times[-1].now)],
    )


_IN_ORDER: list[tuple[type, Any]] = [
    (Opening, _open_matches),
    (Rebuilt, _replace_logs),
    (Logged, _log_entries),
    (SaveStay, _save_stays),
    (SaveRoom, _save_rooms),
    (SaveLine, _save_lines),
    (DropLine, _drop_lines),
    (Mention, _mention),
    (Reached, likenesses.save),
    (Result, _end_matches),
    (Result, likenesses.forget),
    (Scorecard, _keep_scorecards),
    (Abandoned, abandonments.add),
    (CloseTable, _close_tables),
    (Uptime, _save_uptime),
]
