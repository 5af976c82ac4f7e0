"""Say how one `table` message differs from an earlier one, for a client that has the earlier."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import asdict

from turnhall.protocol.limits import CHAT_LINES
from turnhall.protocol.messages import Player, TableMessage, TablePatch
from turnhall.protocol.vocabulary import ChatLine
from turnhall.rules.outcome import Seat

_Members: TypeAlias = dict[str, Any]

_PERSONAL = "yours", "offered", "muted", "tag"
_SHARED = [f for f in TableMessage.__struct_fields__ if f not in (*_PERSONAL, "players", "chat")]


class Patches:
    """Patches that lead to one moment's messages. What viewers share is compared once."""

    def __init__(self) -> None:
        # By the `id` of an earlier list of players, which is kept so that no other can take it.
        self._shared: dict[int, tuple[object, _Members, dict[Seat, _Members | None]]] = {}

    def between(self, old: TableMessage, new: TableMessage) -> TablePatch:
        key = id(old.players)
        if key not in self._shared:
            self._shared[key] = old.players, _changed(old, new, _SHARED), _players(old, new)
        _, shared, players = self._shared[key]
        members, said = shared | _changed(old, new, _PERSONAL), []
        if old.chat != new.chat and not (said := _added(old.chat, new.chat)):
            members["chat"] = new.chat
        return TablePatch(new.table, members, players, said)


def _players(old: TableMessage, new: TableMessage) -> dict[Seat, _Members | None]:
    return {
        seat: _player(was, now)
        for seat, (was, now) in enumerate(zip(old.players, new.players, strict=True))
        if was != now
    }


def _player(old: Player | None, new: Player | None) -> _Members | None:
    if new is None:
        return None
    return _changed(old, new, new.__struct_fields__) if old else asdict(new)


def _changed(old: Struct, new: Struct, names: Iterable[str]) -> _Members:
    return {name: now for name in names if (now := getattr(new, name)) != getattr(old, name)}


def _added(old: list[ChatLine], new: list[ChatLine]) -> list[ChatLine]:
    """The lines that follow `old`, or none if adding lines is not all that happened."""
    added = new[new.index(old[-1]) + 1 :] if old and old[-1] in new else new
    return added if (old + added)[-CHAT_LINES:] == new else []
