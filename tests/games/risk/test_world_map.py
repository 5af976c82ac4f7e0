import math
import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

from tests.maps.pictures import raster, rings, shared_edges
from turnhall.games import risk
from turnhall.games.risk.maps import read_map
from turnhall.maps.continents import bonus

WORLD = read_map(Path(risk.__file__).parent / "assets/map.json")
IDS = [land.id for land in WORLD.territories]

# The classic board: a territory, then its neighbours that come later in the alphabet.
CLASSIC = """
afghanistan china india middle_east ukraine ural
alaska alberta kamchatka northwest_territory
alberta northwest_territory ontario western_united_states
argentina brazil peru
brazil north_africa peru venezuela
central_america eastern_united_states venezuela western_united_states
china india mongolia siam siberia ural
congo east_africa north_africa south_africa
east_africa egypt madagascar middle_east north_africa south_africa
eastern_australia new_guinea western_australia
eastern_united_states ontario quebec western_united_states
egypt middle_east north_africa southern_europe
great_britain iceland northern_europe scandinavia western_europe
greenland iceland northwest_territory ontario quebec
iceland scandinavia
india middle_east siam
indonesia new_guinea siam western_australia
irkutsk kamchatka mongolia siberia yakutsk
japan kamchatka mongolia
kamchatka mongolia yakutsk
madagascar south_africa
middle_east southern_europe ukraine
mongolia siberia
new_guinea western_australia
north_africa southern_europe western_europe
northern_europe scandinavia southern_europe ukraine western_europe
northwest_territory ontario
ontario quebec western_united_states
peru venezuela
scandinavia ukraine
siberia ural yakutsk
southern_europe ukraine western_europe
ukraine ural
"""


@pytest.fixture(scope="module")
def drawn():
    return raster(WORLD, (1600, 900))


def test_the_ways_are_those_of_the_classic_board():
    rows = map(str.split, CLASSIC.strip().splitlines())
    classic = {frozenset([one, other]) for one, *others in rows for other in others}
    ways = {frozenset([IDS[n], IDS[m]]) for n, near in enumerate(WORLD.neighbours) for m in near}
    assert (len(IDS), len(ways)) == (42, 83)
    assert ways == classic


def test_the_continents_are_those_of_the_classic_board():
    facts = {c.id: (len(m), c.bonus) for c, m in zip(WORLD.continents, WORLD.members, strict=True)}
    assert facts == {
        "north_america": (9, 5),
        "south_america": (4, 2),
        "africa": (6, 3),
        "asia": (12, 7),
        "europe": (7, 5),
        "australia": (4, 2),
    }


def test_outlines_touch_exactly_where_there_is_a_border(drawn):
    edges = shared_edges(drawn)
    assert {frozenset(IDS[n - 1] for n in pair) for pair in edges} == {
        frozenset([land.id, other]) for land in WORLD.territories for other in land.borders
    }
    assert min(edges.values()) >= 12


def test_no_outline_crosses_another_or_itself():
    sides = {
        tuple(sorted(side))
        for land in WORLD.territories
        for ring in rings(land)
        for side in zip(ring, [*ring[1:], ring[0]], strict=True)
    }
    starts, ends = (np.array(sorted(sides)) @ [1, 1j]).T

    def straddle(a, b, c, d):
        return ((c - a) * np.conj(b - a)).imag * ((d - a) * np.conj(b - a)).imag < -1e-9

    for n, (a, b) in enumerate(zip(starts, ends, strict=True)):
        near = slice(n + 1, np.searchsorted(starts.real, b.real, "right"))
        c, d = starts[near], ends[near]
        assert not (straddle(a, b, c, d) & straddle(c, d, a, b)).any(), a


def test_every_label_has_room_for_a_badge(drawn):
    for number, land in enumerate(WORLD.territories, 1):
        x, y = map(int, land.label)
        room = ndimage.distance_transform_edt(drawn[y - 20 : y + 21, x - 20 : x + 21] == number)
        assert room[20, 20] >= 15, land.id
        assert all(math.dist(land.label, t.label) > 60 for t in WORLD.territories if t is not land)


def test_every_sea_route_is_drawn_over_water(drawn):
    assert {frozenset(route.between) for route in WORLD.routes} == {
        frozenset([land.id, other]) for land in WORLD.territories for other in land.sea_routes
    }
    for route in WORLD.routes:
        crossed = {drawn[int(y), int(x)] for line in route.lines for x, y in line[1:-1]}
        assert {IDS[n - 1] for n in crossed if n} <= set(route.between)


def test_alaska_and_kamchatka_meet_round_the_back():
    [route] = [route for route in WORLD.routes if set(route.between) == {"alaska", "kamchatka"}]
    assert [line[-1][0] for line in route.lines] == [0, WORLD.width]


def test_suggested_bonuses_are_within_one_of_the_classic_ones():
    neighbours = [set(near) for near in WORLD.neighbours]
    for continent, members in zip(WORLD.continents, WORLD.members, strict=True):
        assert abs(bonus(set(members), neighbours) - continent.bonus) <= 1


def test_the_file_is_what_its_source_draws():
    script = Path(__file__).parents[3] / "scripts/draw_world.py"
    assert runpy.run_path(str(script))["draw_world"]() == WORLD
