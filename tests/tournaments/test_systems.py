"""The systems alone, over whole tournaments with results by lot."""

import asyncio
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import combinations

import pytest

from turnhall.hall.table.blocks import Blocks
from turnhall.hall.table.writes import Scorecard
from turnhall.protocol.settings import Settings
from turnhall.protocol.user import User
from turnhall.tournaments import progress, rounds, scoring, systems
from turnhall.tournaments.live import LiveTournament
from turnhall.tournaments.pairer import MOST_IN_THREAD, BackgroundPairer
from turnhall.tournaments.rows import Header, People, Terms
from turnhall.tournaments.systems.field import Field, Player, table_sizes


def begun(system, count, sizes=(2,), **terms):
    settings = Settings(game="any", options={}, seats=sizes[-1])
    terms = Terms(system=system, settings=settings, sizes=sizes, **terms)
    header = Header(id="cup", terms=terms, created=0, starts_at=0, rounds=terms.rounds)
    live = LiveTournament(header, People(None, User("boss", "Boss")), (), ())
    for number in range(1, count + 1):
        live.enter(User(f"u{number}", "A player"), 1000)
    progress.advance(live, 0)
    return live


def played(system, count, sizes=(2,), seed=0, by_seed=False, blocks=None, **terms):
    live, lot = begun(system, count, sizes, **terms), random.Random(seed)
    while live.header.status == "running":
        if not (groups := systems.pair(rounds.field_of(live, blocks or Blocks(), 0))):
            break
        rounds.add_round(live, groups, 0)
        while live.in_play:
            table, meeting = next(iter(live.in_play.items()))
            places = meeting.players if by_seed else [lot.randint(1, 3) for _ in meeting.players]
            progress.count(Scorecard("cup", table, None, tuple(places)), live, 0)
        live.unopened.clear()
        progress.advance(live, 0)
    return live


def pairs_of(live):
    return Counter(pair for m in live.meetings for pair in combinations(sorted(m.players), 2))


def round_of(live, number):
    return [sorted(m.players) for m in live.meetings if m.round == number]


@pytest.mark.parametrize(
    ("count", "length"), [(2, 1), (4, 3), (5, 5), (6, 5), (7, 5), (8, 7), (9, 6), (21, 7), (141, 7)]
)
def test_a_swiss_has_no_repeat_and_no_second_bye_and_shares_the_first_seat(count, length):
    for seed in range(6 if count < 30 else 1):
        live = played("swiss", count, seed=seed, rounds=length)
        assert live.header.round == length
        assert set(pairs_of(live).values()) == {1}
        for tally in live.tallies.values():
            assert (tally.played + tally.byes, tally.byes <= 1) == (length, True)
            assert abs(tally.lead) <= (2 if length < count - 1 else 3)


def test_a_swiss_pairs_the_top_half_of_a_score_with_the_bottom_and_rests_the_last():
    live = played("swiss", 9, by_seed=True, rounds=2)
    assert round_of(live, 1) == [[1, 5], [2, 6], [3, 7], [4, 8], [9]]
    winners = {1, 2, 3, 4, 9}
    assert sum(len(winners & set(pair)) == 1 for pair in round_of(live, 2)) == 1
    assert round_of(live, 2)[-1][0] not in winners


def test_a_swiss_finds_the_round_that_pairing_from_the_top_would_miss():
    met = {1: (), 2: (), 3: (4,), 4: (3,)}
    players = [Player(n, n, points=2 if n < 3 else 0, met=met[n]) for n in met]
    groups = systems.pair(Field("swiss", (2,), 3, 3, players))
    assert [len({1, 2} & set(group.players)) for group in groups] == [1, 1]


def test_a_swiss_ends_when_no_round_is_left():
    assert played("swiss", 4, rounds=9).header.round == 3


def test_buchholz_breaks_ties():
    live = played("swiss", 12, rounds=4)
    points = {number: tally.points for number, tally in live.tallies.items()}
    met = [*pairs_of(live), *(pair[::-1] for pair in pairs_of(live))]
    buchholz = {n: sum(points[other] for one, other in met if one == n) for n in points}
    assert scoring.ranking(live) == buchholz
    assert list(scoring.ranking(live)) == sorted(points, key=lambda n: (-points[n], -buchholz[n]))


def test_a_swiss_keeps_a_blocked_pair_apart_while_it_can():
    blocks = Blocks()
    blocks.update(None, [("u3", "u1")])
    live = played("swiss", 4, blocks=blocks, rounds=3)
    assert [[1, 3] in round_of(live, number) for number in (1, 2, 3)] == [False, False, True]


@pytest.mark.parametrize("count", [2, 3, 6, 7, 12])
def test_in_a_round_robin_every_pair_meets_once(count):
    live = played("round_robin", count)
    assert pairs_of(live) == Counter(combinations(range(1, count + 1), 2))
    assert {(t.byes, abs(t.lead)) for t in live.tallies.values()} == {(count % 2, 1 - count % 2)}


@pytest.mark.parametrize(("count", "sizes"), [(7, (4,)), (9, (3,)), (10, (2, 3, 4)), (4, (4,))])
def test_in_a_round_robin_of_larger_tables_every_pair_meets(count, sizes):
    live = played("round_robin", count, sizes)
    assert pairs_of(live).keys() == set(combinations(range(1, count + 1), 2))
    assert live.header.round <= count
    byes = [tally.byes for tally in live.tallies.values()]
    assert max(byes) - min(byes) <= 1


def test_a_knockout_is_seeded():
    live = played("knockout", 6, by_seed=True)
    assert round_of(live, 1) == [[1], [4, 5], [2], [3, 6]]
    assert (round_of(live, 2), round_of(live, 3)) == ([[1, 4], [2, 3]], [[1, 2]])
    assert list(scoring.ranking(live)) == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("sizes", [(2,), (4,), (3, 4), (2, 3, 4, 5)])
def test_a_knockout_of_any_size_ends_with_one_winner(sizes):
    for count in range(sizes[0], 24):
        live = played("knockout", count, sizes, seed=count)
        (winner,) = (number for meeting in live.last_round() for number in meeting.through)
        assert (live.header.status, next(iter(scoring.ranking(live)))) == ("over", winner)


def test_a_swiss_of_larger_tables_avoids_repeats():
    live = played("swiss", 16, (4,), rounds=2)
    assert set(pairs_of(live).values()) == {1}


@pytest.mark.parametrize(
    ("count", "sizes", "tables"),
    [
        (7, (2,), [2, 2, 2]),
        (7, (4,), [4]),
        (7, (2, 3, 4), [4, 3]),
        (9, (2, 3, 4), [4, 3, 2]),
        (10, (4, 6), [6, 4]),
        (4, (2, 3, 4), [4]),
        (3, (4,), []),
    ],
)
def test_smaller_tables_save_byes(count, sizes, tables):
    assert table_sizes(count, sizes) == tables


@pytest.mark.parametrize(
    ("places", "teams", "absent", "shares"),
    [
        ((2, 1), (0, 1), (), (0, 1)),
        ((1, 1), (0, 1), (), (0.5, 0.5)),
        ((1, 2, 3, 4), (0, 1, 2, 3), (), (1, 2 / 3, 1 / 3, 0)),
        ((1, 2, 2), (0, 1, 2), (), (1, 0.25, 0.25)),
        ((1, 3, 1, 3), (0, 1, 0, 1), (), (1, 0, 1, 0)),
        ((2, 2), (0, 0), (), (0, 0)),
        ((), (), (1,), (0.5, 0)),
    ],
)
def test_points_go_by_place(places, teams, absent, shares):
    assert scoring.shares_of(Scorecard("", "", None, places, teams, absent), len(shares)) == shares


def arena(*players, expects_more=True, sizes=(2,)):
    groups = systems.pair(Field("arena", sizes, 1, None, list(players), expects_more))
    return sorted(sorted(group.players) for group in groups)


def test_an_arena_pairs_neighbours_and_leaves_out_who_has_waited_least():
    points = {1: 9, 2: 0, 3: 8, 4: 1, 5: 20}
    players = [Player(n, n, points=p, waited=10 - n) for n, p in points.items()]
    assert arena(*players) in ([[1, 5], [2, 4]], [[1, 3], [2, 4]])
    assert arena(Player(1, 1, points=9), Player(2, 2, points=8), Player(3, 3, waited=9)) == [[2, 3]]


def test_an_arena_repeats_a_pair_only_after_a_wait_or_if_there_is_nobody_else():
    again = [Player(1, 1, met=(2,)), Player(2, 2, met=(1,))]
    assert (arena(*again), arena(*again, expects_more=False)) == ([], [[1, 2]])
    assert arena(Player(1, 1, met=(2,), waited=15), again[1]) == [[1, 2]]
    assert arena(*again, Player(3, 3), expects_more=False) == [[1, 3]]


def test_an_arena_never_pairs_a_blocked_pair():
    assert arena(Player(1, 1, avoids=(2,)), Player(2, 2, avoids=(1,)), expects_more=False) == []


def test_an_arena_waits_a_while_for_a_full_table():
    three = [Player(n, n) for n in range(3)]
    assert arena(*three, sizes=(2, 3, 4)) == []
    assert arena(*three, sizes=(2, 3, 4), expects_more=False) == [[0, 1, 2]]


def test_a_large_swiss_is_paired_the_same_in_a_process_of_its_own():
    field = rounds.field_of(begun("swiss", MOST_IN_THREAD + 1), Blocks(), 0)

    async def pair():
        paired = asyncio.get_running_loop().create_future()
        with closing(BackgroundPairer()) as pairer:
            pairer.pair(field, paired.set_result)
            return await paired, pairer._child

    # In a thread, since Playwright leaves its event loop marked as running in this one.
    with ThreadPoolExecutor() as pool:
        groups, child = pool.submit(asyncio.run, pair()).result()
    assert (groups, child is None) == (systems.pair(field), False)
