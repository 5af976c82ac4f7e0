"""Whole tournaments in a real hall, and all that could stall one."""

from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import update

from tests.hall.bench import GAMES
from tests.tournaments.club import BREAK, COUNTDOWN, draw
from turnhall.protocol.settings import DAY
from turnhall.rules.entry import Entry
from turnhall.store import schema
from turnhall.store.play import directory
from turnhall.store.tournaments import reading
from turnhall.tournaments import entries, progress

FIRST_MOVE = 31
WEEK = 7 * DAY


def test_a_swiss_of_seven_runs_to_its_end_through_a_restart(club):
    cup = club.hold("swiss", 7, rounds=3).start()
    first = cup.view()
    assert (first.status, first.round, len(first.pairings), len(first.byes)) == ("running", 1, 3, 1)
    for pairing in first.pairings:
        for user in pairing.users:
            assert [r.id for r in club.disk.run(directory.tables_of, user)] == [pairing.table]
    cup.play_round()
    before = cup.view()
    club.restart(downtime=60)
    assert cup.view() == before
    last = cup.play_out()
    assert (last.round, len(last.pairings), sum(cup.points()), cup.ranks()[0]) == (3, 9, 12, 0)
    assert club.notices(cup.players[0])[-2:] == ["paired", "tournament_over"]
    told = [each.user.id for each in cup.players for k in club.notices(each) if "bye" in k]
    assert sorted(told) == sorted(bye.user for bye in last.byes)
    assert club.disk.run(reading.survey, club.loop.wall() + WEEK).due == []


def test_the_next_round_waits_for_the_organisers_break(club):
    cup = club.hold("round_robin", 3, break_seconds=20).start()
    cup.play_round()
    assert (cup.view().round, cup.view().next_round_at > club.loop.wall()) == (1, True)
    club.run(15)
    assert (cup.view().round, cup.view().next_round_at) == (2, None)


def test_an_arena_doubles_a_streak_takes_late_entries_and_counts_its_last_match(club):
    cup = club.hold("arena", 2, duration=30).start()
    for _ in range(3):
        cup.play_round()
    assert cup.points() == [2 + 2 + 4, 0]
    late = cup.enter()
    club.run(9)
    assert (cup.view().status, cup.join(club.player())) == ("running", "forbidden")
    cup.play_round()
    assert (cup.view().status, cup.points()) == ("over", [12, 0, 0])
    assert club.notices(cup.players[0]) == ["paired", "tournament_over"]
    assert club.notices(late) == ["tournament_over"]


def test_a_drawn_knockout_match_is_replayed_once_and_then_goes_to_the_better_seed(club):
    cup = club.hold("knockout", 2).start()
    for _ in range(2):
        draw(*cup.tables())
        club.run(1.2)
    first, replay = (shown := cup.view()).pairings
    assert (replay.users, replay.round, replay.slot) == (first.users[::-1], 1, 0)
    assert (first.through, replay.through) == ([], [cup.players[0].user.id])
    assert (shown.status, cup.points(), cup.ranks()) == ("over", [1, 1], [0, 1])


def test_tables_of_three_score_by_place(club):
    cup = club.hold("swiss", 6, "heap", seats=3, rounds=1).start()
    assert (cup.play_out().status, cup.points()) == ("over", [1, 0.5, 0, 1, 0.5, 0])


@pytest.mark.parametrize("game", ["tictactoe", "patient"])
def test_a_no_show_loses_unrated_and_is_not_paired_until_they_come_back(club, game):
    cup = club.hold("swiss", 4, game, seats=2, rounds=3, rated=True).start()
    (absent, winner), played = cup.tables()
    cup.play_round([played])
    club.run(FIRST_MOVE + COUNTDOWN)
    shown = cup.view()
    assert (shown.pairings[0].points, shown.pairings[0].absent) == ([0, 1], [absent.user.id])
    assert [p.rating_change for p in club.archived(winner.state["match"]).summary.players] == [
        None,
        None,
    ]
    assert (shown.round, club.notices(absent)[-1]) == (2, "tournament_missed")
    assert cup.view(user=absent.user.id, round=2).pairings == []
    assert cup.join(absent) == "ok"
    cup.play_round()
    assert len(cup.view(user=absent.user.id, round=3).pairings) == 1


def test_a_tournament_to_which_nobody_comes_ends(club):
    cup = club.hold("round_robin", 3).start()
    club.run(2 * (FIRST_MOVE + COUNTDOWN + BREAK))
    assert cup.view().status == "over"


def test_a_realtime_match_to_which_nobody_comes_scores_nothing(club):
    cup = club.hold("knockout", 2, "drift", seats=2).start()
    club.skip(125)
    club.run(1.2)
    assert (cup.view().status, cup.view().pairings[0].places, cup.points()) == ("over", [], [0, 0])


def test_by_correspondence_a_table_sleeps_and_a_no_show_has_days(club):
    cup = club.hold("knockout", 2, clock={"days": 1}).start()
    club.run(COUNTDOWN)
    club.skip(DAY - 600)
    club.restart()
    club.run(1.2)
    assert cup.view().status == "running"
    club.skip(DAY + 1)
    club.run(2.2)
    assert (cup.view().status, cup.view().pairings[0].points) == ("over", [0, 1])


def test_a_late_entrant_joins_a_swiss_until_its_last_round_and_no_other_system_of_rounds(club):
    cup = club.hold("swiss", 3, rounds=2).start()
    late = cup.enter()
    cup.play_round()
    assert len(cup.view(user=late.user.id).pairings) == 1
    assert cup.join(club.player()) == "forbidden"
    for system in ("round_robin", "knockout"):
        assert club.hold(system, 2).start().join(late) == "forbidden"


@pytest.mark.parametrize(("system", "byes"), [("round_robin", 2), ("knockout", 0)])
def test_the_opponents_of_someone_who_has_withdrawn_get_byes(club, system, byes):
    cup = club.hold(system, 4).start()
    assert cup.leave(cup.players[0]) == "ok"
    shown = cup.play_out()
    assert (len(cup.view(user=cup.players[0].user.id).pairings), cup.points()[0]) == (1, 1)
    assert (cup.ranks()[0], len(shown.byes)) == (1, byes)


def test_leaving_before_the_start_deletes_the_entry_and_a_removed_player_stays_out(club):
    cup = club.hold("round_robin", 4)
    ada, ben, cy, dee = cup.players
    remove = partial(entries.remove, cup.organiser.user.id)
    assert cup.ask(partial(entries.remove, ada.user.id, ben.user.id)) == "forbidden"
    assert (cup.leave(dee), cup.ask(partial(remove, ben.user.id))) == ("ok", "ok")
    newcomer = cup.enter()
    club.restart()
    assert (cup.join(ben), cup.join(ada)) == ("forbidden", "ok")
    shown = cup.start().play_out()
    assert [each.user for each in shown.standings] == [ada.user, cy.user, newcomer.user]
    assert (shown.entrants, len(shown.pairings)) == (3, 3)


def test_a_banned_entrant_forfeits_and_is_withdrawn(club):
    cup = club.hold("swiss", 4, rounds=2).start()
    club.ban(cheat := cup.players[0])
    club.restart()
    club.run(1.2)
    cup.play_round()
    (pairing,) = cup.view(user=cheat.user.id).pairings
    assert pairing.points[pairing.users.index(cheat.user.id)] == 0
    assert (cup.play_out().round, cup.view().standings[-1].status) == (2, "withdrawn")


def test_a_ban_that_comes_before_the_table_wakes_forfeits_the_match(club):
    cup = club.hold("knockout", 2)
    club.hall.loader.passes_on = True
    cup.start()
    club.ban(cup.players[0])
    club.run(3)
    assert (cup.view().status, cup.points()) == ("over", [0, 1])


def test_a_match_that_is_aborted_counts_as_a_draw(club):
    cup = club.hold("swiss", 2, rounds=1).start()
    (players,) = cup.tables()
    club.hall.changes.act(players[0].live, lambda draft: draft.enter(Entry("abort")), None)
    club.run(1.2)
    assert (cup.view().status, cup.points()) == ("over", [0.5, 0.5])


@pytest.mark.parametrize("is_back", [False, True])
def test_a_parked_table_is_given_up_after_a_while_and_its_late_result_is_ignored(club, is_back):
    cup = club.hold("swiss", 2, "heap", seats=2, rounds=1).start()
    (players,) = cup.tables()
    club.restart([game for game in GAMES if game.name != "heap"])
    club.run(3)
    club.skip(100 if is_back else 121)
    club.run(1.2)
    club.restart()
    players[1].watch(players[1].table).do("resign")
    club.run(1.2)
    assert cup.view().pairings[0].points == ([1, 0] if is_back else [0.5, 0.5])
    assert club.disk.run(reading.survey, 0).scorecards == []


def test_a_table_that_is_damaged_does_not_hold_it_up(club):
    cup = club.hold("swiss", 2, "heap", seats=2, rounds=1)
    club.hall.loader.passes_on = True
    cup.start()
    club.disk.run(lambda db: db.execute(update(schema.rooms).values(room="damaged")))
    club.run(3)
    club.skip(121)
    club.run(1.2)
    assert cup.view().status == "over"


def test_it_is_cancelled_if_its_game_has_gone(club):
    cup = club.hold("swiss", 2, "heap", seats=2, starts_in=10)
    club.restart([game for game in GAMES if game.name != "heap"], downtime=10)
    club.run(1.2)
    assert (cup.view().cancelled, cup.view().pairings) == (True, [])


def test_cancelling_ends_it_as_it_stands(club):
    cup = club.hold("swiss", 2).start()
    tables = cup.tables()
    assert cup.ask(partial(progress.cancel, cup.players[0].user.id)) == "forbidden"
    assert cup.ask(partial(progress.cancel, cup.organiser.user.id)) == "ok"
    cup.play_round(tables)
    shown = cup.view()
    assert (shown.status, shown.cancelled, shown.playing, cup.points()) == ("over", True, 0, [0, 0])
    assert club.notices(cup.players[0])[-1] == "tournament_cancelled"


def test_it_starts_on_time_or_is_cancelled_for_want_of_entrants(club):
    enough, few = club.hold("swiss", 2, starts_in=5), club.hold("swiss", 1, starts_in=5)
    arena, forgotten = club.hold("arena", 0, starts_in=5), club.hold("swiss", 2)
    assert few.ask(partial(progress.start, few.organiser.user.id)) == "bad_request"
    club.run(6)
    statuses = [cup.view().status for cup in (enough, few, arena, forgotten)]
    assert statuses == ["running", "over", "running", "open"]
    club.jump(31 * DAY)
    assert forgotten.view().cancelled


def test_a_weekly_one_keeps_its_hour_and_stops_after_four_empty_weeks(club):
    cup = club.hold("swiss", 2, starts_in=7 * WEEK, weekly=True, time_zone=" europe/paris")
    hours, offsets = set(), set()
    while True:
        start = datetime.fromtimestamp(cup.view().starts_at, ZoneInfo("Europe/Paris"))
        hours.add((start.weekday(), start.hour, start.minute))
        offsets.add((start.utcoffset(), cup.id))
        club.jump(start.timestamp() - club.loop.wall())
        if not (coming := cup.view().next_week):
            break
        cup.id = coming
    assert (len(hours), len(offsets), len({offset for offset, _ in offsets})) == (1, 5, 2)


@pytest.mark.parametrize("fails", ["before", "after"])
def test_a_change_that_fails_is_made_once_in_the_end(club, fails):
    cup = club.hold("round_robin", 4).start()
    cup.play_round(cup.tables()[:1])
    for players in cup.tables():
        players[1].do("resign")
    club.disk.fails = fails
    club.run(BREAK)
    club.disk.fails = None
    club.run(BREAK)
    shown = cup.play_out()
    assert (len({frozenset(each.users) for each in shown.pairings}), sum(cup.points())) == (6, 6)
    assert len(shown.pairings) == 6


def test_two_directors_at_once_make_one_history(club):
    cup = club.hold("round_robin", 4)
    other = club.new_director()
    assert cup.ask(partial(entries.leave, "nobody"), other) == "ok"
    cup.start()
    assert cup.ask(partial(entries.join, club.player().user, 1000), other) == "unavailable"
    for _ in range(3):
        cup.play_round()
        club.director = club.new_director()
    assert (cup.view().status, cup.points()) == ("over", [3, 2, 1, 0])
    tables = [club.disk.run(directory.tables_of, player.user.id) for player in cup.players]
    assert list(map(len, tables)) == [3] * 4


def test_a_large_round_opens_a_few_tables_at_a_time_and_is_read_by_pages(club):
    cup = club.hold("swiss", 41, rounds=1)
    club.director.act(cup.id, partial(progress.start, cup.organiser.user.id))
    club.run()
    assert (cup.view().playing, len(cup.view().pairings)) == (8, 8)
    club.run(0.1)
    whole, page = cup.view(), cup.view(offset=10, limit=5, pairings=8)
    assert (whole.playing, whole.others, whole.earlier) == (20, [], None)
    assert (page.standings, page.pairings) == (whole.standings[10:15], whole.pairings[-7:])
    assert cup.view(before=page.earlier).pairings == whole.pairings[:-7]
    crosstable = cup.view(offset=10, limit=5, show="page")
    assert (len(crosstable.pairings), len(crosstable.others)) == (5, 5)


def test_an_arena_opens_its_tables_more_slowly_on_a_busy_server(club):
    cup = club.hold("arena", 34)
    club.disk.delay = 0.05
    club.director.act(cup.id, partial(progress.start, cup.organiser.user.id))
    counts = []
    for _ in range(2):
        club.run(0.25)
        counts.append(club.disk.run(lambda db: len(db.execute(schema.rooms.select()).all())))
    assert counts == [8, 16]
