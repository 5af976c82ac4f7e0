"""The relay's lobbies: the numbers, names and title that its clients know a table by.

None of it is stored, since none of them can reconnect.
"""

import itertools
from collections.abc import Iterator
from typing import Annotated, Any, Protocol

from msgspec import UNSET, Meta, Raw, Struct
from msgspec.structs import replace

from turnhall.gateways.guests import nickname_of
from turnhall.protocol.messages import Player, TableMessage, encode
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.text import table_key

_ANGLES = str.maketrans("<>", "\u2039\u203a")


class Terms(Struct, rename="camel"):
    max_cap: Annotated[int, Meta(ge=2, le=6)]
    title: Annotated[str, Meta(max_length=200)] = ""
    visible: bool = True
    map_info: Any = UNSET


class LobbyMember(Protocol):
    number: int
    nickname: str

    def pass_on(self, data: dict[str, Any], sender: int) -> None:
        """Send this member another member's message, if it has a seat."""


class Lobby:
    def __init__(self, table: TableMessage, terms: Terms, numbers: Iterator[int]) -> None:
        self.table = table
        # Decoded, a map can take many times its size.
        is_plain = terms.map_info is UNSET
        self.terms = terms if is_plain else replace(terms, map_info=Raw(encode(terms.map_info)))
        # By user. Someone who is joining is here before they have a seat.
        self.members: dict[str, LobbyMember] = {}
        self._numbers = numbers
        self._number_of: dict[str, int] = {}
        self._nicknames: dict[str, str] = {}

    def add(self, user: str, member: LobbyMember) -> None:
        self.members[user] = member
        self._number_of[user], self._nicknames[user] = member.number, member.nickname

    def number(self, player: Player) -> int:
        """A player's number in the lobby. One who joined by our own protocol gets a number too."""
        user = _user(player)
        if user not in self._number_of:
            self._number_of[user] = next(self._numbers)
        return self._number_of[user]

    def roster(self, table: TableMessage) -> dict[int, str]:
        return {
            self.number(player): inert(self._nicknames.get(_user(player)) or nickname_of(player))
            for player in table.players
            if player and not player.left
        }

    def describe(self) -> dict[str, Any]:
        terms, players = self.terms, self.roster(self.table)
        return {
            "id": self.table.id,
            "title": inert(terms.title),
            "players": players,
            "maxCap": terms.max_cap,
            "host": min(players, default=None),
            "started": self.table.match is not None,
            "visible": terms.visible,
        } | ({} if terms.map_info is UNSET else {"mapInfo": terms.map_info})


class Lobbies:
    def __init__(self) -> None:
        self.numbers = itertools.count(1)
        self._lobbies: dict[str, Lobby] = {}

    def __iter__(self) -> Iterator[Lobby]:
        return iter(self._lobbies.values())

    def open(self, table: TableMessage, terms: Terms) -> Lobby:
        lobby = self._lobbies[table.id] = Lobby(table, terms, self.numbers)
        return lobby

    def find(self, name: str) -> Lobby:
        if lobby := self._lobbies.get(table_key(name)):
            return lobby
        raise Refusal("not_found", "There is no such game.")

    def remove(self, lobby: Lobby, user: str) -> None:
        del lobby.members[user]
        if not lobby.members:
            del self._lobbies[lobby.table.id]


def inert(text: str) -> str:
    """Make a text safe to write as HTML, by replacing angle brackets with similar quotes.

    OpenRISK writes a name both as text and as HTML, so escaping would garble the first.
    """
    return text.translate(_ANGLES)


def _user(player: Player) -> str:
    assert player.user is not None, "a lockstep table has no bots"
    return player.user.id
