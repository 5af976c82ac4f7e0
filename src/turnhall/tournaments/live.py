"""A tournament in memory: its rows, what they add up to, and the change that is being made."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from turnhall.protocol.user import User
from turnhall.tournaments.rows import Change, Entrant, Header, Meeting, People


class Tally(Struct):
    """What one entrant's meetings add up to."""

    points: float = 0.0
    played: int = 0
    wins: int = 0
    byes: int = 0
    # Wins in a row.
    streak: int = 0
    # Up by one for the first seat and down by one for the last: in all, and in the last match.
    lead: float = 0.0
    last_lead: float = 0.0
    # Their numbers, oldest first.
    meetings: list[int] = []
    playing: Meeting | None = None
    free_since: float = 0.0


class LiveTournament:
    """Changes are made in place, so nothing is read from it until they have been stored."""

    def __init__(
        self,
        header: Header,
        people: People,
        entrants: Iterable[Entrant],
        meetings: Iterable[Meeting],
    ) -> None:
        self.header, self.terms = header, header.terms
        self.entrants = {entrant.number: entrant for entrant in entrants}
        self.tallies = {number: Tally() for number in self.entrants}
        # By number, which is their order.
        self.meetings: list[Meeting] = []
        # By table, the meetings that have yet to be counted, and those that have yet to be opened.
        self.in_play: dict[str, Meeting] = {}
        self.unopened: dict[str, Meeting] = {}
        # The entrants' numbers and tiebreaks, best first. None after a change.
        self.ranking: dict[int, float] | None = None
        self._seeds: dict[int, int] | None = None
        self._change: Change | None = None
        self.know(people)
        for meeting in meetings:
            self._add_up(meeting)

    def know(self, people: People) -> None:
        self.people = people
        self.numbers = {user.id: number for number, user in people.users.items()}

    @property
    def change(self) -> Change:
        """The change that is being made. Asking for it begins one."""
        self._change = self._change or Change(self.header)
        return self._change

    def take_change(self) -> Change | None:
        """End the change, if there is one, and give it the next version."""
        change, self._change = self._change, None
        if change:
            change.header = self.header = replace(self.header, version=self.header.version + 1)
        return change

    def set(self, **fields: Any) -> None:
        self.change.header = self.header = replace(self.header, **fields)

    def is_in(self, number: int) -> bool:
        return self.entrants[number].status == "in"

    def seed_key(self, number: int) -> tuple[int, int]:
        return -self.entrants[number].rating, number

    @property
    def seeds(self) -> dict[int, int]:
        """The seed of everyone who counts as an entrant, in order from 1."""
        if self._seeds is None:
            shown = (number for number, each in self.entrants.items() if each.status != "barred")
            self._seeds = {n: seed for seed, n in enumerate(sorted(shown, key=self.seed_key), 1)}
        return self._seeds

    def last_round(self) -> list[Meeting]:
        first = len(self.meetings)
        while first and self.meetings[first - 1].round == self.header.round:
            first -= 1
        return self.meetings[first:]

    def enter(self, user: User, rating: int) -> None:
        number = next(reversed(self.entrants), 0) + 1
        self.people.users[number], self.numbers[user.id] = user, number
        self.tallies[number] = Tally()
        self.change.newcomers[number] = user.id
        self.put_entrant(Entrant(number, rating))
        self.set(entrants=self.header.entrants + 1)

    def put_entrant(self, entrant: Entrant) -> None:
        self.change.entrants[entrant.number] = self.entrants[entrant.number] = entrant
        self.change.concerns.add(self.people.users[entrant.number].id)
        self.ranking = self._seeds = None

    def drop_entrant(self, number: int) -> None:
        """Forget someone who left before the start."""
        del self.entrants[number], self.tallies[number]
        user = self.people.users.pop(number).id
        del self.numbers[user]
        self.change.concerns.add(user)
        self.change.entrants[number] = self.ranking = self._seeds = None
        self.change.newcomers.pop(number, None)
        self.set(entrants=self.header.entrants - 1)

    def put_meeting(self, meeting: Meeting) -> None:
        """Add a meeting, or replace one that has yet to be counted."""
        self.change.meetings[meeting.number] = meeting
        if meeting.is_open:
            self.change.concerns.update(self.people.users[each].id for each in meeting.players)
        self._add_up(meeting)

    def _add_up(self, meeting: Meeting) -> None:
        is_new = meeting.number == len(self.meetings)
        self.meetings[meeting.number : meeting.number + 1] = [meeting]
        if table := meeting.table:
            self.in_play[table] = self.unopened[table] = meeting
            if meeting.is_open:
                del self.unopened[table]
            if meeting.points:
                del self.in_play[table]
        for seat, number in enumerate(meeting.players):
            tally = self.tallies[number]
            tally.playing = None if meeting.points else meeting
            if is_new:
                tally.meetings.append(meeting.number)
            if meeting.points:
                _credit(tally, meeting, seat)
                self.ranking = None


def _credit(tally: Tally, meeting: Meeting, seat: int) -> None:
    assert meeting.points
    assert meeting.shares
    # Rounded, so that equal scores that are made of thirds are equal.
    tally.points = round(tally.points + meeting.points[seat], 9)
    if meeting.table is None:
        tally.byes += 1
        return
    has_won = meeting.shares[seat] == 1
    tally.played += 1
    tally.wins += has_won
    tally.streak = tally.streak + 1 if has_won else 0
    tally.last_lead = 1 - 2 * seat / (len(meeting.players) - 1)
    tally.lead += tally.last_lead
    tally.free_since = meeting.ended
