"""A table is parked under its players, as when it moves to a node whose rules do not fit it."""

import pytest
from msgspec.structs import replace

from tests.gateways import matches
from tests.gateways.in_process import in_process
from tests.gateways.peers import LEFT, MOVE, REFUSED, STATE, WAITING, BeeHex, eventually
from tests.support.client import Client
from turnhall.hall.storage import waking
from turnhall.hall.storage.parking import RULES_CHANGED
from turnhall.rules.errors import Disagreement

ERROR, GAME_END, ABORTED = 0, 5, 4


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with in_process(tmp_path_factory.mktemp("parked")) as server:
        yield server


@pytest.fixture
def park(server, monkeypatch):
    """Reads every table from the store again, under rules that refuse it. Gives the new matches."""
    hall = server.site.hall

    def refuse(*_):
        raise Disagreement("It does not fit.")

    def reload():
        for live in hall.tables:
            # The hall keeps what it has, unless the store's version is another.
            live.committed = replace(live.committed, version=live.committed.version - 1)
        hall.commits.halt(OSError("Read it again."), in_doubt=hall.tables)

    def park():
        rooms = [live.committed.room for live in hall.tables]
        monkeypatch.setattr(waking, "carry_on", refuse)
        server.soon(reload)
        return [room.match for room in rooms if room.in_match and not room.parked]

    return park


def ends_with_no_result(server, match):
    path = f"/api/matches/{match}"
    eventually(lambda: Client(server).request("GET", path).is_success)
    return Client(server).get(path)["outcome"]["places"] == []


def next_of(player, kind):
    return next(message for message in iter(player.next, None) if message["type"] == kind)


def test_connect4_players_are_let_go_though_one_is_moving(meet, server, park):
    first, second = matches.start_tcp(meet)
    matches.drop(first, second, [0, 1])
    [match] = park()
    eventually(lambda: any(live.committed.room.parked for live in server.site.hall.tables))
    first.send(0, MOVE)
    assert {first.next(), first.next()} == {LEFT, REFUSED}
    second.hears(LEFT)
    assert ends_with_no_result(server, match)
    first.send(1, STATE)
    first.hears(WAITING)


@pytest.mark.parametrize("start", [matches.start_cards, lambda meet: matches.start_relay(meet)[1]])
def test_cards_and_relay_clients_are_closed_with_the_reason(meet, server, park, start):
    players = start(meet)
    [match] = park()
    assert [player.farewell().reason for player in players] == [RULES_CHANGED] * 2
    assert ends_with_no_result(server, match)


def test_a_beehex_player_is_told_and_may_search_again_or_end_it(meet, park, accounts):
    _, (first, second) = matches.start_beehex(meet, accounts)
    matches.place([first, second], matches.ACROSS[:2])
    park()
    for player in first, second:
        assert next_of(player, ERROR)["message"] == RULES_CHANGED
    searcher = meet(BeeHex, accounts[0])
    searcher.send(type=0, game_parameters=matches.CASUAL)
    searcher.expect(1)
    second.send(type=5)
    assert next_of(second, GAME_END)["status"] == ABORTED


def test_a_turny_guest_is_told_and_may_go_to_another_room(meet, node, park):
    _, clients = matches.fill_turny(meet, node)
    first, second = matches.start_turny(clients)
    park()
    for client in first, second:
        assert client.expect("game:error") == {"code": "unavailable", "message": RULES_CHANGED}
    first.emit("client:create-private-room")
    assert first.until("room:created")
