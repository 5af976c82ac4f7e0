"""Risk positions to order, with loaded dice, and maps of any size."""

import json

from turnhall import Match, Referee
from turnhall.games.risk import Risk, turn
from turnhall.games.risk.cards import Card
from turnhall.games.risk.maps import parse_map
from turnhall.games.risk.moves import Attack, Roll
from turnhall.games.risk.realm import Turn

NUMBER = {land.id: number for number, land in enumerate(Risk.world.territories)}
ALASKA, ALBERTA, ONTARIO, QUEBEC = map(NUMBER.get, ("alaska", "alberta", "ontario", "quebec"))
KAMCHATKA, JAPAN, PERU, EGYPT = map(NUMBER.get, ("kamchatka", "japan", "peru", "egypt"))
NORTHWEST = NUMBER["northwest_territory"]

INFANTRY, CAVALRY, ARTILLERY, WILD = map(Card, ("infantry", "cavalry", "artillery", "wild"))


def staged(lands, *, phase=None, hands=(), dice=(), seats=3, options=None, seed=1, **fields):
    """A match in seat 0's turn. `lands` gives `(owner, armies)`; seat 1 has one army elsewhere.

    Seat 2 keeps Egypt unless `lands` mentions it or that seat. `dice` are the first to be rolled.
    """
    loaded = list(dice)

    class Loaded:
        def __init__(self, ref):
            self.ref = ref

        def __getattr__(self, name):
            return getattr(self.ref, name)

        def roll(self, count):
            return [loaded.pop(0) for _ in range(count)] if loaded else self.ref.roll(count)

    class Staged(Risk):
        def setup(self, ref: Referee):
            super().setup(ref)
            has_third = any(owner == 2 for owner, _ in lands.values())
            placed = lands if has_third else {EGYPT: (2, 1)} | lands
            for territory in range(len(self.owners)):
                self.owners[territory], self.armies[territory] = placed.get(territory, (1, 1))
            for seat, hand in enumerate(hands):
                self.hands[seat] = list(hand)
            if phase is None:
                self.phase = turn.begin_turn(self, 0, ref)
            else:
                self.phase, self.turn = phase, Turn(0, may_trade=False)
            for name, value in fields.items():
                setattr(self, name, value)

        def play(self, seat, move, ref):
            super().play(seat, move, Loaded(ref))

    return Match(Staged, options, seats, seed)


def play(match, *moves):
    for move in moves:
        match.play(match.active[0], move)
    return match.state


def conquest(lands=(), **settings):
    """Seat 0 has just taken Kamchatka from Alaska with three dice, and has yet to move in."""
    lands = {ALASKA: (0, 10), KAMCHATKA: (1, 1)} | dict(lands)
    match = staged(lands, phase=turn.Attacking(), dice=[6, 6, 6, 1], **settings)
    play(match, Attack(ALASKA, KAMCHATKA), Roll(3))
    return match


def grid_map(columns, rows):
    """The text of a map of squares, in which each two columns are a continent."""

    def square(x, y):
        return {
            "id": f"t{x}_{y}",
            "name": f"Square {x + 1}, {y + 1}",
            "continent": f"c{x // 2}",
            "borders": [f"t{x - 1}_{y}"] * (x > 0) + [f"t{x}_{y - 1}"] * (y > 0),
            "label": [x * 100 + 50, y * 100 + 50],
            "box": [x * 100, y * 100, 100, 100],
            "outline": f"M{x * 100} {y * 100}h100v100h-100z",
        }

    strips = range((columns + 1) // 2)
    world = {
        "name": "Grid",
        "width": columns * 100,
        "height": rows * 100,
        "continents": [{"id": f"c{n}", "name": f"Strip {n + 1}", "bonus": rows} for n in strips],
        "territories": [square(x, y) for x in range(columns) for y in range(rows)],
    }
    return json.dumps(world)


class Hamlet(Risk):
    world = parse_map(grid_map(3, 2).encode())


class County(Risk):
    world = parse_map(grid_map(5, 3).encode())


class Empire(Risk):
    world = parse_map(grid_map(25, 10).encode())
