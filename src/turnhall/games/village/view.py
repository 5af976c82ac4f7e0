"""What a player sees and does. The rules, the board and the bots all use these types."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, TypeAlias

from msgspec import Struct

from turnhall import Seat
from turnhall.language import tr

Role: TypeAlias = Literal["wolf", "seer", "healer", "villager"]
Phase: TypeAlias = Literal["night", "midnight", "dawn", "day", "last call", "dusk"]
Fate: TypeAlias = Literal["eaten", "banished"]

ROLES: dict[Role, str] = {
    "wolf": tr("wolf"),
    "seer": tr("seer"),
    "healer": tr("healer"),
    "villager": tr("villager"),
}


class Visit(Struct, frozen=True, tag="visit"):
    target: Seat


class Vote(Struct, frozen=True, tag="vote"):
    target: Seat


class Accuse(Struct, frozen=True, tag="accuse"):
    """Say, truly or not, "I am the seer, and this is a wolf". It is also a vote."""

    target: Seat


Move: TypeAlias = Visit | Vote | Accuse | Literal["abstain", "ready"]


class Accusation(Struct, frozen=True):
    round: int
    seat: Seat
    target: Seat


class Death(Struct, frozen=True):
    round: int
    seat: Seat
    fate: Fate


class View(Struct):
    """Only `roles` and `visit` differ between viewers."""

    roles: list[Role | None]
    visit: Seat | None
    phase: Phase
    round: int
    cast: dict[Role, int]
    living: list[Seat]
    done: list[Seat]
    dozing: list[Seat]
    deaths: list[Death]
    gossip: Seat | None
    votes: dict[Seat, Seat]
    past_votes: list[dict[Seat, Seat]]
    accusations: list[Accusation]
    winners: Literal["village", "wolves"] | None
    wolves_chat: bool


def died(fate: Fate, role: Role) -> str:
    """What is said after a player's name, when they die."""
    words = tr("is eaten, and was a {role}" if fate == "eaten" else "is banished, and was a {role}")
    return words.format(role=ROLES[role])


def leaders(named: Iterable[Seat]) -> list[Seat]:
    """The seats that are named most often."""
    counts = Counter(named)
    most = max(counts.values(), default=0)
    return sorted(seat for seat, count in counts.items() if count == most)


def clear_leader(named: Iterable[Seat]) -> Seat | None:
    """The seat that is named more often than any other, and at least twice."""
    named = list(named)
    first = leaders(named)
    return first[0] if len(first) == 1 and named.count(first[0]) > 1 else None
