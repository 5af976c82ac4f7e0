"""The table as one viewer sees it, with their own chair at the bottom.

A card slides from the deck because a picture with its key lay there first. Keys say only where a
card belongs, never which card it is.
"""

from collections.abc import Collection
from functools import reduce
from typing import Any

from turnhall import Seat
from turnhall.board import (
    Piece,
    action_bar,
    button,
    card,
    column,
    faded,
    hand,
    heading,
    note,
    number_box,
    panel,
    picture,
    ring,
    row,
    score_sheet,
    spots,
    text,
    token,
)
from turnhall.games.holdem import ranking
from turnhall.games.holdem.cards import Card, face
from turnhall.games.holdem.view import Chair, Turn, View
from turnhall.language import tr, trn

STATUSES = {
    "waiting": tr("Next hand"),
    "folded": tr("Folded"),
    "mucked": tr("Mucked"),
    "sitting_out": tr("Sitting out"),
}
# Alone, and beside a bet.
ACTIONS = {
    "blind": (tr("Blind"), tr("Blind {chips:,}")),
    "check": (tr("Check"), tr("Check {chips:,}")),
    "call": (tr("Call"), tr("Call {chips:,}")),
    "bet": (tr("Bet"), tr("Bet {chips:,}")),
    "raise": (tr("Raise"), tr("Raise {chips:,}")),
    "all in": (tr("All in"), tr("All in {chips:,}")),
}
RANKING = tr(
    "From best to worst: straight flush, four of a kind, full house, flush, straight, "
    "three of a kind, two pair, pair, high card."
)
DEALER = tr("The dealer acts last after the flop.")
BACK, CHIP, POT = "assets/back.svg", "assets/chip.svg", "assets/pot.svg"


def draw(view: View, seat: Seat | None, moves: list[Any]) -> Piece:
    if view.is_final:
        title = trn("After {count} hand", "After {count} hands", view.hand)
        return column(heading(title), _scores(view))
    best = _winning_hand(view)
    chairs = [_chair(view, other, other == seat, best, moves) for other in range(len(view.chairs))]
    mine = None if seat is None else view.chairs[seat]
    bar = action_bar(_controls(view, mine, moves)) if mine else None
    return column(ring(chairs, middle=_middle(view, best)), bar)


def _scores(view: View) -> Piece:
    chips = [chair.chips if chair else None for chair in view.chairs]
    bought = [chair.winnings - chair.chips if chair else None for chair in view.chairs]
    return score_sheet({tr("Chips"): chips, tr("Bought"): bought})


def _winning_hand(view: View) -> Collection[Card]:
    """The five cards that won at a showdown. The view has no others of another player."""
    shown = [_face_up(chair) for chair in view.chairs if chair and chair.won]
    has_rival = sum(bool(c and c.status in ("playing", "mucked")) for c in view.chairs) > 1
    hands = [ranking.best_five(view.board + cards) for cards in shown if cards and has_rival]
    return max(hands, key=ranking.value, default=())


def _face_up(chair: Chair) -> list[Card]:
    return [held for held in chair.cards if held]


def _card(held: Card | None, best: Collection[Card] = (), key: str | None = None) -> Piece:
    return card(face(held), held[1], lit=held in best, key=key) if held else card(None, key=key)


def _card_key(number: int, owner: Seat | None, index: int) -> str:
    """The key of a place in the hand of that number: on the board, or in front of a seat."""
    return f"{number % 2}{'board' if owner is None else owner}{index}"


def _bet_key(cards_on_board: int, seat: Seat) -> str:
    return f"bet{cards_on_board}{seat}"


def _heap(source: str, top: str, keys: list[str], share: float, size: float = 1) -> Piece:
    """A picture with a small one on it for each key, from which or to which a piece can slide."""
    placed = [(0.5, 0.5, picture(top, label="", key=key)) for key in keys]
    return spots(source, placed, spot_size=share, size=size, label="")


def _deck(view: View) -> Piece:
    """It holds the cards that are still to come, and those that have been folded."""
    seated = [(seat, chair) for seat, chair in enumerate(view.chairs) if chair]
    holes = [(view.hand, seat) for seat, chair in seated if not chair.cards]
    if view.is_over or view.button is None:
        holes += [(view.hand + 1, seat) for seat, _ in seated]
    keys = [_card_key(number, seat, index) for number, seat in holes for index in (0, 1)]
    keys += [_card_key(view.hand, None, index) for index in range(len(view.board), 5)]
    return _heap(BACK, BACK, keys, 1)


def _pot(view: View) -> Piece | None:
    """It gathers the bets of the last round. Once it is won, it lies with its winner."""
    if view.is_over:
        return None
    before = {3: 0, 4: 3, 5: 4}.get(len(view.board))
    seats = [seat for seat, chair in enumerate(view.chairs) if chair and chair.status == "playing"]
    keys = [] if before is None else [_bet_key(before, seat) for seat in seats]
    return _heap(POT, CHIP, [*keys, f"pot{view.hand}"], 0.5, size=0.75)


def _middle(view: View, best: Collection[Card]) -> Piece:
    options = view.options
    if view.button is None:
        is_dealing = sum(bool(chair and chair.status == "waiting") for chair in view.chairs) > 1
        return text(_deck(view), tr("Shuffling…" if is_dealing else "Waiting for another player"))
    count = tr(
        "Hand {number} of {total}" if options.hands else "Hand {number}",
        number=view.hand,
        total=options.hands,
    )
    shared = [_card(held, best, _card_key(view.hand, None, n)) for n, held in enumerate(view.board)]
    return column(
        heading(_pot(view), tr("Pot {chips:,}", chips=view.pot)),
        len(view.pots) > 1 and note(_side_pots(view.pots)),
        hand(shared),
        text(_deck(view), _name(best)) if best else note(_deck(view), count),
    )


def _name(cards: Collection[Card]) -> str:
    return ranking.name(ranking.value(list(cards))).capitalize()


def _side_pots(pots: list[int]) -> str:
    sides = reduce(lambda a, b: tr("{one} + {other}", one=a, other=b), map("{:,}".format, pots[1:]))
    return tr("Main {chips:,} · Side {sides}", chips=pots[0], sides=sides)


def _chair(
    view: View, seat: Seat, is_mine: bool, best: Collection[Card], moves: list[Any]
) -> Piece:
    chair = view.chairs[seat]
    if chair is None:
        return faded(panel(note(tr("Free seat"))))
    cards = [_card(held, best, _card_key(view.hand, seat, n)) for n, held in enumerate(chair.cards)]
    can_top_up = is_mine and "rebuy" in moves and chair.chips > 0
    chips = column(text(f"{chair.chips:,}"), can_top_up and button(tr("Rebuy"), move="rebuy"))
    dealer = seat == view.button and token(
        text=tr("D"), colour="yellow", label=tr("Dealer"), tip=DEALER
    )
    line = text if chair.status == "playing" and (chair.won or chair.bet) else note
    drawn = panel(
        row(hand(cards) if cards else None, chips),
        line(_stake(view, seat, chair), _doing(view, chair, is_mine)),
        dealer,
        seat=seat,
        lit=chair.won > 0,
        tip=_record(chair),
        closer=_closer_look(view, chair),
    )
    is_in = chair.status == "playing" and (chair.won or not view.is_over)
    return drawn if is_in or (chair.status == "waiting" and view.button is None) else faded(drawn)


def _stake(view: View, seat: Seat, chair: Chair) -> Piece | None:
    """The chips in front of a player: their bet, or what they have won."""
    if chair.won:
        is_first = not any(other and other.won for other in view.chairs[:seat])
        return picture(POT, label="", size=0.6, key=f"pot{view.hand}" if is_first else None)
    if chair.bet and chair.status == "playing" and not view.is_over:
        return picture(CHIP, label="", size=0.6, key=_bet_key(len(view.board), seat))
    return None


def _record(chair: Chair) -> str:
    """How a player has done, and played, since they sat down."""
    habits = [_habit(name, count) for name, count in chair.habits.items()]
    return reduce(lambda a, b: tr("{one} · {other}", one=a, other=b), habits, _trend(chair))


def _habit(move: str, count: int) -> str:
    return {
        "fold": trn("{count} fold", "{count} folds", count),
        "check": trn("{count} check", "{count} checks", count),
        "call": trn("{count} call", "{count} calls", count),
        "raise": trn("{count} raise", "{count} raises", count),
    }[move]


def _trend(chair: Chair) -> str:
    if not chair.winnings:
        return tr("Even")
    return tr("Up {chips:,}" if chair.winnings > 0 else "Down {chips:,}", chips=abs(chair.winnings))


def _closer_look(view: View, chair: Chair) -> list[Piece | None]:
    """The cards that the viewer can see, with the board and what they make together."""
    if not (held := _face_up(chair)):
        return []
    shared = hand(map(_card, view.board)) if view.board else None
    made = heading(_name(view.board + held)) if view.board else None
    return [hand(map(_card, held)), shared, made, note(RANKING)]


def _doing(view: View, chair: Chair, is_mine: bool) -> str:
    if view.is_over and chair.status == "folded":
        return _trend(chair)
    if chair.status != "playing":
        return STATUSES[chair.status]
    if view.is_over:
        return tr("Wins {chips:,}" if chair.won else "Loses", chips=chair.won)
    if action := (chair.action if chair.chips else "all in"):
        # A phone has no room for a word beside a chip and a long number.
        if chair.bet >= 1000 and chair.chips:
            return f"{chair.bet:,}"
        return ACTIONS[action][chair.bet > 0].format(chips=chair.bet)
    if is_mine and view.board:
        return ranking.KINDS[ranking.value(view.board + _face_up(chair)).kind]
    return ""


def _controls(view: View, mine: Chair, moves: list[Any]) -> Piece | None:
    if moves == ["sit_in"]:
        return button(tr("Deal me in"), move="sit_in", colour="green")
    if moves == ["rebuy"]:
        return button(
            trn("Rebuy {count} chip", "Rebuy {count} chips", view.options.stack),
            move="rebuy",
            colour="green",
        )
    if not (view.turn and mine.status == "playing" and mine.chips):
        return None
    # Out of turn they are greyed, so that they are already in their places when the turn comes.
    turn = view.turn if moves else Turn(view.turn.seat, to_call=0, limits=None)
    if turn.to_call:
        call = button(tr("Call {chips:,}", chips=turn.to_call), move="call")
        buttons = button(tr("Fold"), move="fold"), call
    else:
        buttons = button(tr("Fold")), button(tr("Check"), move="check")
    price, pot = mine.bet + turn.to_call, view.pot + turn.to_call
    least, most = turn.limits or (1, 0)
    return number_box(
        tr("Raise to" if price else "Bet"),
        range(least, most + 1),
        shortcuts={tr("½ pot"): price + pot // 2, tr("Pot"): price + pot, tr("All in"): most},
        beside=buttons,
    )
