"""The land, the scores and the mover's choices."""

from collections import Counter, defaultdict
from functools import cache, reduce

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
from turnhall.games.tarnwood.land import TILES, Edge, Land, turned
from turnhall.games.tarnwood.view import Award, Claim, Lay, Move, View
from turnhall.language import tr, trn

ART = sheet("assets/tiles.webp", 6, 5, names=TILES)
SIDES = tr("north"), tr("east"), tr("south"), tr("west")
# Where a ranger stands, by side.
SPOTS = (0.5, 0.2), (0.8, 0.5), (0.5, 0.8), (0.2, 0.5)
ROWS = {
    tr("Lakes"): "lake",
    tr("Woods"): "wood",
    tr("Paths"): "path",
    tr("Unfinished"): "unfinished",
}
NAMES = {"L": tr("lake"), "W": tr("wood"), "P": tr("path")}
REACHES = {"L": tr("lake {sides}"), "W": tr("wood {sides}"), "P": tr("path {sides}")}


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
        return [*buttons, button(tr("Confirm"), move="confirm", colour="green")]
    if not (tile := view.tile):
        last = view.laid[-1]
        has_claimed = any(each.edge[:2] == (last.x, last.y) for each in view.rangers)
        return [
            text(player(view.to_move), tr("to confirm" if has_claimed else "may claim")),
            bag(view),
        ]
    lays = [move for move in moves if isinstance(move, Lay)]
    words, number = describe(tile), len(view.laid)
    return [
        picture(ART[tile], size=1.15, label=words, closer=True, key=number, in_hand=bool(lays)),
        text(tr("Tap a marked square")) if moves else text(player(view.to_move), tr("to lay")),
        choices(tr("Which way round?"), lays, lambda lay: small(tile, lay.turns, size=2.4)),
        bag(view),
    ]


def claims(view: View, land: Land, moves: list[Move]) -> dict[Edge, str]:
    """The words for each claim. They name a side only if the tile has two features of a kind."""
    last, found = view.laid[-1], {}
    sides = land.sides[last.x, last.y]
    for side in (move.side for move in moves if isinstance(move, Claim)):
        kind = NAMES[sides[side].upper()]
        is_twin = sides[side].swapcase() in sides
        words = tr(
            "Claim {side} {kind}" if is_twin else "Claim {kind}", side=SIDES[side], kind=kind
        )
        found[last.x, last.y, side] = words
    return found


def bag(view: View) -> Piece:
    counts = Counter(view.bag).items()
    stock = row(text(small(tile, size=1.6), f"×{count}") for tile, count in counts)
    return flap(trn("{count} left", "{count} left", view.left), note(tr("The bag holds")), stock)


def recent(view: View) -> list[Award]:
    """What the last round has scored, so that each player sees it on their turn."""
    since = len(view.laid) - len(view.scores)
    return [award for award in view.awards if award.when > since and not view.is_over]


def news(view: View) -> list[Piece | str | None]:
    for award in recent(view)[-1:]:
        return [player(award.seat), f"+{award.points}", reason(award)]
    return [tr("Claim a lake, wood or path, and finish it to score.")]


def final_scores(view: View) -> Piece:
    points = Counter[tuple[str, Seat]]()
    for award in view.awards:
        points[award.kind, award.seat] += award.points
    seats = range(len(view.scores))
    return score_sheet({name: [points[kind, s] for s in seats] for name, kind in ROWS.items()})


def ranger(seat: Seat, number: int, *, size: float = 1, tip: str | None = None) -> Piece:
    return picture(
        "assets/ranger.svg", label=tr("ranger"), size=size, seat=seat, key=(seat, number), tip=tip
    )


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
    parts = (REACHES[k.upper()].format(sides=reduce(_and, sides)) for k, sides in reaches.items())
    return reduce(lambda one, other: tr("{one}, {other}", one=one, other=other), parts)


def _and(one: str, other: str) -> str:
    return tr("{one} and {other}", one=one, other=other)


def prospect(land: Land, edge: Edge) -> str:
    feature = land.feature(*edge)
    what = trn(
        "A {count}-tile {kind}", "A {count}-tile {kind}", len(feature.tiles), kind=feature.kind
    )
    facts = {"feature": what, "gaps": feature.gaps, "points": feature.worth()}
    if feature.gaps:
        return tr("{feature}. Open sides: {gaps}. Worth {points} so far, once finished.", **facts)
    return tr("{feature}, finished. It scores {points}.", **facts)


def reason(award: Award) -> str:
    views = (award.points - award.size) // 2 if award.kind == "path" else 0
    if views > 0:
        return tr("for a path of {size} tiles, {views} with a view", size=award.size, views=views)
    return tr("for a {kind} of {size} tiles", kind=award.kind, size=award.size)
