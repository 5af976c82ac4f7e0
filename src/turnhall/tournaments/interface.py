"""What the director asks of a database and of a worker. Each call is answered later, by `done`."""

from typing import Protocol

from msgspec import Struct

from turnhall.hall.storage.interface import Done
from turnhall.hall.table.writes import Scorecard
from turnhall.tournaments.live import LiveTournament
from turnhall.tournaments.rows import Change, People
from turnhall.tournaments.systems.field import Field, Group


class Outdated(Exception):
    """A change was built on a version of its tournament that is no longer the stored one."""


class Parked(Struct, frozen=True):
    """A table that its tournament is waiting for, and that no server can carry on."""

    tournament: str
    table: str
    is_correspondence: bool


class Survey(Struct, frozen=True):
    """The work that there is. `due` has the ids of tournaments."""

    due: list[str]
    scorecards: list[Scorecard]
    parked: list[Parked]


class TournamentStorage(Protocol):
    def survey(self, now: float, done: Done[Survey]) -> None: ...

    def load(self, tournament: str, done: Done[LiveTournament | None]) -> None: ...

    def people(self, tournament: str, done: Done[People]) -> None: ...

    def save(self, change: Change, done: Done[None]) -> None:
        """Store all of it or none. After any error but `Outdated`, either may have happened."""


class Pairer(Protocol):
    def pair(self, field: Field, done: Done[list[Group]]) -> None: ...
