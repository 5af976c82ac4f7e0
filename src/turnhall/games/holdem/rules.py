"""The table: people come and go, and one hand follows another."""

from typing import Literal, TypeAlias

from turnhall import DropIn, Game, IllegalMove, NoDraws, Referee, Seat, clocks
from turnhall.games.holdem import board
from turnhall.games.holdem.betting import Betting, Stake
from turnhall.games.holdem.cards import DECK, Card
from turnhall.games.holdem.hand import Hand, Play, say
from turnhall.games.holdem.options import Options
from turnhall.games.holdem.seating import Player, Positions, next_positions, passed_by_blinds
from turnhall.games.holdem.view import View, view_of
from turnhall.language import tr, trn

Move: TypeAlias = Literal["fold", "check", "call", "rebuy", "sit_in"] | int

TIMEOUTS_TO_SIT_OUT = 2
# In seconds.
BEFORE_A_DEAL = 2
BETWEEN_ALL_IN_CARDS = 2
AT_THE_SHOWDOWN = 6
FOR_THE_ABSENT_TO_ACT = 5
LONGEST_SIT_OUT = 600


@clocks(None)
class Holdem(Game[Move], DropIn, NoDraws):
    """No-limit Texas Hold'em, for play chips.

    You get two cards of your own, and five more are dealt face up for everyone: three, then one,
    then one. There is a round of betting before each deal and after the last. On your turn, fold,
    match the bet, or raise it by any amount up to all your chips. The best five cards win the pot,
    unless everyone else folds first.

    From best to worst, the hands are: straight flush, four of a kind, full house, flush, straight,
    three of a kind, two pair, pair and high card.

    Sit down or leave whenever you like, and rebuy when you run low. If your time runs out, you
    check or fold. After the last hand, whoever has won the most chips wins.
    """

    title = "Hold'em"
    seat_counts = (6, 2, 3, 4, 5, 7, 8, 9)
    lists_all_moves = False
    # The seed would give away every card that was folded or mucked.
    open_record = False

    options: Options = Options()
    players: list[Player | None] = []
    # It stays on the table through the pause that follows it.
    hand: Hand | None = None
    hands_dealt: int = 0
    last_positions: Positions | None = None

    draw_board = staticmethod(board.draw)

    def setup(self, ref: Referee) -> None:
        self.players = [None] * self.seats

    @property
    def seated(self) -> dict[Seat, Player]:
        return {seat: player for seat, player in enumerate(self.players) if player}

    @property
    def ready(self) -> list[Seat]:
        return [seat for seat, player in self.seated.items() if not player.is_sitting_out]

    @property
    def sitting_out(self) -> list[Seat]:
        return [seat for seat, player in self.seated.items() if player.is_sitting_out]

    @property
    def turn(self) -> Seat | None:
        return self.hand.betting.turn if self.hand else None

    # Coming and going.

    def join(self, seat: Seat, ref: Referee) -> None:
        self.players[seat] = Player(chips=self.options.stack, bought=self.options.stack)
        say(ref, seat, tr("sits down"))
        self.start_if_ready(ref)

    def leave(self, seat: Seat, ref: Referee) -> None:
        self.players[seat] = None
        ref.cancel(self.lose_chair, seat)
        say(ref, seat, tr("leaves"))
        hand, turn = self.hand, self.turn
        if hand and seat in hand.holes:
            hand.remove(seat)
            if not hand.is_over and (self.turn != turn or len(hand.betting.live) == 1):
                ref.cancel(self.deal_street)
                self.carry_on(hand, ref)

    def sit_out(self, seat: Seat, ref: Referee) -> None:
        self.seated[seat].is_sitting_out = True
        say(ref, seat, tr("sits out" if self.seated[seat].chips else "is out of chips"))
        ref.excuse(seat)
        ref.after(LONGEST_SIT_OUT, self.lose_chair, seat)

    def sit_in(self, seat: Seat, ref: Referee) -> None:
        self.seated[seat].is_sitting_out = False
        ref.cancel(self.lose_chair, seat)
        self.start_if_ready(ref)

    def lose_chair(self, seat: Seat, ref: Referee) -> None:
        ref.forfeit(seat)

    def rebuy(self, seat: Seat, ref: Referee) -> None:
        if chips := self.seated[seat].buy_up_to(self.options.stack):
            say(ref, seat, trn("buys {count} chip", "buys {count} chips", chips))

    # A player's choices.

    def active(self) -> list[Seat]:
        return self.sitting_out if self.turn is None else [self.turn, *self.sitting_out]

    def moves(self, seat: Seat) -> list[Move]:
        """Every move, but of the bets only the least, the pot and all in."""
        player = self.seated[seat]
        if not (self.hand and seat == self.turn):
            return ["sit_in" if player.chips else "rebuy"]
        betting = self.hand.betting
        owed, totals = betting.to_call(seat), betting.raises(seat)
        moves: list[Move] = ["fold", "call"] if owed else ["check"]
        if totals:
            sizes = {totals[0], betting.price + betting.pot + owed, totals[-1]}
            moves += sorted(size for size in sizes if size in totals)
        if player.chips < self.options.stack and not player.wants_rebuy:
            moves.append("rebuy")
        return moves

    def check(self, seat: Seat, move: Move) -> None:
        if not (self.hand and seat == self.turn and isinstance(move, int)):
            if move not in (moves := self.moves(seat)):
                raise IllegalMove(_refusal(moves[0]))
        elif not (totals := self.hand.betting.raises(seat)):
            raise IllegalMove("You cannot raise now.")
        elif move not in totals:
            raise IllegalMove(f"Bet a total from {totals[0]:,} to {totals[-1]:,}.")

    def play(self, seat: Seat, move: Move, ref: Referee) -> None:
        player = self.seated[seat]
        player.timeouts_in_a_row = 0
        if move == "sit_in":
            say(ref, seat, tr("is back"))
            self.sit_in(seat, ref)
        elif move == "rebuy" and player.is_sitting_out:
            self.rebuy(seat, ref)
            self.sit_in(seat, ref)
        elif move == "rebuy":
            # Only the chips that began a hand can be played in it. It is still their turn.
            player.wants_rebuy = True
            say(ref, seat, tr("will rebuy after this hand"))
            ref.keep_deadline()
        else:
            habit = "raise" if isinstance(move, int) else move
            player.habits[habit] = player.habits.get(habit, 0) + 1
            self.act(seat, move, ref)

    def time_out(self, seat: Seat, ref: Referee) -> None:
        if self.hand and seat == self.turn:
            self.seated[seat].timeouts_in_a_row += 1
            say(ref, seat, tr("runs out of time"))
            self.act(seat, "fold" if self.hand.betting.to_call(seat) else "check", ref)

    def act(self, seat: Seat, move: Play, ref: Referee) -> None:
        assert self.hand
        self.hand.play(seat, move, ref)
        self.carry_on(self.hand, ref)

    # The course of a hand.

    def start_if_ready(self, ref: Referee) -> None:
        # A third player does not put off a deal that is already coming.
        if self.hand is None and len(self.ready) == 2:
            ref.after(BEFORE_A_DEAL, self.next_hand)

    def next_hand(self, ref: Referee) -> None:
        if 0 < self.options.hands <= self.hands_dealt:
            self.finish()
        elif len(self.ready) < 2:
            self.hand = None
        else:
            self.deal(ref)

    def deal(self, ref: Referee) -> None:
        self.hands_dealt += 1
        ref.announce(tr("Hand {number}", number=self.hands_dealt))
        positions = next_positions(self.ready, self.last_positions)
        stakes = {seat: Stake(self.seated[seat].chips) for seat in self.ready}
        self.hand = Hand(positions, Betting(stakes, self.options.big_blind), self.shuffled(ref))
        self.hand.post_blinds(self.call_in_blinds(positions), ref)
        self.hand.deal_holes(ref)
        self.last_positions = positions
        self.carry_on(self.hand, ref)

    def shuffled(self, ref: Referee) -> list[Card]:
        deck = list(DECK)
        ref.shuffle(deck)
        return deck

    def call_in_blinds(self, positions: Positions) -> list[Seat]:
        """Who must pay to be dealt in: newcomers, and those whom the blinds have passed by."""
        owing = [seat for seat in self.ready if self.seated[seat].owes_blinds]
        for seat in owing:
            self.seated[seat].owes_blinds = False
        if self.last_positions:
            for seat in passed_by_blinds(self.sitting_out, self.last_positions, positions):
                self.seated[seat].owes_blinds = True
        # Nobody pays to join a game that could not have gone on without them.
        return owing if len(self.ready) - len(owing) >= 2 else []

    def carry_on(self, hand: Hand, ref: Referee) -> None:
        """Ask the next player to act or, if the round is over, go on to what follows it."""
        if (seat := hand.betting.turn) is not None:
            is_absent = self.seated[seat].timeouts_in_a_row >= TIMEOUTS_TO_SIT_OUT
            ref.deadline(seat, FOR_THE_ABSENT_TO_ACT if is_absent else self.options.seconds)
            return
        hand.end_round(ref)
        if len(hand.betting.live) == 1 or len(hand.board) == 5:
            self.end_hand(hand, ref)
        elif len(hand.betting.with_chips) < 2:
            hand.turn_all_face_up(ref)
            ref.after(BETWEEN_ALL_IN_CARDS, self.deal_street)
        else:
            self.deal_street(ref)

    def deal_street(self, ref: Referee) -> None:
        assert self.hand
        self.hand.deal_street(ref)
        self.carry_on(self.hand, ref)

    def end_hand(self, hand: Hand, ref: Referee) -> None:
        hand.show_down(ref)
        hand.award_pots(ref)
        for seat, stake in hand.betting.stakes.items():
            player = self.seated[seat]
            player.chips = stake.chips
            if player.wants_rebuy:
                self.rebuy(seat, ref)
            if not player.chips or player.timeouts_in_a_row >= TIMEOUTS_TO_SIT_OUT:
                self.sit_out(seat, ref)
        label = tr("Result" if self.hands_dealt == self.options.hands else "Next hand")
        ref.after(AT_THE_SHOWDOWN if hand.shown else BEFORE_A_DEAL, self.next_hand, label=label)

    def finish(self) -> None:
        """Place the players by their winnings, and the empty chairs behind them all."""
        scores = [player.winnings if player else 0 for player in self.players]
        places = [
            1 + sum(scores[other] > scores[seat] or not player for other in self.seated)
            for seat, player in enumerate(self.players)
        ]
        self.declare_places(places, reason="most chips won", scores=scores)

    # What is shown.

    def view(self, seat: Seat | None) -> View:
        view = view_of(seat, self.options, self.hands_dealt, self.players, self.hand)
        view.is_final = bool(self.outcome and self.outcome.scores)
        return view

    def may_know(self, seat: Seat | None) -> list[list[Card]]:
        return [self.hand.holes[shower] for shower in self.hand.shown] if self.hand else []


def _refusal(first: Move) -> str:
    """Say what a player can do, from the first of their moves."""
    match first:
        case "fold":
            return tr("You cannot do that now. You can fold or call.")
        case "check":
            return tr("You cannot do that now. You can check.")
        case "sit_in":
            return tr("You cannot do that now. You can sit in.")
    return tr("You cannot do that now. You can rebuy.")
