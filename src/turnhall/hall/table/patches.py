"""Say how one `table` message differs from an earlier one, for a client that has the earlier."""

from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import asdict, astuple

from turnhall.protocol.limits import CHAT_LINES
from turnhall.protocol.messages import Player, TableMessage, TablePatch
from turnhall.protocol.vocabulary import ChatLine
from turnhall.rules.outcome import Seat

PlayerChanges: TypeAlias = dict[Seat, dict[str, Any] | None]


def patch(old: TableMessage, new: TableMessage, players: PlayerChanges) -> TablePatch:
    """`players` is from `player_changes`, which many viewers can share."""
    members = _changed(old, new, but="players")
    said = _added(old.chat, new.chat) if "chat" in members else []
    if said:
        del members["chat"]
    return TablePatch(new.table, members, players, said)


def player_changes(old: list[Player | None], new: list[Player | None]) -> PlayerChanges:
    return {
        seat: None if now is None else asdict(now) if was is None else _changed(was, now)
        for seat, (was, now) in enumerate(zip(old, new, strict=True))
        if was != now
    }


def _changed(old: Struct, new: Struct, but: str = "") -> dict[str, Any]:
    fields = zip(new.__struct_fields__, astuple(old), astuple(new), strict=True)
    return {name: now for name, was, now in fields if was is not now and name != but and was != now}


def _added(old: list[ChatLine], new: list[ChatLine]) -> list[ChatLine]:
    """The lines that follow `old`, or none if adding lines is not all that happened."""
    added = new[new.index(old[-1]) + 1 :] if old and old[-1] in new else new
    return added if (old + added)[-CHAT_LINES:] == new else []
