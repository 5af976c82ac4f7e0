"""Store and read lines of chat, a row for each."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec
from sqlalchemy import Connection, bindparam, select

from turnhall.hall.table.chat_log import ChatLog, Line
from turnhall.hall.table.room import Room
from turnhall.hall.table.writes import DropLine, SaveLine
from turnhall.store import bulk
from turnhall.store.rows import chunks, to_json
from turnhall.store.schema import chat_lines

_decode_line = msgspec.json.Decoder(Line).decode
_LINES = (
    select(chat_lines)
    .where(chat_lines.c.room_id.in_(bindparam("ids")))
    .order_by(chat_lines.c.room_id, chat_lines.c.id)
)
# Nobody hears it, and it keeps its id from being used again.
_DAMAGED = Line(None, "", "", {})
# After a failover, a line may be put back later than its edit, or than the closing of its table.
_SAVE = """INSERT INTO chat_lines (room_id, id, line) SELECT * FROM (VALUES {rows}) AS new
    WHERE EXISTS (SELECT 1 FROM rooms WHERE rooms.id = new.column1) ON CONFLICT (room_id, id) DO """


def save(db: Connection, saves: Sequence[SaveLine]) -> None:
    for is_edit, action in (False, "NOTHING"), (True, "UPDATE SET line = excluded.line"):
        newest = {(save.table, save.id): save.line for save in saves if save.is_edit == is_edit}
        bulk.execute(db, _SAVE + action, [(*key, to_json(line)) for key, line in newest.items()])


def drop(db: Connection, drops: Sequence[DropLine]) -> None:
    bulk.execute(
        db,
        """DELETE FROM chat_lines WHERE (room_id, id) IN
            (SELECT column1, column2 FROM (VALUES {rows}) AS gone)""",
        [(each.table, each.id) for each in drops],
    )


def lines_at(db: Connection, tables: Iterable[str]) -> defaultdict[str, dict[int, Line]]:
    """Each table's lines, by id."""
    found = defaultdict[str, dict[int, Line]](dict)
    for some in chunks(list(tables)):
        for table, line_id, text in db.execute(_LINES, {"ids": some}):
            try:
                found[table][line_id] = _decode_line(text)
            except (msgspec.DecodeError, ValueError, TypeError):
                found[table][line_id] = _DAMAGED
    return found


def with_chat(db: Connection, rooms: Sequence[Room]) -> list[tuple[Room, ChatLog]]:
    lines = lines_at(db, (room.id for room in rooms))
    return [(room, ChatLog.of(lines[room.id], room.named)) for room in rooms]
