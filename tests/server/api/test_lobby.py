from concurrent.futures import ThreadPoolExecutor

from tests.support.client import Client, start_match


def test_newcomers_who_arrive_together_fill_tables_in_pairs(server):
    players = [Client.guest(server) for _ in range(6)]
    with ThreadPoolExecutor(6) as threads:
        tables = list(threads.map(lambda p: p.post("/api/quick_join", game="war")["id"], players))
    assert sorted(map(tables.count, set(tables))) == [2, 2, 2]


def test_it_takes_the_oldest_casual_table_and_passes_over_the_rest(server, ada, ben):
    def table(**settings):
        return ada.post("/api/tables", **{"game": "trails", "public": True} | settings)["id"]

    table(seats=3), table(public=False)
    assert ben.refused("POST", "/api/quick_join", game="trails", or_create=False) == (
        404,
        "not_found",
    )
    oldest, newer = table(), table()
    assert ben.post("/api/quick_join", game="trails")["id"] == oldest
    assert ben.post("/api/quick_join", game="trails", or_create=False)["id"] == newer


def test_the_lobby_lists_public_tables_newest_first_in_pages(ada, ben, nobody):
    def listed(**query):
        page = nobody.get("/api/tables", **query)
        return [table["id"] for table in page["items"]], page["next"]

    games = ("hex", "connect4") * 3
    opened = [ada.post("/api/tables", game=game, public=True)["id"] for game in games][::-1]
    ada.post("/api/tables", game="hex")
    playing = start_match([ada, ben], public=True)
    first, cursor = listed(limit=4)
    assert first + listed(limit=2, cursor=cursor)[0] == opened
    assert listed(game="HEX", limit=3)[0] == opened[1::2]
    assert listed(status="playing", limit=1)[0] == [playing]


def test_a_poll_of_the_lobby_returns_when_a_table_opens(ada, nobody):
    tag = nobody.get("/api/tables", game="fifteen")["tag"]
    with ThreadPoolExecutor(1) as thread:
        poll = thread.submit(nobody.get, "/api/tables", game="fifteen", after=tag, wait=25)
        table = ada.post("/api/tables", game="fifteen", seats=2, public=True)["id"]
        assert poll.result()["items"][0]["id"] == table


TERMS = {
    "game": "hex",
    "options": {"size": 6},
    "seats": 2,
    "rated": False,
    "clock": {"initial": 77, "increment": 1},
}
LISTED = [TERMS | {"any_options": False, "players": 1}]


def test_a_seek_is_shown_to_all_but_its_maker_and_can_be_sent_back(ada, ben, nobody, driver):
    with ada.socket() as seeker, ben.socket() as other, nobody.socket() as stranger:
        for socket in seeker, other, stranger:
            socket.do("watch_lobby")
        seeker.do("seek", **TERMS)
        lobby = other.next("lobby", seeks=LISTED)
        assert ben.get("/api/tables")["tag"] == lobby["tag"]
        assert ada.get("/api/tables")["seeks"] == []
        assert ben.get("/api/tables", game="war")["seeks"] == []
        assert ben.get("/api/tables", status="playing")["seeks"] == []
        stranger.next("lobby", seeks=LISTED)
        stranger.send("hello", token=ada.token)
        stranger.next("lobby", seeks=[])

        other.send("seek", **lobby["seeks"][0])
        assert other.next("found") == seeker.next("found")
        assert not any(message.get("seeks") == LISTED for message in seeker.heard)
        other.next("lobby", seeks=[])


def test_a_poll_of_the_lobby_returns_when_a_seek_comes_or_goes(ada, nobody):
    page = nobody.get("/api/tables", game="hex")
    ada.post("/api/seeks", **TERMS)
    page = nobody.get("/api/tables", game="hex", after=page["tag"], wait=25)
    assert page["seeks"] == LISTED
    ada.delete("/api/seeks")
    assert nobody.get("/api/tables", game="hex", after=page["tag"], wait=25)["seeks"] == []
