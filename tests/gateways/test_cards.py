import json
import re

import pytest

from tests.gateways.matches import play_cards, start_cards
from tests.gateways.peers import Cards
from tests.support.client import Client
from turnhall import Match, load_game
from turnhall.gateways.cards import CARD_IDS

AT_FIRST = {"winner": -1, "endgame": -1, "deck": "", "winnercards": "", "numcardsleft": 26}


def test_the_card_ids():
    ids = {"AC": 1, "QC": 4, "TC": 45, "2C": 46, "9C": 53, "TD": 5, "2D": 6, "AD": 14, "QD": 17}
    ids |= {"TH": 18, "9H": 26, "AH": 27, "JH": 28, "joker": 31, "TS": 32, "KS": 43, "QS": 44}
    assert {card: CARD_IDS[card] for card in ids} == {card: f"c{n}" for card, n in ids.items()}
    assert len(set(CARD_IDS.values())) == 53


def test_logins_are_paired_as_they_arrive(meet):
    first = meet(Cards, " Ada  Lovelace ")
    own = first.record
    assert own == AT_FIRST | {
        "id": own["id"],
        "event": 3,
        "username": "Ada Lovelace",
        "activecardid": "c31",
        "activeplayerid": own["id"],
        "registertionnum": 0,
        "players": [],
    }
    first.play()
    first.send(event=2, username="Again")
    second = meet(Cards, "Ada Lovelace")
    theirs = {**own, "id": second.record["id"], "registertionnum": 1}
    del own["players"], theirs["players"]
    assert theirs["id"] != own["id"]
    assert second.record == theirs | {"players": [own | {"event": 4}]}
    assert first.next() == own | {"event": 4, "players": [theirs]}


def test_a_match_is_correct_war_and_shows_no_card_before_it_is_turned(meet, ada):
    players = start_cards(meet)
    [table] = ada.get("/api/tables", status="playing", game="war")["items"]
    replies = play_cards(*players)
    record = ada.get(f"/api/matches/{table['match']}")
    match = Match(load_game("war"), seed=bytes.fromhex(record["seed"]))
    ids, public = [player.record["id"] for player in players], {"c31"}
    for pair in replies:
        seat, leader, tricks = match.active[0], match.state.leader, match.state.tricks_played
        match.play(seat, "turn")
        view = match.view(None)
        is_taken = view.tricks_played > tricks
        laid = (view.last_trick if is_taken else view.trick).cards
        public.add(CARD_IDS[laid[seat][-1]])
        for own, reply in enumerate(pair):
            assert set(re.findall(r"c\d+", json.dumps(reply))) <= public
            assert reply["players"] == [{k: v for k, v in pair[1 - own].items() if k != "players"}]
            assert (reply["event"], reply["numcardsleft"]) == (6, view.piles[own])
            assert reply["deck"] == CARD_IDS[laid[leader][-1]]
        assert pair[seat]["activecardid"] == CARD_IDS[laid[seat][-1]]
        if is_taken:
            assert pair[0]["winnercards"] == f"{pair[seat]['activecardid']}_{pair[0]['deck']}"
            assert pair[0]["winner"] == ids[view.last_trick.winner]
    places, last = match.outcome.places, replies[-1][0]
    assert last["endgame"] == (-1 if places == [1, 1] else ids[places.index(1)])
    assert last["activeplayerid"] == -1


def test_a_play_counts_for_its_socket_whatever_its_id(meet):
    first, second = start_cards(meet)
    first.send(event=5, username="Ben", id=second.record["id"])
    played = first.next()
    assert (played["numcardsleft"], played["players"][0]["numcardsleft"]) == (25, 26)


def test_whoever_stays_wins_and_can_still_draw_every_card(meet):
    first, second = start_cards(meet)
    first.close()
    end = second.next()
    assert (end["event"], end["endgame"], end["deck"]) == (6, second.record["id"], "c31")
    assert end["players"][0]["activecardid"] == "c31"


def test_it_is_nobodys_turn_once_the_match_is_over(meet):
    first, second = start_cards(meet)
    first.close()
    end = second.next()
    assert end["activeplayerid"] == end["players"][0]["activeplayerid"] == -1


def test_a_waiting_client_is_joined_from_the_lobby(meet, server):
    player, site = meet(Cards, "Hopper"), Client.registered(server, "Hopper")
    [table] = site.get("/api/tables", game="war")["items"]
    assert re.fullmatch(r"Hopper #\w{4}", table["players"][0]["user"]["name"])
    assert site.do(table["id"], "join")["status"] == "playing"
    assert player.next()["players"][0]["username"] == "Hopper"
    player.play()
    led = player.next()["deck"]
    site.move(table["id"], "turn")
    assert player.next()["deck"] == led


def test_nobody_can_draw_the_client_into_a_second_match(meet, server, ada):
    meet(Cards, "Ada")
    [table] = ada.get("/api/tables", game="war")["items"]
    for command in "join", "leave":
        ada.do(table["id"], command)
    stranger = Client.guest(server)
    assert stranger.refused("POST", f"/api/tables/{table['id']}/join") == (403, "forbidden")


@pytest.mark.parametrize("name", ["", " \u200b ", None, 7])
def test_a_login_with_no_name_is_told_why(meet, name):
    player = meet(Cards)
    player.send(event=2, username=name)
    assert "name" in player.farewell().reason


def test_a_login_cannot_pose_as_one_of_the_sites_bots(meet):
    player = meet(Cards)
    player.send(event=2, username="Bot (strong)")
    assert "reserved" in player.farewell().reason
