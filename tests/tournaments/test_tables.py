"""What a tournament's table allows."""

import pytest

from tests.tournaments.club import COUNTDOWN


def test_the_match_starts_by_itself_and_names_its_tournament(club):
    cup = club.hold("swiss", 2).start()
    ((first, _),) = cup.tables()
    assert (first.room["tournament"], first.room["without"]) == (cup.id, ["abort", "rematch"])
    assert first.room["clock"] == {"initial": 300, "increment": 3}
    assert (first.state["status"], first.state.get("can_abort", False)) == ("countdown", False)


def test_nobody_can_abort_it_change_it_or_play_it_again(club):
    cup = club.hold("swiss", 2).start()
    ((first, second),) = cup.tables()
    stranger = club.player().watch(first.table)
    tries = [("abort", {}), ("configure", {"rated": True}), ("remove", {"seat": 1})]
    tries += [("move_seat", {"seat": 0, "to": 1}), ("add_bot", {}), ("start", {})]
    assert {first.ask(kind, **fields) for kind, fields in tries} == {"forbidden"}
    second.do("leave")
    assert {first.ask(kind, **fields) for kind, fields in [*tries, ("ready", {})]} == {"forbidden"}
    assert stranger.ask("join") == "forbidden"


@pytest.mark.parametrize("way_out", ["leave", "resign"])
def test_going_in_the_countdown_loses(club, way_out):
    cup = club.hold("swiss", 2, rounds=1).start()
    ((first, _),) = cup.tables()
    first.do(way_out)
    club.run(1.2)
    assert cup.view().pairings[0].points == [0, 1]


def test_a_command_that_comes_as_the_table_wakes_finds_the_match_begun(club):
    cup = club.hold("swiss", 2, rounds=1)
    club.hall.loader.passes_on = True
    (pairing,) = cup.start().view().pairings
    first = cup.players[0]
    first.table = pairing.table
    assert first.live.working.room.match is None
    assert first.ask("unready") == "forbidden"


def test_where_players_drop_in_nobody_else_can_and_the_last_to_stay_wins(club):
    cup = club.hold("knockout", 3, "cafe", seats=3).start()
    ((first, second, third),) = cup.tables()
    club.run(COUNTDOWN)
    first.do("leave")
    assert (first.ask("join"), second.ask("add_bot")) == ("forbidden", "forbidden")
    third.do("leave")
    club.run(1.2)
    assert (cup.view().pairings[0].places, cup.view().standings[0].user) == ([2, 1, 2], second.user)
