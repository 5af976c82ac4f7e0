"""The phases of a turn: trade, reinforce, attack, occupy, fortify.

Each lists its moves, plays one, and returns the phase that follows.
"""

from __future__ import annotations

from msgspec import Struct

from turnhall import Referee, Seat
from turnhall.games.risk.cards import trades
from turnhall.games.risk.dice import ATTACK_DICE, DEFENCE_DICE, Throw
from turnhall.games.risk.events import Began, Drew, Eliminated, Fought, Moved, Placed, Traded
from turnhall.games.risk.moves import Armies, Attack, Back, Done, Move, Pick, Roll, Trade
from turnhall.games.risk.realm import Realm, Turn
from turnhall.language import tr

FULL_HAND = 5
TERRITORY_BONUS = 2
# Bounds the work and the event of one move, however large the armies grow.
MOST_THROWS = 500


class Phase(Struct, tag=str.lower):
    def rule(self) -> str:
        """What a player is told when a move is refused."""
        return tr("The match is over.")


def begin_turn(game: Realm, seat: Seat, ref: Referee) -> Trading | Reinforcing:
    game.turn = Turn(seat, reserve=game.incomes()[seat])
    ref.announce(Began(seat, game.round, game.turn.reserve))
    return trade_or_reinforce(game)


def trade_or_reinforce(game: Realm) -> Trading | Reinforcing:
    # Any five cards hold a set, so this tells the others nothing about the hand.
    return Trading() if len(game.hand) >= FULL_HAND else Reinforcing()


class Trading(Phase):
    def rule(self) -> str:
        return tr("With five cards or more you must trade a set: three of a kind, or one of each.")

    def moves(self, game: Realm) -> list[Trade]:
        return trades(game.hand)

    def play(self, game: Realm, move: Trade, ref: Referee) -> Rewarding | Trading | Reinforcing:
        turn, value = game.turn, game.set_value
        cards = [game.hand.pop(place) for place in reversed(move.cards)]
        game.discards += cards
        game.sets_traded += 1
        turn.reserve += value
        ref.announce(Traded(turn.seat, cards, value))

        pictured = {card.territory for card in cards}
        held = [] if turn.had_bonus else [t for t in game.lands(turn.seat) if t in pictured]
        if len(held) == 1:
            return Rewarding(held).play(game, Pick(held[0]), ref)
        return Rewarding(held) if held else trade_or_reinforce(game)


class Rewarding(Phase):
    territories: list[int]

    def rule(self) -> str:
        return tr("Put the two extra armies on a territory of yours that the set shows.")

    def moves(self, game: Realm) -> list[Pick]:
        return [Pick(territory) for territory in self.territories]

    def play(self, game: Realm, move: Pick, ref: Referee) -> Trading | Reinforcing:
        game.armies[move.territory] += TERRITORY_BONUS
        game.turn.had_bonus = True
        ref.announce(Placed(game.turn.seat, move.territory, TERRITORY_BONUS))
        return trade_or_reinforce(game)


class Reinforcing(Phase):
    def rule(self) -> str:
        return tr(
            "Pick a territory of yours to reinforce. A set may be traded before any army is placed."
        )

    def moves(self, game: Realm) -> list[Move]:
        sets = trades(game.hand) if game.turn.may_trade else []
        return [*sets, *map(Pick, game.lands(game.turn.seat))]

    def play(
        self, game: Realm, move: Trade | Pick, ref: Referee
    ) -> Rewarding | Trading | Reinforcing | Deploying:
        if isinstance(move, Trade):
            return Trading().play(game, move, ref)
        return Deploying(move.territory)


class Deploying(Phase):
    target: int

    def rule(self) -> str:
        return tr("Say how many of your new armies go there.")

    def moves(self, game: Realm) -> list[Move]:
        return [*range(1, game.turn.reserve + 1), "back"]

    def play(self, game: Realm, move: Armies | Back, ref: Referee) -> Reinforcing | Attacking:
        turn = game.turn
        if move != "back":
            game.armies[self.target] += move
            turn.reserve -= move
            turn.may_trade = False
            ref.announce(Placed(turn.seat, self.target, move))
        return Reinforcing() if turn.reserve else Attacking()


class Attacking(Phase):
    def rule(self) -> str:
        return tr("Attack a neighbouring enemy from a territory of yours with two armies or more.")

    def moves(self, game: Realm) -> list[Move]:
        seat = game.turn.seat
        attacks = [
            Attack(source, target)
            for source in game.lands(seat)
            if game.spare(source)
            for target in game.world.neighbours[source]
            if game.owners[target] != seat
        ]
        return [*attacks, "done"]

    def play(self, game: Realm, move: Attack | Done, ref: Referee) -> Battling | Fortifying:
        return Fortifying() if move == "done" else Battling(move.source, move.target)


class Battling(Phase):
    """The attacker rolls once, or names a number and rolls on while more armies remain."""

    source: int
    target: int

    def rule(self) -> str:
        return tr(
            "Roll up to three dice, and fewer than your armies; or say how many armies to stop at."
        )

    def moves(self, game: Realm) -> list[Move]:
        spare = game.spare(self.source)
        rolls = [Roll(dice) for dice in range(1, min(ATTACK_DICE, spare) + 1)]
        return [*rolls, *range(1, spare + 1), "back"]

    def play(
        self, game: Realm, move: Roll | Armies | Back, ref: Referee
    ) -> Attacking | Battling | Defending | Occupying | Over:
        if move == "back":
            return Attacking()
        defender = game.owner(self.target)
        has_choice = game.armies[self.target] > 1 and defender < game.seats
        if has_choice and game.options.defence == "ask":
            return Defending(self.source, self.target, defender, move)
        return self.fight(game, move, DEFENCE_DICE, ref)

    def fight(
        self, game: Realm, order: Roll | Armies, defence: int, ref: Referee
    ) -> Attacking | Battling | Occupying | Over:
        source, target, armies = self.source, self.target, game.armies
        once = isinstance(order, Roll)
        most, floor = (order.dice, 1) if isinstance(order, Roll) else (ATTACK_DICE, order)
        before = armies[source], armies[target]
        throws: list[Throw] = []
        for _ in range(1 if once else MOST_THROWS):
            dice = min(most, game.spare(source))
            throws.append(Throw.roll(dice, min(defence, armies[target]), ref))
            lost, killed = throws[-1].losses()
            armies[source] -= lost
            armies[target] -= killed
            if armies[source] <= floor or not armies[target]:
                break

        lost, killed = before[0] - armies[source], before[1] - armies[target]
        seat, defender, won = game.turn.seat, game.owner(target), not armies[target]
        ref.announce(Fought(seat, source, target, defender, throws, lost, killed, won))
        if won:
            return conquer(game, Occupying(source, target, least=dice), ref)
        return self if once and game.spare(source) else Attacking()


class Defending(Phase):
    source: int
    target: int
    defender: Seat
    order: Roll | Armies

    def rule(self) -> str:
        return tr("Defend with one die or two.")

    def moves(self, game: Realm) -> list[Roll]:
        return [Roll(1), Roll(DEFENCE_DICE)]

    def play(
        self, game: Realm, move: Roll, ref: Referee
    ) -> Attacking | Battling | Occupying | Over:
        return Battling(self.source, self.target).fight(game, self.order, move.dice, ref)


def conquer(game: Realm, occupying: Occupying, ref: Referee) -> Occupying | Over:
    seat, loser = game.turn.seat, game.owner(occupying.target)
    game.owners[occupying.target] = seat
    game.turn.conquered = True
    if loser < game.seats and loser not in game.owners:
        ref.announce(Eliminated(seat, loser, len(game.hands[loser])))
        game.hand.extend(game.hands[loser])
        game.hands[loser].clear()
        game.eliminate(loser)
    if len(game.out) < game.seats - 1:
        return occupying
    march(game, occupying.source, occupying.target, game.spare(occupying.source), ref)
    game.declare_winner(seat, reason="conquest")
    return Over()


class Occupying(Phase):
    source: int
    target: int
    least: int

    def rule(self) -> str:
        return tr(
            "Move in at least as many armies as the dice you last rolled, and leave one behind."
        )

    def moves(self, game: Realm) -> list[Armies]:
        return list(range(self.least, game.spare(self.source) + 1))

    def play(self, game: Realm, move: Armies, ref: Referee) -> Attacking | Trading:
        march(game, self.source, self.target, move, ref)
        # Only a beaten player's cards can bring a hand to six in mid-turn.
        return Trading() if len(game.hand) > FULL_HAND else Attacking()


class Fortifying(Phase):
    def rule(self) -> str:
        return tr(
            "Pick a territory of yours with armies to spare and a friendly neighbour, or be done."
        )

    def moves(self, game: Realm) -> list[Move]:
        seat = game.turn.seat
        sources = [t for t in game.lands(seat) if game.spare(t) and game.friends(t)]
        return [*map(Pick, sources), "done"]

    def play(
        self, game: Realm, move: Pick | Done, ref: Referee
    ) -> Routing | Trading | Reinforcing | Over:
        return end_turn(game, ref) if move == "done" else Routing(move.territory)


class Routing(Phase):
    source: int

    def rule(self) -> str:
        return tr("Pick a territory of yours that those armies can reach.")

    def moves(self, game: Realm) -> list[Move]:
        far = game.options.fortify == "connected"
        return [*map(Pick, game.region(self.source) if far else game.friends(self.source)), "back"]

    def play(self, game: Realm, move: Pick | Back, ref: Referee) -> Fortifying | Marching:
        return Fortifying() if move == "back" else Marching(self.source, move.territory)


class Marching(Phase):
    source: int
    target: int

    def rule(self) -> str:
        return tr("Say how many armies move, leaving at least one behind.")

    def moves(self, game: Realm) -> list[Move]:
        return [*range(1, game.spare(self.source) + 1), "back"]

    def play(
        self, game: Realm, move: Armies | Back, ref: Referee
    ) -> Routing | Trading | Reinforcing | Over:
        if move == "back":
            return Routing(self.source)
        march(game, self.source, self.target, move, ref)
        return end_turn(game, ref)


def march(game: Realm, source: int, target: int, armies: int, ref: Referee) -> None:
    game.armies[source] -= armies
    game.armies[target] += armies
    ref.announce(Moved(game.turn.seat, source, target, armies))


def end_turn(game: Realm, ref: Referee) -> Trading | Reinforcing | Over:
    seat = game.turn.seat
    if game.turn.conquered:
        game.hand.append(game.draw(ref))
        ref.announce(Drew(seat))
    playing = [other for other in range(game.seats) if other not in game.out]
    if seat != playing[-1]:
        return begin_turn(game, playing[playing.index(seat) + 1], ref)
    if game.round == game.options.rounds:
        game.declare_by_size()
        return Over()
    game.round += 1
    return begin_turn(game, playing[0], ref)


class Over(Phase):
    def moves(self, game: Realm) -> list[Move]:
        return []

    def play(self, game: Realm, move: Move, ref: Referee) -> Over:
        return self
