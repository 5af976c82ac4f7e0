"""The replies about other players."""

from turnhall.protocol.user import User
from turnhall.protocol.vocabulary import Reply


class Online(Reply, frozen=True):
    """How many users are online, and some of them."""

    count: int = 0
    users: list[User] = []


class Person(Reply, frozen=True):
    """A user, where they are, and whether the caller follows or has blocked them."""

    user: User
    online: bool = False
    # The id of a public table at which they are playing just now.
    playing: str | None = None
    followed: bool = False
    blocked: bool = False


class Totals(Reply, frozen=True):
    """Finished matches. Some that were `played` have no winner or loser, such as a puzzle."""

    played: int = 0
    won: int = 0
    drawn: int = 0
    lost: int = 0


class Stats(Reply, frozen=True):
    """A user's totals and ranks by game, and the caller's score against them."""

    person: Person
    totals: dict[str, Totals] = {}
    ranks: dict[str, int] = {}
    score: Totals | None = None
