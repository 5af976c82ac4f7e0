from typing import Annotated, Literal

from msgspec import Meta, Struct

from turnhall import Game, NoDraws, Private, Referee, Seat, clocks
from turnhall.games.village import board
from turnhall.games.village.view import (
    Accusation,
    Accuse,
    Death,
    Fate,
    Move,
    Phase,
    Role,
    View,
    Visit,
    Vote,
    clear_leader,
    died,
    leaders,
)
from turnhall.language import tr

# Each of these numbers of players brings one more wolf.
WOLF_AT = 5, 8, 12, 17
HEALER_AT = 8
# Seconds to read your role, to hear what has happened, and to change your vote.
WELCOME, NEWS, LAST_CALL = 10, 7, 20


class Options(Struct, frozen=True):
    night_seconds: Annotated[
        int,
        Meta(ge=5, le=300, title="Night seconds", description="To think, or to plot."),
    ] = 15
    midnight_seconds: Annotated[
        int,
        Meta(ge=10, le=120, title="Midnight seconds", description="To tap a house."),
    ] = 15
    day_seconds: Annotated[
        int,
        Meta(ge=15, le=1800, title="Day seconds", description="Or until everyone is ready."),
    ] = 180
    wolves_chat: Annotated[
        bool,
        Meta(title="Wolves' chat", description="In one room, a wolf who types may be seen."),
    ] = True


@clocks(None)
class Village(Game[Move], NoDraws):
    """Find the werewolves before they eat the village.

    Everyone has a secret role. The wolves know each other, and win once they are half of the
    living. Everyone else wins once the wolves are gone. The dead show their roles, and win with
    their side.

    By night nobody speaks, except the wolves in their own chat. At midnight everyone visits one
    house. The wolves eat the player whom most of them visit, unless the healer is there too. The
    seer learns their host's role at dawn. A villager visits a suspect: the village then gossips
    about whoever had the most visitors.

    By day, talk and vote. Votes are open, and you can change yours. Anyone may claim to be the
    seer, and accuse a player. After a last call, whoever has the most votes is banished, if that is
    at least two and there is no tie.
    """

    seat_counts = range(5, 21)

    options: Options = Options()
    phase: Phase = "night"
    round: int = 0
    roles: Private[list[Role]] = []
    # Each seat's newest visit, and those of the nights that are over.
    visits: Private[dict[Seat, Seat]] = {}
    past_visits: Private[list[list[Seat]]] = []
    gossip: Seat | None = None
    votes: dict[Seat, Seat] = {}
    past_votes: list[dict[Seat, Seat]] = []
    accusations: list[Accusation] = []
    deaths: list[Death] = []
    # Who has nothing more to do in this phase.
    done: list[Seat] = []
    # By seat, the last round in which its player did anything.
    last_awake: list[int] = []

    def setup(self, ref: Referee) -> None:
        self.roles = [role for role, count in self.cast().items() for _ in range(count)]
        ref.shuffle(self.roles)
        self.past_visits = [[] for _ in self.roles]
        self.last_awake = [0] * self.seats
        self.begin_night(ref)

    def cast(self) -> dict[Role, int]:
        wolves = sum(self.seats >= players for players in WOLF_AT)
        healers = int(self.seats >= HEALER_AT)
        villagers = self.seats - wolves - 1 - healers
        return {"wolf": wolves, "seer": 1, "healer": healers, "villager": villagers}

    def teams(self) -> list[int]:
        return [int(role == "wolf") for role in self.roles]

    def living(self, role: Role | None = None) -> list[Seat]:
        seats = range(self.seats)
        return [s for s in seats if s not in self.out and role in (None, self.roles[s])]

    # What players do. Everyone can see who is active, so none of it depends on a role.

    def active(self) -> list[Seat]:
        is_pause = self.phase in ("night", "dawn", "dusk")
        return [] if is_pause else [seat for seat in self.living() if seat not in self.done]

    def moves(self, seat: Seat) -> list[Move]:
        others = [other for other in self.living() if other != seat]
        if self.phase == "midnight":
            return [Visit(other) for other in others]
        moves: list[Move] = ["ready"]
        moves += ["abstain" if self.votes.get(seat) == other else Vote(other) for other in others]
        has_accused = any((a.round, a.seat) == (self.round, seat) for a in self.accusations)
        if self.phase == "day" and not has_accused:
            moves += [Accuse(other) for other in others]
        return moves

    def play(self, seat: Seat, move: Move, ref: Referee) -> None:
        self.last_awake[seat] = self.round
        match move:
            case Visit(target):
                self.visits[seat] = target
                self.done.append(seat)
            case Vote(target):
                self.votes[seat] = target
                ref.announce({"seat": seat, "text": "votes against", "player": target})
            case Accuse(target):
                self.votes[seat] = target
                self.accusations.append(Accusation(self.round, seat, target))
                ref.announce({"seat": seat, "text": "as the seer accuses", "player": target})
            case "abstain":
                del self.votes[seat]
                ref.announce({"seat": seat, "text": "takes back their vote"})
            case "ready":
                self.stop_waiting_for(seat, ref)

    def stop_waiting_for(self, seat: Seat, ref: Referee) -> None:
        """The day can end early. The night cannot, so its length tells nothing."""
        self.done.append(seat)
        if self.phase != "midnight" and set(self.active()) <= set(self.dozing()):
            self.end_phase(ref)

    def dozing(self) -> list[Seat]:
        """Those who have slept through a whole round. Nobody waits for them until they wake."""
        return [seat for seat in self.living() if self.last_awake[seat] < self.round - 1]

    # A forfeit would lose the match for a whole side.

    def leave(self, seat: Seat, ref: Referee) -> None:
        """A bot plays on."""

    def time_out(self, seat: Seat, ref: Referee) -> None:
        if seat in self.active():
            self.stop_waiting_for(seat, ref)

    # The round.

    def begin(self, phase: Phase, seconds: int, label: str, ref: Referee) -> None:
        self.phase, self.done = phase, []
        ref.after(seconds, self.end_phase, label=label)
        self.arrange_talk(ref)

    def end_phase(self, ref: Referee) -> None:
        match self.phase:
            case "night":
                self.visits = {}
                self.begin("midnight", self.options.midnight_seconds, tr("Dawn in"), ref)
            case "midnight":
                self.end_night(ref)
                self.begin("dawn", NEWS, tr("Day in"), ref)
            case "dawn":
                self.begin("day", self.options.day_seconds, tr("Last call in"), ref)
            case "day":
                self.begin("last call", LAST_CALL, tr("Verdict in"), ref)
            case "last call":
                self.end_day(ref)
                self.begin("dusk", NEWS, tr("Night in"), ref)
            case "dusk":
                self.begin_night(ref)

    def begin_night(self, ref: Referee) -> None:
        self.round, self.votes = self.round + 1, {}
        ref.announce(f"Night {self.round} falls.")
        seconds = self.options.night_seconds + (WELCOME if self.round == 1 else 0)
        self.begin("night", seconds, tr("Midnight in"), ref)

    def end_night(self, ref: Referee) -> None:
        chosen = list(self.visits.values())
        for seat in self.living():
            # Sleepers walk, or a quiet night would show that a sleeper is a wolf.
            if seat not in self.visits:
                self.visits[seat] = ref.choice([s for s in self.living() if s != seat])
            self.past_visits[seat].append(self.visits[seat])
        wolves = self.living("wolf")
        hunted = [self.visits[wolf] for wolf in wolves if self.visits[wolf] not in wolves]
        prey = ref.choice(leaders(hunted) or [s for s in self.living() if s not in wolves])
        if any(self.visits[healer] == prey for healer in self.living("healer")):
            ref.announce("The healer has saved a life.")
        else:
            self.kill(prey, "eaten", ref)
        self.gossip = clear_leader(host for host in chosen if host not in self.out)

    def end_day(self, ref: Referee) -> None:
        self.past_votes.append(dict(self.votes))
        if (condemned := clear_leader(self.votes.values())) is None:
            ref.announce("Nobody is banished.")
        else:
            self.kill(condemned, "banished", ref)

    def kill(self, seat: Seat, fate: Fate, ref: Referee) -> None:
        self.eliminate(seat)
        self.deaths.append(Death(self.round, seat, fate))
        ref.announce({"seat": seat, "text": died(fate, self.roles[seat])})
        living, wolves = self.living(), self.living("wolf")
        if not wolves:
            self.declare_winner(living[0], reason="the wolves are gone")
        elif 2 * len(wolves) >= len(living):
            self.declare_winner(wolves[0], reason="the wolves have the village")

    def arrange_talk(self, ref: Referee) -> None:
        is_dark = self.phase in ("night", "midnight")
        ref.channel("table", hear=range(self.seats), speak=[] if is_dark else self.living())
        ref.channel("dead", hear=self.out)
        if self.options.wolves_chat:
            # They are silent at midnight, or they would be seen to visit later than the rest.
            wolves = self.living("wolf")
            ref.channel("wolves", hear=wolves, speak=wolves if self.phase == "night" else [])

    # What players know.

    def may_know(self, seat: Seat | None) -> list[Role | None]:
        """Each player's role, or None where this seat has not learnt it."""
        if self.outcome:
            return [*self.roles]
        known = {*self.out}
        if seat is not None:
            known.add(seat)
            if self.roles[seat] == "wolf":
                known.update(self.living("wolf"))
            elif self.roles[seat] == "seer":
                known.update(self.past_visits[seat])
        return [role if other in known else None for other, role in enumerate(self.roles)]

    def winners(self) -> Literal["village", "wolves"] | None:
        if not (self.outcome and self.outcome.places):
            return None
        return "wolves" if self.outcome.places[self.roles.index("wolf")] == 1 else "village"

    def view(self, seat: Seat | None) -> View:
        return View(
            roles=self.may_know(seat),
            visit=None if seat is None else self.visits.get(seat),
            phase=self.phase,
            round=self.round,
            cast=self.cast(),
            living=self.living(),
            done=self.done,
            dozing=self.dozing(),
            deaths=self.deaths,
            gossip=self.gossip,
            votes=self.votes,
            past_votes=self.past_votes,
            accusations=self.accusations,
            winners=self.winners(),
            wolves_chat=self.options.wolves_chat,
        )

    draw_board = staticmethod(board.draw)
