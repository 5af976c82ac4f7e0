"""The land, the scores and the mover's choices."""

from collections import Counter, defaultdict
from functools import cache

from turnhall import Seat
from turnhall.board import (
    Piece,
    action_bar,
    button,
    cell,
    choices,
    column,
    flap,
    heading,
    note,
    picture,
    plane,
    player,
    row,
    score_sheet,
    sheet,
    spots,
    text,
    token,
)
from turnhall.games.tarnwood.land import KINDS, TILES, Edge, Land, turned
from turnhall.games.tarnwood.view import Award, Claim, Lay, Move, View

ART = sheet("assets/tiles.webp", 6, 5, names=TILES)
SIDES = "north", "east", "south", "west"
# Where a ranger stands, by side.
SPOTS = (0.5, 0.2), (0.8, 0.5), (0.5, 0.8), (0.2, 0.5)
ROWS = {"Lakes": "lake", "Woods": "wood", "Paths": "path", "Unfinished": "unfinished"}


def draw(view: View, seat: Seat | None, moves: list[Move]) -> Piece:
    land = Land(view.laid)
    if view.is_over:
        return column(landscape(view, land, moves), final_scores(view))
    return column(
        row(standing(view, owner) for owner in range(len(view.scores))),
        landscape(view, land, moves),
        note(news(view)),
        action_bar(controls(view, land, moves)),
    )


def standing(view: View, seat: Seat) -> Piece:
    rangers = [ranger(seat, number, size=0.45) for number in view.at_home[seat]]
    return heading(token(seat), view.scores[seat], rangers)


def landscape(view: View, land: Land, moves: list[Move]) -> Piece:
    on: dict[Edge, list[Piece | None]] = defaultdict(list)
    for each in view.rangers:
        on[each.edge].append(ranger(each.seat, each.number, tip=prospect(land, each.edge)))
    for award in recent(view):
        on[award.edge].append(token(award.seat, f"+{award.points}", tip=reason(award)))
    for edge, words in claims(view, land, moves).items():
        on[edge].append(cell(move=Claim(edge[2]), label=words, tip=prospect(land, edge)))
    squares = {
        (laid.x, laid.y): spots(
            ART[laid.tile],
            [(*SPOTS[n - laid.turns], parts) for n in range(4) if (parts := on[laid.x, laid.y, n])],
            rotation=90 * laid.turns,
            spot_size=0.46,
            label=describe(laid.tile, laid.turns),
            lit=laid is view.laid[-1],
            key=number,
        )
        for number, laid in enumerate(view.laid)
    }
    return plane(squares, moves=[move for move in moves if isinstance(move, Lay)], label="The land")


def controls(view: View, land: Land, moves: list[Move]) -> list[Piece | None]:
    if "confirm" in moves:
        offers = claims(view, land, moves).items()
        buttons = [button(words, move=Claim(side)) for (_, _, side), words in offers]
        return [*buttons, button("Confirm", move="confirm", colour="green")]
    if not (tile := view.tile):
        last = view.laid[-1]
        has_claimed = any(each.edge[:2] == (last.x, last.y) for each in view.rangers)
        return [text(player(view.to_move), "to confirm" if has_claimed else "may claim"), bag(view)]
    lays = [move for move in moves if isinstance(move, Lay)]
    return [
        picture(ART[tile], size=1.15, label=describe(tile), closer=True, key=len(view.laid)),
        text("Tap a marked square") if moves else text(player(view.to_move), "to lay"),
        choices("Which way round?", lays, lambda lay: small(tile, lay.turns, size=2.4)),
        bag(view),
    ]


def claims(view: View, land: Land, moves: list[Move]) -> dict[Edge, str]:
    """The words for each claim. They name a side only if the tile has two features of a kind."""
    last, found = view.laid[-1], {}
    sides = land.sides[last.x, last.y]
    for side in (move.side for move in moves if isinstance(move, Claim)):
        which = f"{SIDES[side]} " if sides[side].swapcase() in sides else ""
        found[last.x, last.y, side] = f"Claim {which}{KINDS[sides[side].upper()]}"
    return found


def bag(view: View) -> Piece:
    counts = Counter(view.bag).items()
    stock = row(text(small(tile, size=1.6), f"×{count}") for tile, count in counts)
    return flap(f"{view.left} left", note("The bag holds"), stock)


def recent(view: View) -> list[Award]:
    """What the last round has scored, so that each player sees it on their turn."""
    since = len(view.laid) - len(view.scores)
    return [award for award in view.awards if award.when > since and not view.is_over]


def news(view: View) -> list[Piece | str | None]:
    for award in recent(view)[-1:]:
        return [player(award.seat), f"+{award.points}", reason(award)]
    return ["Claim a lake, wood or path, and finish it to score."]


def final_scores(view: View) -> Piece:
    points = Counter[tuple[str, Seat]]()
    for award in view.awards:
        points[award.kind, award.seat] += award.points
    seats = range(len(view.scores))
    return score_sheet({name: [points[kind, s] for s in seats] for name, kind in ROWS.items()})


def ranger(seat: Seat, number: int, *, size: float = 1, tip: str | None = None) -> Piece:
    return picture("assets/ranger.svg", size=size, seat=seat, key=(seat, number), tip=tip)


@cache
def small(tile: str, turns: int = 0, *, size: float) -> Piece:
    return picture(ART[tile], rotation=90 * turns, size=size, label=describe(tile, turns))


@cache
def describe(tile: str, turns: int = 0) -> str:
    """A tile in words, such as "lake north, path east and west"."""
    reaches = defaultdict(list)
    for side, letter in zip(SIDES, turned(tile, turns), strict=True):
        if letter != ".":
            reaches[letter].append(side)
    return ", ".join(f"{KINDS[k.upper()]} {' and '.join(sides)}" for k, sides in reaches.items())


def prospect(land: Land, edge: Edge) -> str:
    feature = land.feature(*edge)
    what = f"A {len(feature.tiles)}-tile {feature.kind}"
    if feature.gaps:
        return f"{what}. Open sides: {feature.gaps}. Worth {feature.worth()} so far, once finished."
    return f"{what}, finished. It scores {feature.worth()}."


def reason(award: Award) -> str:
    views = (award.points - award.size) // 2 if award.kind == "path" else 0
    return f"for a {award.kind} of {award.size} tiles" + f", {views} with a view" * (views > 0)
