"""Tables with chosen stacks and cards."""

from turnhall import Match
from turnhall.games.holdem import Holdem
from turnhall.games.holdem.cards import DECK
from turnhall.games.holdem.seating import clockwise, next_positions


def dealt(*stacks, holes=(), board="", seats=None, game=Holdem, **options):
    """A match whose first hand has just been dealt. Seat 0 has the button; blinds are 10 and 20.

    `holes` go by seat, as in "AS KS". Only the first hand is stacked.
    """

    class Stacked(game):
        def join(self, seat, ref):
            super().join(seat, ref)
            if not self.hands_dealt:
                self.players[seat].chips = self.players[seat].bought = stacks[seat]

        def shuffled(self, ref):
            if self.hands_dealt > 1 or not holes:
                return super().shuffled(ref)
            order = clockwise(self.ready, next_positions(self.ready, None).button)
            top = " ".join([*(holes[seat] for seat in order), board]).split()
            return [card for card in DECK if card not in top] + top[::-1]

    match = Match(Stacked, options, seats or len(stacks), seed=1, players=len(stacks))
    pause(match)
    return match


def pause(match):
    """Wait for the next timer."""
    match.wait(match.timers[0].left)


def turn(match):
    return match.view(None).turn


def play(match, *moves):
    """Make each move for whoever is to act, and return all that a spectator was told."""
    told = []
    for move in moves:
        match.play(turn(match).seat, move)
        told += lines(match)
    return told


def lines(match, seat=None):
    events = match.events(seat)
    return [e if isinstance(e, str) else f"{e['seat']} {e['text']}" for e in events]


def check_down(match):
    """Check or call to the end of the hand, and return what was told of its last entry."""
    while not match.state.hand.is_over:
        if now := turn(match):
            play(match, "call" if now.to_call else "check")
        else:
            pause(match)
    return lines(match)


def next_hand(match):
    """Give up the hand as soon as can be, and wait for the next."""
    while now := turn(match):
        play(match, "fold" if now.to_call else "check")
    pause(match)


def each(match, field):
    return [chair and getattr(chair, field) for chair in match.view(None).chairs]
