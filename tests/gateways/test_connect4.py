import re
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from tests.gateways.matches import drop, pair_tcp, start_tcp, win_tcp
from tests.gateways.peers import (
    CHOOSE,
    COLOUR,
    DRAW,
    FIRST,
    LEFT,
    LOST,
    MOVE,
    REFUSED,
    SECOND,
    STATE,
    WAITING,
    WON,
    Tcp,
)
from tests.web.site.person import Person

FULL_BOARD = [*[0, 1] * 3, *[1, 0] * 3, *[2, 3] * 3, *[3, 2] * 3, *[4, 5] * 3, 6, 4, 5, 4, 5, 4, 5]
FULL_BOARD += [6] * 5


def test_a_choice_of_colour_can_change_until_both_have_confirmed(meet):
    ada, ben = pair_tcp(meet)
    ada.send(4, COLOUR, 0x84, COLOUR)
    ben.hears((4, COLOUR), (0x84, COLOUR))
    ben.send(0x84, COLOUR)
    ben.hears(REFUSED)
    ada.send(0xFF, COLOUR)
    ben.hears((0xFF, COLOUR))
    ben.send(0x84, COLOUR, 0x88, COLOUR)
    ada.hears((0x84, COLOUR), (0x88, COLOUR))
    ada.send(0x84, COLOUR)
    ada.hears(FIRST)
    ben.hears((0x84, COLOUR), SECOND)


def test_a_colour_that_the_client_does_not_know_is_shown_as_one_that_is_free(meet, ada):
    table = ada.post("/api/tables", game="connect4", public=True)["id"]
    ada.do(table, "colour", colour=12)
    player = meet(Tcp)
    player.hears(CHOOSE, (0x83, COLOUR))
    player.send(9, COLOUR, 0x89, COLOUR, 0x83, COLOUR)
    player.hears(REFUSED, REFUSED, (0x84, COLOUR))
    ada.do(table, "leave")


def test_a_rematch_keeps_the_colours_and_rotates_the_seats(meet, ada):
    first, second = start_tcp(meet)
    [table] = ada.get("/api/tables", status="playing", game="connect4")["items"]
    win_tcp(first, second)
    first.send(0x85, COLOUR)
    first.hears(REFUSED)
    for player in first, second:
        player.send(1, STATE)
    first.hears(SECOND)
    second.hears(FIRST)
    assert [p["colour"] for p in ada.get(f"/api/tables/{table['id']}")["players"]] == [1, 0]
    assert len(ada.get(f"/api/matches/{table['match']}")["log"]) == 7
    drop(second, first, FULL_BOARD)
    for player in first, second:
        player.hears(DRAW)


def test_what_is_illegal_or_out_of_phase_is_refused_and_not_relayed(meet):
    first, second = start_tcp(meet)
    second.send(3, MOVE)
    second.hears(REFUSED)
    first.send(7, MOVE, 255, MOVE, 2, COLOUR, 1, STATE, 0, 0, 0, 9)
    first.hears(*[REFUSED] * 6)
    drop(first, second, [3] * 6)
    first.send(3, MOVE)
    first.hears(REFUSED)
    drop(first, second, [2])
    alone = meet(Tcp)
    alone.send(0, MOVE, 0, COLOUR)
    alone.hears(WAITING, REFUSED, REFUSED)


def test_messages_may_be_split_and_joined_anywhere(meet):
    first, second = pair_tcp(meet)
    first.send(1, COLOUR, 2)
    second.hears((1, COLOUR))
    first.send(COLOUR, 3, COLOUR, 0x83)
    second.hears((2, COLOUR), (3, COLOUR))
    first.send(COLOUR)
    second.hears((0x83, COLOUR))


def test_a_player_whose_opponent_leaves_can_meet_another(meet):
    first, second = pair_tcp(meet)
    second.close()
    first.hears(LEFT, WAITING)
    meet(Tcp).hears(CHOOSE)
    first.hears(CHOOSE)


def test_a_last_move_counts_though_its_player_hangs_up_at_once(meet):
    first, second = start_tcp(meet)
    first.send(5, MOVE)
    first.close()
    second.hears((5, MOVE), LEFT)
    second.send(1, STATE)
    second.hears(WAITING)
    meet(Tcp).hears(CHOOSE)
    second.hears(CHOOSE)


def test_a_crowd_is_paired_off(meet):
    with ThreadPoolExecutor(10) as pool:
        crowd = list(pool.map(meet, [Tcp] * 20))
    greetings = [player.next() for player in crowd]
    assert sorted(greetings) == [WAITING] * 10 + [CHOOSE] * 10


def test_a_newcomer_takes_only_a_table_that_it_can_speak(meet, ada):
    timed = ada.post("/api/tables", game="connect4", public=True, clock={"initial": 60})["id"]
    plain = ada.post("/api/tables", game="connect4", public=True, ready=True)["id"]
    player = meet(Tcp)
    player.send(0x80, COLOUR)
    player.hears(CHOOSE, (0x81, COLOUR), SECOND)
    assert ada.refused("POST", f"/api/tables/{plain}/draw") == (403, "forbidden")
    ada.do(plain, "resign")
    player.hears(WON)
    ada.do(timed, "leave")


def test_a_browser_plays_a_tcp_client(meet, server, browser):
    player = meet(Tcp)
    player.hears(WAITING)
    with browser.new_context(reduced_motion="reduce") as context:
        context.set_default_timeout(30_000)
        person = Person(context.new_page(), server.url)
        person.ask("guests")
        [table] = person.get("tables")["items"]
        person.ask(f"tables/{table['id']}/join")
        player.hears(CHOOSE)
        person.open(f"/t/{table['id']}")
        person.button("Purple").hover()
        player.hears((4, COLOUR))
        player.send(3, COLOUR)
        person.page.get_by_role("button", name=re.compile("Green, Guest .* looking")).wait_for()
        player.send(0x83, COLOUR)
        person.press("Purple")
        player.hears((0x84, COLOUR))
        person.press("Ready")
        player.hears(FIRST)
        for column in 0, 1, 0, 1:
            player.send(column, MOVE)
            person.page.locator("#headline", has_text="Your turn").wait_for()
            expect(person.button("Offer draw")).to_have_count(0)
            person.play(6)
            player.hears((6, MOVE))
        player.hears(LOST)
        player.send(1, STATE)
        person.page.get_by_role("button", name=re.compile("rematch", re.I)).click()
        player.hears(SECOND)
        assert person.errors == []
