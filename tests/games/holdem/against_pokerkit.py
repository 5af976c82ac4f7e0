"""Play random deals both here and in PokerKit, and compare the turns, limits, pots and payouts.

python -m tests.games.holdem.against_pokerkit 10000
"""

import sys
from collections import Counter
from itertools import takewhile
from random import Random

from pokerkit import Automation, BoardDealing, HoleDealing, NoLimitTexasHoldem

from tests.games.holdem.tables import pause
from turnhall import Match
from turnhall.games.holdem import Holdem
from turnhall.games.holdem.pots import pots

BIG_BLIND = 6
DEALS = BoardDealing, HoleDealing
BY_HAND = Automation.HOLE_DEALING, Automation.BOARD_DEALING, Automation.CARD_BURNING
AUTOMATIC = tuple(
    step for step in Automation if step not in (*BY_HAND, Automation.HOLE_CARDS_SHOWING_OR_MUCKING)
)


class Uneven(Holdem):
    def join(self, seat, ref):
        super().join(seat, ref)
        # PokerKit lowers the price to that of a short big blind, and the rule book does not.
        least = BIG_BLIND if seat == min(2, self.seats - 1) else 1
        chips = least + ref.below(ref.choice([25, 100, 600]))
        self.players[seat].chips = self.players[seat].bought = chips


def spelt(cards):
    return "".join(rank + suit.lower() for rank, suit in cards)


def compare(seed):
    """Play one deal in both, and return the names of the things that it had."""
    random, had = Random(seed), set()
    match = Match(Uneven, {"big_blind": BIG_BLIND, "hands": 1}, random.randint(2, 9), seed)
    pause(match)
    game = match.state
    # PokerKit counts from the left of the button.
    seats = [*range(1, match.seats), 0]
    stacks = [game.players[seat].bought for seat in seats]
    blinds = BIG_BLIND // 2, BIG_BLIND
    theirs = NoLimitTexasHoldem.create_state(
        AUTOMATIC, True, 0, blinds, BIG_BLIND, stacks, len(seats)
    )
    for seat in seats:
        theirs.deal_hole(spelt(game.hand.holes[seat]))
    # Cards are dealt from the end of our deck.
    board = game.hand.board + game.hand.deck[::-1]

    their_pots = []
    while theirs.status:
        if theirs.actor_index is not None:
            act(match, theirs, seats, random, had)
        elif theirs.showdown_index is not None:
            their_pots = [(p.amount, {seats[i] for i in p.player_indices}) for p in theirs.pots]
            theirs.show_or_muck_hole_cards(True)
        else:
            count = len(theirs.board_cards)
            theirs.burn_card("??")
            theirs.deal_board(spelt(board[count : max(3, count + 1)]))
    assert match.state.turn is None
    match.wait(20)

    hand = match.state.hand
    ours, odd_chips = pots(hand.betting), 0
    if their_pots:
        assert [(pot.chips, set(pot.seats)) for pot in ours] == their_pots
        had |= {"a showdown", "side pots"} if len(ours) > 1 else {"a showdown"}
        for pot in ours:
            values = [hand.value(seat) for seat in pot.seats]
            if (winners := values.count(max(values))) > 1:
                had.add("a split pot")
                odd_chips += pot.chips % winners
    # One odd chip goes to the same player in both. Of several, PokerKit gives one player all.
    gaps = [
        abs(match.outcome.scores[s] - won) for s, won in zip(seats, theirs.payoffs, strict=True)
    ]
    assert max(gaps) <= (odd_chips if odd_chips > 1 else 0)
    had.add("payouts that differ only by odd chips" if any(gaps) else "the same payouts")
    return had | ({"odd chips"} if odd_chips else set())


def act(match, theirs, seats, random, had):
    """Make one random move in both."""
    seat, game = seats[theirs.actor_index], match.state
    if game.turn != seat:
        # PokerKit may ask the only player with chips to check.
        assert (game.turn, theirs.checking_or_calling_amount) == (None, 0)
        theirs.check_or_call()
        return
    betting = game.hand.betting
    owed, totals = betting.to_call(seat), betting.raises(seat)
    assert owed == theirs.checking_or_calling_amount
    least = theirs.min_completion_betting_or_raising_to_amount
    if bool(totals) != (least is not None):
        assert bool(totals) == is_reopened(theirs)
        assert not betting.stakes[betting.last_raiser].chips
        had.add(f"a raise that PokerKit {'forbids' if totals else 'allows'} against the TDA's rule")
        totals = None
    elif totals:
        assert (totals[0], totals[-1]) == (
            least,
            theirs.max_completion_betting_or_raising_to_amount,
        )
    chance = random.random()
    if totals and chance < 0.3:
        total = random.choice(random.choice([totals[:1], totals[:15], totals[:15], totals]))
        theirs.complete_bet_or_raise_to(total)
        match.play(seat, total)
    elif owed and chance > 0.75:
        theirs.fold()
        match.play(seat, "fold")
    else:
        theirs.check_or_call()
        match.play(seat, "call" if owed else "check")


def is_reopened(theirs):
    """The TDA's rule 47-A, on PokerKit's figures: whoever has acted must face a full raise.

    PokerKit itself takes a round's first all-in for a full bet, however short it is, and it keeps
    one count of short all-ins for all players.
    """
    actor = theirs.actor_index
    this_round = takewhile(lambda step: not isinstance(step, DEALS), reversed(theirs.operations))
    has_acted = any(getattr(step, "player_index", None) == actor for step in this_round)
    full_raise = max(BIG_BLIND, theirs.completion_betting_or_raising_amount)
    return not has_acted or max(theirs.bets) - theirs.bets[actor] >= full_raise


def compare_many(count):
    counts = Counter()
    for seed in range(count):
        try:
            counts.update(compare(seed))
        except Exception as error:
            error.add_note(f"In the deal with seed {seed}.")
            raise
    return counts


if __name__ == "__main__":
    for thing, deals in compare_many(int(sys.argv[1])).most_common():
        print(f"{deals:6,} deals had {thing}")
