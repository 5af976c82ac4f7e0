from collections.abc import Sequence
from typing import Any, TypeAlias

from msgspec import Struct, field

from turnhall import IllegalMove, Referee, Seat, clocks
from turnhall.games.risk import cards, opening, turn
from turnhall.games.risk.cards import Card
from turnhall.games.risk.events import Overran
from turnhall.games.risk.moves import Move, Trade
from turnhall.games.risk.overdue import safe_move
from turnhall.games.risk.realm import Realm, Turn

Phase: TypeAlias = (
    opening.Claiming
    | opening.Garrisoning
    | turn.Trading
    | turn.Rewarding
    | turn.Reinforcing
    | turn.Deploying
    | turn.Attacking
    | turn.Battling
    | turn.Defending
    | turn.Occupying
    | turn.Fortifying
    | turn.Routing
    | turn.Marching
    | turn.Over
)
OPENING = opening.Claiming, opening.Garrisoning
# Placing armies shows a player nothing new, so it can be undone.
PLACING = opening.Garrisoning, turn.Rewarding, turn.Reinforcing, turn.Deploying, turn.Occupying
# With a timer for each turn, these shorter ones run too.
OPENING_SECONDS = 15
DEFENCE_SECONDS = 10


class View(Struct):
    """What one seat sees. Of other hands it has only the sizes."""

    phase: Phase
    turn: Turn
    round: int
    owners: list[int | None]
    armies: list[int]
    unplaced: list[int]
    incomes: list[int]
    cards: list[int]
    hand: list[Card]
    set_value: int
    out: list[Seat]


@clocks(
    {"initial": 900, "increment": 30},
    {"initial": 600, "increment": 15},
    {"initial": 1800, "increment": 60},
    {"days": 1},
    {"days": 3},
)
class Risk(Realm):
    """Conquer the world with armies, dice and cards.

    Each turn has three parts. First reinforce: you get an army for every three territories that
    you hold, never fewer than three, and a bonus for each whole continent.

    Then attack your neighbours as often as you like. You roll up to three dice against the
    defender's two. The highest of each are compared, then the next highest, and the lower die of
    each pair loses an army. The defender wins ties. Empty a territory and you move in.

    Last, you may fortify: one move of armies between territories of your own.

    A turn with a conquest earns a card. Trade three of a kind, or one of each, for more armies.
    Each set is worth more than the last, and with five cards you must trade. Knock a player out
    and their cards are yours. The last player left wins. In a game of two, a neutral army holds a
    third of the map and only defends.
    """

    title = "Marchlands"
    seat_counts = range(2, 7)

    phase: Phase = field(default_factory=opening.Claiming)

    def setup(self, ref: Referee) -> None:
        self.hands = [[] for _ in range(self.seats)]
        self.deck = cards.new_deck(len(self.world.territories))
        ref.shuffle(self.deck)
        self.phase = opening.begin_match(self, ref)
        self.time_the_turn(ref)

    def active(self) -> list[Seat]:
        return [self.phase.defender if isinstance(self.phase, turn.Defending) else self.turn.seat]

    def moves(self, seat: Seat) -> Sequence[Move]:
        return self.phase.moves(self)

    def check(self, seat: Seat, move: Move) -> None:
        if move not in self.moves(seat):
            raise IllegalMove(self.phase.rule())

    def play(self, seat: Seat, move: Any, ref: Referee) -> None:
        before, whose_turn = self.phase, self.whose_turn()
        self.phase = before.play(self, move, ref)
        if self.whose_turn() != whose_turn:
            self.time_the_turn(ref)
        elif isinstance(before, PLACING) and not isinstance(move, Trade):
            ref.undoable()
        elif self.options.turn_seconds:
            self.time_the_defence(ref)

    def whose_turn(self) -> tuple[Seat, int]:
        """The seat, and the round, which is 0 in the opening."""
        return self.turn.seat, 0 if isinstance(self.phase, OPENING) else self.round

    def time_the_turn(self, ref: Referee) -> None:
        if seconds := self.options.turn_seconds:
            seconds = OPENING_SECONDS if isinstance(self.phase, OPENING) else seconds
            ref.after(seconds, self.finish_turn, label="Turn")

    def time_the_defence(self, ref: Referee) -> None:
        if isinstance(self.phase, turn.Defending):
            ref.after(DEFENCE_SECONDS, self.play_safe, label="Defence")
        else:
            ref.cancel(self.play_safe)

    def finish_turn(self, ref: Referee) -> None:
        ref.announce(Overran(self.turn.seat))
        overdue = self.whose_turn()
        while self.whose_turn() == overdue and not self.outcome:
            self.play_safe(ref)

    def play_safe(self, ref: Referee) -> None:
        self.play(self.active()[0], safe_move(self), ref)

    def view(self, seat: Seat | None) -> View:
        return View(
            phase=self.phase,
            turn=self.turn,
            round=self.round,
            owners=self.owners,
            armies=self.armies,
            unplaced=self.unplaced,
            incomes=self.incomes(),
            cards=[len(hand) for hand in self.hands],
            hand=[] if seat is None else self.hands[seat],
            set_value=self.set_value,
            out=self.out,
        )
