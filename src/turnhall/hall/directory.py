"""The tables in memory: by id, by code, and by who sits at them."""

from collections.abc import Iterator

from turnhall.hall.live import LiveTable
from turnhall.hall.signal import Signal
from turnhall.hall.table.blocks import Blocks
from turnhall.hall.table.restrictions import Restrictions
from turnhall.hall.table.room import Room
from turnhall.protocol.refusal import Moved, Refusal, no_table
from turnhall.protocol.text import is_code_like, random_code, table_key

# Nodes make ids without asking each other, so there must be too many for two to meet.
_ID_LENGTH = 12
_CODE_LENGTH = 6


def new_id() -> str:
    return random_code(_ID_LENGTH)


def new_code() -> str:
    return random_code(_CODE_LENGTH)


def could_be_id(key: str) -> bool:
    return is_code_like(key, _ID_LENGTH)


def could_be_new_code(key: str) -> bool:
    return is_code_like(key, _CODE_LENGTH)


def code_taken() -> Refusal:
    return Refusal("code_taken", "Another table has that code. Choose a different one.")


class Directory:
    def __init__(self) -> None:
        self._tables: dict[str, LiveTable] = {}
        self._ids_by_code: dict[str, str] = {}
        self._by_user: dict[str, list[LiveTable]] = {}
        self.blocks = Blocks()
        self.restrictions = Restrictions()
        self.lobby_changed = Signal()
        # For the users who are waiting to hear of a change to their tables or their seek.
        self.user_signals: dict[str, Signal] = {}

    def __iter__(self) -> Iterator[LiveTable]:
        return iter(list(self._tables.values()))

    def __len__(self) -> int:
        return len(self._tables)

    def __contains__(self, live: LiveTable) -> bool:
        return self._tables.get(live.id) is live

    def get(self, name: str) -> LiveTable | None:
        """By id or code, whether or not it is stored yet."""
        live = self._tables.get(name)
        if live is None:
            key = table_key(name)
            live = self._tables.get(key) or self._tables.get(self._ids_by_code.get(key, ""))
        if live:
            live.was_wanted = True
        return live

    def peek(self, table: str) -> LiveTable | None:
        """By id, without keeping it awake."""
        return self._tables.get(table)

    def find(self, name: str) -> LiveTable:
        """A table that was just fetched."""
        live = self._tables.get(name) or self.get(name)
        if live is None:
            raise Moved
        if not live.is_stored:
            raise no_table()
        return live

    def tables_of(self, user: str) -> list[LiveTable]:
        return list(self._by_user.get(user, ()))

    def tell_user(self, user: str) -> None:
        """Wake whatever waits for news of this user's tables or seek."""
        if signal := self.user_signals.get(user):
            signal.fire()

    def new_names(self, code: str | None) -> tuple[str, str]:
        """An id and a code for a new table. With no code, its id serves as one."""
        if code is not None and self.get(code):
            raise code_taken()
        table = new_id()
        return table, code or table

    def add(self, live: LiveTable) -> None:
        self._tables[live.id] = live
        self._ids_by_code[table_key(live.working.room.code)] = live.id

    def remove(self, live: LiveTable) -> None:
        del self._tables[live.id]
        del self._ids_by_code[table_key(live.working.room.code)]
        self._seat(live, frozenset())
        live.is_gone = True

    def refile(self, live: LiveTable, room: Room | None) -> None:
        """Follow a change in a table's committed room."""
        self._seat(live, room.members() if room else frozenset())

    def _seat(self, live: LiveTable, users: frozenset[str]) -> None:
        for user in live.members - users:
            self._by_user[user].remove(live)
            if not self._by_user[user]:
                del self._by_user[user]
        for user in users - live.members:
            self._by_user.setdefault(user, []).append(live)
        live.members = users
