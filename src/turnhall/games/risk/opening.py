"""The phases before the first turn: sharing out the territories and the starting armies."""

from __future__ import annotations

from math import ceil

from turnhall import Referee, Seat
from turnhall.games.risk.cards import CLASSIC_TERRITORIES
from turnhall.games.risk.events import Claimed, Placed
from turnhall.games.risk.moves import Pick
from turnhall.games.risk.realm import Realm
from turnhall.games.risk.turn import Phase, Reinforcing, Trading, begin_turn
from turnhall.language import tr

CLASSIC_ARMIES = {2: 40, 3: 35, 4: 30, 5: 25, 6: 20}
# In a game of two, a third army holds land and defends it, but never takes a turn.
NEUTRAL = 2


class Claiming(Phase):
    def rule(self) -> str:
        return tr("Claim a territory that nobody holds.")

    def moves(self, game: Realm) -> list[Pick]:
        return [Pick(territory) for territory in game.lands(None)]

    def play(
        self, game: Realm, move: Pick, ref: Referee
    ) -> Claiming | Garrisoning | Trading | Reinforcing:
        seat = game.turn.seat
        garrison(game, seat, move.territory)
        ref.announce(Claimed(seat, move.territory))
        game.turn.seat = (seat + 1) % game.seats
        return self if None in game.owners else begin_garrisons(game, ref)


class Garrisoning(Phase):
    step: int
    owner: int

    def rule(self) -> str:
        return tr("Put one army on a territory of its own colour.")

    def moves(self, game: Realm) -> list[Pick]:
        return [Pick(territory) for territory in game.lands(self.owner)]

    def play(self, game: Realm, move: Pick, ref: Referee) -> Garrisoning | Trading | Reinforcing:
        garrison(game, self.owner, move.territory)
        ref.announce(Placed(game.turn.seat, move.territory, 1))
        return next_garrison(game, self.step + 1, ref)


def begin_match(game: Realm, ref: Referee) -> Claiming | Garrisoning | Trading | Reinforcing:
    size = len(game.world.territories)
    sides = max(game.seats, NEUTRAL + 1)
    if size < sides:
        raise ValueError(f"{game.seats} players need a map of at least {sides} territories")
    game.owners, game.armies = [None] * size, [0] * size
    game.unplaced = [ceil(CLASSIC_ARMIES[game.seats] * size / CLASSIC_TERRITORIES)] * sides

    pack = list(range(size))
    ref.shuffle(pack)
    claiming = game.options.territories == "claim"
    for dealt, territory in enumerate(pack):
        # Those who move last get the odd territories.
        owner = sides - 1 - dealt % sides
        if not claiming or owner == game.seats:
            garrison(game, owner, territory)
    return Claiming() if claiming else begin_garrisons(game, ref)


def begin_garrisons(game: Realm, ref: Referee) -> Garrisoning | Trading | Reinforcing:
    if game.options.armies == "automatic":
        for owner, armies in enumerate(game.unplaced):
            lands = game.lands(owner)
            for _ in range(armies):
                garrison(game, owner, ref.choice(lands))
    first = game.turn.seat
    return next_garrison(game, placing_order(game.seats).index((first, first)), ref)


def next_garrison(game: Realm, step: int, ref: Referee) -> Garrisoning | Trading | Reinforcing:
    if not any(game.unplaced):
        return begin_turn(game, 0, ref)
    order = placing_order(game.seats)
    while not game.unplaced[order[step % len(order)][1]]:
        step += 1
    game.turn.seat, owner = order[step % len(order)]
    return Garrisoning(step, owner)


def placing_order(seats: int) -> list[tuple[Seat, int]]:
    """Who places whose army in one round. With two players, each adds two and then a neutral."""
    if seats == 2:
        return [(seat, owner) for seat in (0, 1) for owner in (seat, seat, NEUTRAL)]
    return [(seat, seat) for seat in range(seats)]


def garrison(game: Realm, owner: int, territory: int) -> None:
    game.owners[territory] = owner
    game.armies[territory] += 1
    game.unplaced[owner] -= 1
