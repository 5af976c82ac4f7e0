from collections.abc import Iterator
from typing import Annotated, Self

from msgspec import Meta, Struct

from turnhall import Game, Referee, Seat, Secret, clocks
from turnhall.games.tarnwood import board
from turnhall.games.tarnwood.land import TILES, Edge, Feature, Laid, Land
from turnhall.games.tarnwood.view import Award, Claim, Lay, Move, Ranger, View
from turnhall.language import tr

RANGERS = 4


class Options(Struct, frozen=True):
    tiles: Annotated[int, Meta(ge=10, le=60, title="Tiles to lay")] = 60


@clocks({"per_turn": 90}, {"per_turn": 30}, {"days": 1})
class Tarnwood(Game[Move]):
    """Lay tiles to grow lakes, woods and paths, and send rangers to claim them.

    On your turn, lay your tile so that its sides match its neighbours. You may put one of your four
    rangers on a lake, wood or path of that tile, if nobody has claimed it. Then confirm.

    A feature is finished when it has no open side. It scores for everyone who has a ranger on it,
    and the rangers go home. A lake of 2 tiles scores 4, one of 3 scores 9, then 16, and so on. A
    wood scores 3 a tile. A path scores 1 a tile, or 3 if that tile has a lake or a wood to look at.

    After the last tile, unfinished features score 1 a tile. The highest score wins.
    """

    seat_counts = range(2, 6)

    options: Options = Options()
    to_move: Seat = 0
    bag: Secret[list[str]] = []
    # The tile in the mover's hand, until it is laid.
    tile: str | None = None
    laid: list[Laid] = []
    rangers: list[Ranger] = []
    awards: list[Award] = []

    def setup(self, ref: Referee) -> None:
        self.laid = [Laid(0, 0, "LPWP", 0)]
        self.bag = [tile for tile, count in TILES.items() for _ in range(count)]
        ref.shuffle(self.bag)
        self.tile = self.bag.pop(0)

    def active(self) -> list[Seat]:
        return [self.to_move]

    def moves(self, seat: Seat) -> list[Move]:
        land, last = Land(self.laid), self.laid[-1]
        if self.tile:
            return [Lay(*place) for place in land.places(self.tile)]
        claimed = {ranger.edge for ranger in self.rangers}
        if not self.at_home(seat) or any(edge[:2] == (last.x, last.y) for edge in claimed):
            return ["confirm"]
        free = [e for e in land.edges(last.x, last.y) if not claimed & land.feature(*e).edges]
        return [*(Claim(side) for _, _, side in free), "confirm"]

    def play(self, seat: Seat, move: Move, ref: Referee) -> None:
        last = self.laid[-1]
        if isinstance(move, Lay) and self.tile:
            ref.undoable()
            ref.announce({"seat": seat, "text": "lays a tile"})
            self.laid.append(Laid(move.x, move.y, self.tile, move.turns))
            self.tile = None
        elif isinstance(move, Claim):
            ref.undoable()
            edge = last.x, last.y, move.side
            ref.announce({"seat": seat, "text": f"claims a {Land(self.laid).feature(*edge).kind}"})
            self.rangers.append(Ranger(seat, self.at_home(seat)[-1], edge))
        else:
            self.end_turn(ref)

    def end_turn(self, ref: Referee) -> None:
        land = Land(self.laid)
        fitting = (tile for tile in self.bag if any(land.places(tile)))
        self.tile = next(fitting, None) if self.left() else None
        for feature, owners in self.claims():
            if not feature.gaps or not self.tile:
                self.score(feature, owners, ref)
        if self.tile:
            self.bag.remove(self.tile)
            self.to_move = (self.to_move + 1) % self.seats
        else:
            self.declare_scores(self.scores(), reason="the tiles ran out")

    def score(self, feature: Feature, owners: dict[Seat, Edge], ref: Referee) -> None:
        points, size = feature.points(), len(feature.tiles)
        kind = "unfinished" if feature.gaps else feature.kind
        words = tr(
            "scores {points} for an unfinished {kind}"
            if feature.gaps
            else "scores {points} for a {kind}",
            points=points,
            kind=feature.kind,
        )
        for seat, edge in owners.items():
            self.awards.append(Award(seat, points, kind, size, edge, len(self.laid)))
            ref.announce({"seat": seat, "text": words})
        if not feature.gaps:
            self.rangers = [ranger for ranger in self.rangers if ranger.edge not in feature.edges]

    def claims(self) -> Iterator[tuple[Feature, dict[Seat, Edge]]]:
        """Each claimed feature, with a ranger's place for each seat that has any there."""
        land, waiting = Land(self.laid), self.rangers
        while waiting:
            feature = land.feature(*waiting[0].edge)
            yield feature, {r.seat: r.edge for r in waiting if r.edge in feature.edges}
            waiting = [r for r in waiting if r.edge not in feature.edges]

    def left(self) -> int:
        return self.options.tiles + 1 - len(self.laid)

    def at_home(self, seat: Seat) -> list[int]:
        away = [ranger.number for ranger in self.rangers if ranger.seat == seat]
        return [number for number in range(RANGERS) if number not in away]

    def scores(self) -> list[int]:
        return [sum(a.points for a in self.awards if a.seat == seat) for seat in range(self.seats)]

    def view(self, seat: Seat | None) -> View:
        return View(
            self.to_move,
            self.tile,
            self.laid,
            self.rangers,
            self.awards,
            bag=sorted(self.bag),
            left=self.left(),
            scores=self.scores(),
            at_home=[self.at_home(other) for other in range(self.seats)],
            is_over=self.outcome is not None,
        )

    @classmethod
    def imagine(cls, view: View, seat: Seat, ref: Referee) -> Self:
        options, bag = Options(view.left + len(view.laid) - 1), list(view.bag)
        ref.shuffle(bag)
        public = view.tile, view.laid, view.rangers, view.awards
        return cls(options, view.to_move, bag, *public, seats=len(view.scores))

    draw_board = staticmethod(board.draw)
