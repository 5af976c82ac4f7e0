from collections import Counter
from typing import Literal

from msgspec import Struct

from turnhall import Game, Private, Seat
from turnhall.board import column, heading, note, panel, player, row, text

Role = Literal["wolf", "seer", "villager"]
AT_NIGHT = {
    "wolf": "Whom will you eat?",
    "seer": "Whose role will you learn?",
    "villager": "Pick anyone, so that nobody can tell your role.",
}


class View(Struct):
    is_night: bool
    roles: list[Role | None]
    my_pick: Seat | None
    votes: dict[Seat, Seat]


class Village(Game[Seat]):
    """Find the wolves before they eat the village.

    Each night, everyone picks another player in secret. The wolves eat one of their picks, the
    seer learns the role of theirs, and the other picks count for nothing. Each day, everyone votes,
    and whoever has the most votes is banished, unless there is a tie. The dead show their roles.

    The wolves know each other, and win once they are half of the living. Everyone else wins once
    the wolves are gone.
    """

    title = "Wolves in the Village"
    seat_counts = range(5, 10)

    roles: Private[list[Role]] = []
    picks: Private[dict[Seat, Seat]] = {}
    # Each seat's picks of past nights. Only the seer's tell anything.
    visited: Private[list[list[Seat]]] = []
    votes: dict[Seat, Seat] = {}
    is_night: bool = True

    def setup(self, ref):
        special = ["wolf", "seer"] if self.seats < 7 else ["wolf", "wolf", "seer"]
        self.roles = special + ["villager"] * (self.seats - len(special))
        ref.shuffle(self.roles)
        self.visited = [[] for _ in self.roles]

    def teams(self):
        return [1 if role == "wolf" else 0 for role in self.roles]

    def living(self, role=None):
        seats = range(self.seats)
        return [s for s in seats if s not in self.out and role in (None, self.roles[s])]

    def active(self):
        # Everyone can see who is active, so at night the villagers pick too.
        return [seat for seat in self.living() if seat not in self.picks]

    def moves(self, seat):
        spared = self.living("wolf") if self.is_night and self.roles[seat] == "wolf" else [seat]
        return [other for other in self.living() if other not in spared]

    def play(self, seat, move, ref):
        self.picks[seat] = move
        if self.active():
            return
        if self.is_night:
            self.end_night(ref)
        else:
            self.end_day(ref)
        self.picks, self.is_night = {}, not self.is_night
        living, wolves = self.living(), self.living("wolf")
        if not wolves:
            self.declare_winner(living[0], reason="the wolves are gone")
        elif 2 * len(wolves) >= len(living):
            self.declare_winner(wolves[0], reason="the wolves have the village")

    def end_night(self, ref):
        for seat, pick in self.picks.items():
            self.visited[seat].append(pick)
        self.kill(ref.choice([self.picks[wolf] for wolf in self.living("wolf")]), "eaten", ref)

    def end_day(self, ref):
        self.votes = self.picks
        (accused, most), (_, next_most), *_ = Counter(self.votes.values()).most_common()
        if most > next_most:
            self.kill(accused, "banished", ref)
        else:
            ref.announce("The vote is tied.")

    def kill(self, seat, fate, ref):
        self.eliminate(seat)
        ref.announce({"seat": seat, "text": f"is {fate}, and was a {self.roles[seat]}"})

    # A forfeit would lose the match for the whole team.
    def leave(self, seat, ref):
        """A bot plays on."""

    def time_out(self, seat, ref):
        self.play(seat, ref.choice(self.moves(seat)), ref)

    def may_know(self, seat):
        """Each player's role, or None where this seat has not learnt it."""
        mine = None if seat is None else self.roles[seat]
        known = [seat, *self.out, *(self.visited[seat] if mine == "seer" else [])]
        return [
            role if self.outcome or s in known or role == mine == "wolf" else None
            for s, role in enumerate(self.roles)
        ]

    def view(self, seat):
        return View(self.is_night, self.may_know(seat), self.picks.get(seat), self.votes)

    @staticmethod
    def draw_board(view, seat, moves):
        def house(s, role):
            vote = s in view.votes and note("voted for", player(view.votes[s]))
            return panel(text(role or "?"), vote, seat=s, move=s, lit=s == view.my_pick)

        mine = None if seat is None else view.roles[seat]
        return column(
            heading("Night" if view.is_night else "Day"),
            moves and text(AT_NIGHT[mine] if view.is_night else "Whom will you banish?"),
            row(house(s, role) for s, role in enumerate(view.roles)),
        )
