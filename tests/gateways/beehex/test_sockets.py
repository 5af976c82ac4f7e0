import pytest

from tests.gateways.matches import ACROSS, CASUAL, place, start_beehex
from tests.gateways.peers import Account, BeeHex, eventually, http
from tests.support.client import Client, start_match

RANKED = {"ranked": True, "board_size": 5, "time_limit": 300}


def enter_room(meet, account, code, parameters=CASUAL):
    """The error that follows shows that the code has been dealt with, and got no reply."""
    socket = meet(BeeHex, account)
    socket.send(type=3, room_id=code, game_parameters=parameters)
    socket.send(type=5)
    socket.expect(0)
    return socket


def test_a_ranked_match_from_search_to_history(meet, accounts, ada):
    game, players = start_beehex(meet, accounts, RANKED)
    first, second = accounts
    place(players, ACROSS[:3])
    spectator = meet(BeeHex)
    assert spectator.join(game) == {
        "game_id": game,
        "game_parameters": RANKED,
        "grid": [[0] * 5, [1, 1, 0, 0, 0], [0] * 5, [0] * 5, [2, 0, 0, 0, 0]],
        "first_player_id": first.id,
        "second_player_id": second.id,
        "turn": 4,
    }
    assert first.post(f"/get_game/{game}").json()["moves"] == "1 4 6"
    place([*players, spectator], ACROSS[3:], 3)
    moves = " ".join(str(x + 5 * y) for x, y in ACROSS)
    end = {
        "type": 5,
        "status": 1,
        "moves": moves,
        "winningHexagons": sorted(map(list, ACROSS[::2])),
    }
    assert [socket.next() for socket in (*players, spectator)] == [end] * 3
    assert spectator.join(game)["turn"] == 12
    assert spectator.next() == end

    rating = ada.get(f"/api/users/{first.id}")["ratings"]["hex"]["rating"]
    assert first.post("/me").json()["mmr"] == rating > 1000
    casual, players = start_beehex(meet, accounts)
    players[0].send(type=5)
    assert players[1].next() == {"type": 5, "status": 2, "moves": "", "winningHexagons": []}
    newer, older = first.get(f"/get_games_by_user/{first.id}").json()
    assert older == {
        "gameId": game,
        "gameDate": first.post(f"/get_game/{game}").json()["gameDate"],
        "firstPlayerId": first.id,
        "secondPlayerId": second.id,
        "EloChangeFirstPlayer": rating - 1000,
        "EloChangeSecondPlayer": 1000 - rating,
        "moves": moves,
        "opponentId": second.id,
        "opponentUsername": second.name,
        "mmrAfterGame": rating,
    }
    unchanged = {"gameId": casual, "EloChangeFirstPlayer": 0, "mmrAfterGame": rating}
    assert newer == newer | unchanged


def test_a_refused_message_changes_nothing_and_a_disconnect_is_no_forfeit(meet, accounts):
    game, (first, second) = start_beehex(meet, accounts)
    place([first, second], [(0, 0)])
    spectator = meet(BeeHex)
    spectator.join(game)
    refused = [
        (second, {"type": 4, "x": x, "y": y}) for x, y in [(0, 0), (5, 0), (-1, 1), (1.0, 1)]
    ]
    refused += [(first, {"type": 4, "x": 2, "y": 2}), (first, {"type": 9})]
    refused += [(spectator, {"type": 4, "x": 2, "y": 2}), (spectator, {"type": 5})]
    refused += [(socket, {"type": 0, "game_parameters": CASUAL}) for socket in (first, spectator)]
    for socket, message in [*refused, (second, {"type": 2, "game_id": "nonsense"})]:
        socket.send(**message)
        assert socket.expect(0)["message"]
    second.close()
    second = meet(BeeHex, accounts[1])
    assert second.join(game)["turn"] == 2
    place([first, second, spectator], [(2, 2)], 1)


def test_a_search_is_one_ticket_and_goes_with_its_sockets(meet, accounts, ada):
    wanted = CASUAL | {"board_size": 13}
    tabs = [meet(BeeHex, accounts[0]) for _ in range(2)]
    for tab in tabs:
        tab.send(type=0, game_parameters=wanted)
        news = tab.expect(1)
        assert (news["game_parameters"], news["player_count"]) == (wanted, 1)
        assert news["elo_range"][0] < 1000 < news["elo_range"][1]
    for size in 4, 14:
        tabs[0].send(type=0, game_parameters=CASUAL | {"board_size": size})
        tabs[0].expect(0)
    for tab in tabs:
        tab.close()
    eventually(lambda: ada.post("/api/seeks", game="hex", options={"size": 3})["players"] == 1)
    ada.delete("/api/seeks")


@pytest.mark.parametrize("terms", [{"any_options": True}, {"options": {"swap": False, "size": 5}}])
def test_a_search_meets_a_seek_from_the_site(meet, accounts, ada, terms):
    player = meet(BeeHex, accounts[0])
    player.send(type=0, game_parameters=CASUAL)
    player.expect(1)
    with ada.socket() as site:
        site.send("seek", game="hex", **terms)
        table = site.next("found")["table"]
    game = player.join(player.expect(2)["game_id"])
    assert game["game_parameters"] == CASUAL
    seat = int(game["second_player_id"] == accounts[0].id)
    if seat:
        ada.move(table, 24)
        player.expect(4)
    player.send(type=4, x=1, y=3)
    player.expect(4)
    state = ada.state(table)
    assert state["view"]["cells"].index(seat) == 3 * 5 + 1
    assert "swap" not in state["moves"]
    for offer in "draw", "takeback":
        assert ada.refused("POST", f"/api/tables/{table}/{offer}") == (403, "forbidden")
    ada.move(table, 2)
    assert player.expect(4)["grid_array"][2][0] == 2 - seat
    assert accounts[0].get(f"/get_user/{ada.user['id']}").json()["username"] == ada.user["name"]


@pytest.mark.parametrize("code", ["our room", "a/b" * 20])
def test_a_room_starts_unranked_with_the_second_user_and_its_code_is_free_again(
    meet, accounts, code
):
    for first, second in accounts, accounts[::-1]:
        waiting, joining = enter_room(meet, first, code, RANKED), meet(BeeHex, second)
        enter_room(meet, first, code).close()
        joining.send(type=3, room_id=f" {code.upper()}", game_parameters=CASUAL)
        found = waiting.expect(2)
        assert joining.expect(2) == found
        game = waiting.join(found["game_id"])
        assert game["first_player_id"] == first.id
        assert game["game_parameters"] == RANKED | {"ranked": False}
        waiting.send(type=5)
        waiting.expect(5)


def test_a_room_can_be_joined_from_the_site_or_given_up(meet, accounts, ada):
    waiting = enter_room(meet, accounts[0], "tea")
    waiting.send(type=1)
    eventually(lambda: ada.request("GET", "/api/tables/tea").status_code == 404)
    waiting = enter_room(meet, accounts[0], "tea")
    assert ada.do("tea", "join")["match"] == waiting.expect(2)["game_id"]


def test_a_search_does_not_give_its_options_to_a_seeker_who_left_them_out(meet, accounts, ada):
    with ada.socket() as site:
        site.do("seek", game="hex")
        searchers = [meet(BeeHex, account) for account in accounts]
        searchers[0].send(type=0, game_parameters=CASUAL)
        # The second comes with a later wave of pairing.
        for _ in range(2):
            searchers[0].next()
        assert ada.get("/api/me")["status"] == "seeking"


def test_the_first_move_has_five_minutes_from_join_game(meet, accounts, ada, server):
    game, _ = start_beehex(meet, accounts, RANKED)
    site = accounts[0].on_site(server)
    [table] = site.get("/api/me")["tables"]
    assert table["match"] == game
    assert 240 < site.state(table["id"])["first_move_in"] <= 300


def test_a_game_in_a_room_is_listed_to_its_players_alone(meet, accounts, server):
    first, second = accounts
    waiting = enter_room(meet, first, "just us")
    meet(BeeHex, second).send(type=3, room_id="just us", game_parameters=CASUAL)
    game = waiting.join(waiting.expect(2)["game_id"])["game_id"]
    waiting.send(type=5)
    waiting.expect(5)

    def listed_to(token):
        url = f"{first.rest}/get_games_by_user/{first.id}"
        return [each["gameId"] for each in http.get(url, headers={"authorization": token}).json()]

    assert [listed_to(token) for token in ("", "stale", Account(server).token)] == [[]] * 3
    assert listed_to(first.token) == listed_to(second.token) == [game]


def test_only_matches_that_the_client_can_draw_are_shown(meet, server, accounts, ada):
    ben, spectator = Client.guest(server), meet(BeeHex)
    others = [{"options": {"size": 5}}, {"options": {"size": 4, "swap": False}}]
    tables = [start_match([ada, ben], "hex", **settings) for settings in others]
    for table in (*tables, start_match([ada, ben], "war")):
        match = ada.state(table)["match"]
        assert accounts[0].post(f"/get_game/{match}").status_code == 404
        spectator.send(type=2, game_id=match)
        spectator.expect(0)

    table = start_match([ada, ben], "hex", options={"size": 5, "swap": False})
    for player, cell in (ada, 0), (ben, 1), (ada, 2):
        match = player.move(table, cell)["match"]
    assert spectator.join(match)["turn"] == 4
    ben.do(table, "takeback")
    ada.do(table, "takeback")
    assert spectator.expect(3)["game"]["turn"] == 2
    ben.move(table, 7)
    assert spectator.expect(4)["turn"] == 3
    assert accounts[0].post(f"/get_game/{match}").json()["moves"] == "0 7"
