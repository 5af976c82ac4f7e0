"""Three real nodes, PostgreSQL, NATS and nginx."""

import asyncio
import itertools
import json
import signal
from concurrent.futures import ThreadPoolExecutor
from copy import copy

import pytest
from websockets import ConnectionClosed

from tests.gateways import matches, peers
from tests.server.api.test_fair_play import HEX, is_refused, line, play
from tests.support.client import PASSWORD, Client, start_match
from tests.support.programs import until
from tests.support.witness import Witness
from tests.web.site.person import Person, take_turns
from turnhall.load import Crowd, Plan


def at(node, client):
    """The same user, through another node."""
    moved = copy(client)
    moved.url = node.url
    return moved


def insist(socket, kind, **fields):
    """What a client does on `unavailable`. Every try must be answered."""
    until(lambda: socket.ask(kind, **fields).get("code", "ok") != "unavailable")


def away_match(cluster, game="tictactoe", **settings):
    """A table on the first node, with a player on each of the other two."""
    home, *others = cluster.nodes
    players = [Client.guest(home), Client.guest(home)]
    table = start_match(players, game, **settings)
    assert cluster.owner_of(table) is home
    sockets = [at(node, player).socket() for node, player in zip(others, players, strict=True)]
    for socket in sockets:
        socket.do("watch", table=table)
    return table, *sockets


def test_a_match_over_http_with_each_request_at_another_node(cluster):
    ada, ben = Client.guest(cluster), Client.guest(cluster)
    table = ada.post("/api/tables", game="tictactoe", code="Far Away", countdown=0, ready=True)[
        "id"
    ]
    assert ben.refused("POST", "/api/tables", game="hex", code="faraway") == (409, "code_taken")
    ben.do("far away", "join", ready=True)
    for player, cell in zip((ada, ben) * 3, (0, 3, 1, 4), strict=False):
        player.move(table, cell)
    version = ben.state(table)["version"]
    with ThreadPoolExecutor() as threads:
        wait = lambda node: at(node, ben).state(table, after=version, wait=25)  # noqa: E731
        polls = [threads.submit(wait, node) for node in cluster.nodes]
        match = ada.move(table, 2)["match"]
        assert [poll.result()["outcome"]["places"] for poll in polls] == [[1, 2]] * 3
    assert len(ben.get(f"/api/matches/{match}")["log"]) == 5
    assert ben.refused("GET", "/api/tables/nowhere") == (404, "not_found")


def test_a_big_tables_patches_and_lines_cross_nodes(cluster):
    home, away, _ = cluster.nodes
    ada = Client.guest(home)
    table = ada.post("/api/tables", game="tally", seats=20)["id"]
    with at(away, ada).socket() as socket:
        socket.do("watch", table=table, patches=True)
        socket.do("chat", table=table, text="hello")
        assert socket.last("table_patch")["said"][0]["text"] == "hello"
        socket.do("watch", table=table, lines=True)
        socket.do("chat", table=table, text="again")
        assert (socket.last("chat")["text"], len(socket.last("table")["chat"])) == ("again", 1)


def test_moves_keep_their_order_and_presence_chat_and_bots_cross_nodes(cluster):
    table, ada, ben = away_match(cluster, "tally")
    with ada, ben:
        for turn in range(99):
            ada.send("move", table=table, turn=turn, move=turn)
        ada.do("move", table=table, turn=99, move=99)
        assert ada.last("state")["view"][0] == list(range(100))
        ada.do("chat", table=table, text="hello")
        until(lambda: ben.next("table")["chat"])
        ada.raw.close()
        until(lambda: not ben.next("table")["players"][0]["present"])
    cy = Client.guest(cluster.nodes[0])
    table, cy = start_match([cy], bots=["easy"]), at(cluster.nodes[1], cy)
    cy.move(table, 4)
    assert cy.until(table, lambda state: state["moves"])["ply"] == 2


def test_the_lobby_and_a_users_tables_are_the_same_everywhere(cluster):
    first, second, third = cluster.nodes
    ada = Client.guest(first)
    with Client(second).socket() as lobby:
        lobby.do("watch_lobby")
        table = ada.post("/api/quick_join", game="war")["id"]
        until(lambda: table in [item["id"] for item in lobby.next("lobby")["items"]])
    assert Client.guest(third).post("/api/quick_join", game="war")["id"] == table
    assert [mine["id"] for mine in at(third, ada).get("/api/me")["tables"]] == [table]


def test_a_seats_view_goes_only_to_the_node_that_serves_it(cluster):
    taps = [[], [], []]
    for node, tap in zip(cluster.nodes, taps, strict=True):
        node.to_nats.tap = tap
    _, *sockets = away_match(cluster, "secrets")
    views = [json.dumps(s.last("state")["view"], separators=",:").encode() for s in sockets]
    assert views[0] != views[1]
    found = [[view in b"".join(tap) for view in views] for tap in taps]
    assert found == [[False, False], [True, False], [False, True]]
    for socket in sockets:
        socket.raw.close()


def test_a_view_larger_than_a_nats_message_arrives_whole(cluster):
    table, ada, ben = away_match(cluster, "bulky")
    with ada, ben:
        move = ada.last("state")["moves"][0]
        for turn in range(40):
            ada.send("move", table=table, turn=turn, move=move)
        assert ben.next("state", ply=40)["view"] == ada.next("state", ply=40)["view"]


def test_a_revoked_token_and_a_new_name_reach_the_other_nodes(cluster):
    first, second, third = cluster.nodes
    ada, ben = Client.guest(first), Client.guest(first)
    table = start_match([ada, ben])
    at(second, ada).post("/api/users", name="Ada Far", password="correct horse")
    assert at(third, ben).get(f"/api/tables/{table}")["players"][0]["user"]["name"] == "Ada Far"
    with at(third, ben).socket() as socket:
        at(second, ben).delete("/api/logins")
        with pytest.raises(ConnectionClosed) as closed:
            socket.next()
        assert closed.value.rcvd.code == 4401


def test_losses_on_three_nodes_at_once_each_change_the_rating_once(cluster):
    ada, ben = Client.registered(cluster), Client.registered(cluster)
    homes = cluster.nodes * 3
    tables = [start_match([at(node, ada), ben], rated=True) for node in homes]
    # A match is rated only once both have moved.
    for table in tables:
        ada.move(table, 0), ben.move(table, 1)
    with ThreadPoolExecutor(9) as threads:
        list(threads.map(lambda node, t: at(node, ada).do(t, "resign"), homes, tables))
    assert ada.get(f"/api/users/{ada.user['id']}")["ratings"]["tictactoe"]["matches"] == 9
    assert Witness().check(cluster.postgres.url())["faults"] == []


def test_each_gateways_clients_meet_across_nodes(cluster):
    nodes, met = itertools.cycle(cluster.nodes), []

    def meet(kind, *arguments):
        met.append(kind(next(nodes), *arguments))
        return met[-1]

    matches.win_tcp(*matches.start_tcp(meet))
    assert len(matches.play_cards(*matches.start_cards(meet))) > 10
    accounts = [peers.Account(node) for node in cluster.nodes[:2]]
    _, players = matches.start_beehex(meet, accounts)
    matches.place(players, matches.ACROSS)
    for code in "tea", "tea", "a/b":
        friends = [meet(peers.BeeHex, account) for account in accounts]
        for friend in friends:
            friend.send(type=3, room_id=code, game_parameters=matches.CASUAL)
        [game] = {friend.expect(2)["game_id"] for friend in friends}
        friends[0].join(game)
        friends[0].send(type=5)
        friends[0].expect(5)

    game, members = matches.start_relay(meet, 3, mapInfo="earth")
    lobbies = [peers.http.get(f"{n.gateways['relay']}/games/{game}").json() for n in cluster.nodes]
    assert [(len(lobby["players"]), lobby["mapInfo"]) for lobby in lobbies] == [(3, "earth")] * 3
    for node in cluster.nodes:
        node.to_nats.loss = 0.05
    for number in range(30):
        for member in members:
            member.send(playerMessage={"n": number})
    heard = [[member.next()["playerMessage"] for _ in range(90)] for member in members]
    assert heard[0] == heard[1] == heard[2]
    assert [m["n"] for m in heard[0] if m["playerID"] == members[1].id] == list(range(30))
    members[0].close()
    assert members[1].next() == {"playerLeftGame": members[0].id}
    for peer in met:
        peer.close()


def test_seekers_on_different_nodes_meet_once_though_the_leader_dies(cluster):
    leader = cluster.leader()
    players = [Client.guest(node) for node in cluster.nodes if node is not leader]
    with players[0].socket() as ada, players[1].socket() as ben:
        ada.do("seek", game="connect4")
        leader.kill()
        insist(ben, "seek", game="connect4")
        table = ada.next("found")["table"]
        assert ben.next("found")["table"] == table
        ada.do("watch", table=table)
    for player in players:
        assert [mine["id"] for mine in player.get("/api/me")["tables"]] == [table]


def test_a_dead_nodes_tables_are_taken_unasked_and_nobody_pays_for_the_gap(cluster):
    home = cluster.nodes[0]
    unwatched = start_match([Client.guest(home), Client.guest(home)])
    ticking, rider, other = away_match(cluster, "drift")
    table, ada, ben = away_match(cluster, clock={"initial": 600})
    with ada, ben, rider, other:
        ada.do("move", table=table, turn=0, move=0)
        ben.do("move", table=table, turn=0, move=1)
        home.kill()
        until(lambda: cluster.owner_of(unwatched) not in (home, None))
        assert (
            ada.next("state", running=[0], version=ben.last("state")["version"] + 1)["clocks"][0]
            > 599
        )
        insist(ada, "move", table=table, turn=1, move=2)
        assert ben.next("state", ply=3)["view"]["cells"][:3] == [0, 1, 0]
        rider.next("state", table=ticking, status="countdown")
        rider.next("state", table=ticking, status="playing")


def test_a_node_that_was_paused_past_its_lease_neither_stores_nor_shows_a_move(cluster):
    home, away, _ = cluster.nodes
    ada, ben = Client.guest(home), Client.guest(home)
    table = start_match([ada, ben])
    with ada.socket() as stale, at(away, ada).socket() as fresh:
        stale.do("watch", table=table)
        home.send(signal.SIGSTOP)
        stale.send("move", table=table, turn=0, move=8, id="late")
        until(lambda: cluster.owner_of(table) not in (home, None))
        insist(fresh, "move", table=table, turn=0, move=4)
        home.send(signal.SIGCONT)
        assert stale.next("ok", "error", id="late")["code"] in ("stale_turn", "unavailable")
        insist(stale, "watch", table=table)
        boards = [message["view"]["cells"] for message in stale.heard if "view" in message]
        assert (boards[-1][4], {board[8] for board in boards}) == (0, {None})


def test_a_deletion_reaches_a_table_whose_node_is_out_of_reach(cluster):
    home, away, _ = cluster.nodes
    ada, leaver = Client.guest(home), Client.guest(home, name="Out of reach")
    table = start_match([ada, leaver])
    leaver.do(table, "chat", text="Goodbye")
    home.send(signal.SIGSTOP)
    at(away, leaver).post("/api/me/delete")
    [[room]] = cluster.postgres.query("SELECT room FROM rooms WHERE id = %s", table)
    assert ("Out of reach" in room, "Goodbye" in room) == (False, False)
    assert at(away, ada).until(table, lambda state: state["status"] == "over")


@pytest.mark.parametrize("service", ["to_postgres", "to_nats"])
def test_a_node_that_is_cut_off_loses_its_tables_and_later_rejoins(cluster, service):
    home = cluster.nodes[0]
    table, ada, ben = away_match(cluster)
    with ada, ben:
        getattr(home, service).pull()
        insist(ada, "move", table=table, turn=0, move=4)
        ben.next("state", ply=1)
        assert cluster.owner_of(table) is not home
        getattr(home, service).plug()
        until(lambda: Client(home).request("GET", "/api/ready").is_success)
        assert Client(home).state(table)["ply"] == 1


def test_a_node_that_is_told_to_stop_hands_over_and_no_request_fails(cluster):
    home = cluster.nodes[0]
    table, ada, ben = away_match(cluster, "tally")
    with ada, ben, ThreadPoolExecutor() as threads:
        stopping, turn = threads.submit(home.stop), 0
        while not stopping.done() or turn < 3:
            ada.do("move", table=table, turn=turn, move=turn % 1000)
            turn += 1
        assert stopping.result() == 0
        assert len(ben.next("state", ply=turn)["view"][0]) == turn
    assert cluster.owner_of(table) not in (home, None)


def test_play_goes_on_through_lost_messages_and_a_restart_of_each_service(cluster):
    witness = Witness()
    crowd = Crowd([cluster.url.replace("http", "ws") + "/ws"], witness)

    async def every_table_moves():
        marks = [table.players[0].state.version + 3 for table in crowd.tables]
        tables = list(zip(crowd.tables, marks, strict=True))
        has_moved = lambda: all(p.state.version > n for t, n in tables for p in t.players)  # noqa: E731
        await asyncio.to_thread(until, has_moved)

    async def play():
        await crowd.seat(Plan("connect4", 6, rate=120, settings={"rated": True}))
        crowd.play()
        for node in cluster.nodes:
            node.to_nats.loss = 0.05
        await asyncio.to_thread(until, lambda: sum(n.to_nats.lost for n in cluster.nodes) > 20)
        await every_table_moves()
        for node in cluster.nodes:
            node.to_nats.loss = 0
        for service in (cluster.postgres, cluster.nats):
            await asyncio.to_thread(service.stop)
            await asyncio.to_thread(service.start)
            await every_table_moves()
        crowd.leave()

    asyncio.run(play())
    figures = witness.check(cluster.postgres.url())
    assert figures["faults"] == []
    assert figures["moves"] > 50


def test_two_browsers_finish_a_rated_timed_match_whose_node_is_killed(cluster, browser):
    home, *others = cluster.nodes
    people = cy, di = [Person(browser.new_context().new_page(), node.url) for node in others]
    for person, name in (cy, "Cy"), (di, "Di"):
        person.register(name)
    cy.site = home.url
    settings = {"rated": True, "clock": {"initial": 180}, "countdown": 0, "ready": True}
    table = cy.ask("tables", game="connect4", **settings)["id"]
    cy.site = others[0].url
    di.ask(f"tables/{table}/join", ready=True)
    for person in people:
        person.open(f"/t/{table}")
    take_turns(cy, di, [0, 1, 0, 1])
    cy.sees_moves(4)
    assert cluster.owner_of(table) is home
    home.kill()
    take_turns(cy, di, [0, 1, 0])
    cy.is_told("You win!")
    di.is_told("Cy wins")
    cy.sees("#seats .seat:first-child .rating", "+")
    for person in people:
        assert person.errors == []
        person.page.context.close()


def test_no_node_judges_a_position_that_is_being_played_on_another(cluster):
    table, ada, _ = play(cluster.nodes[0], "hex", HEX)
    assert [is_refused(Client(node), line("hex", HEX)) for node in cluster.nodes] == [True] * 3
    ada.do(table, "resign")
    assert not is_refused(Client(cluster.nodes[1]), line("hex", HEX))


def test_a_guests_matches_follow_a_login_at_another_node(cluster):
    home, away, _ = cluster.nodes
    guest, ben, account = Client.guest(home), Client.guest(home), Client.registered(away)
    finished = guest.do(start_match([guest, ben]), "resign")["match"]
    shared = guest.do(start_match([guest, account]), "resign")["match"]
    table = start_match([guest, ben])
    at(away, guest).post("/api/logins", name=account.user["name"], password=PASSWORD)
    account.move(table, 4)
    running = ben.do(table, "resign")["match"]
    history = account.get(f"/api/users/{account.user['id']}/matches")["items"]
    assert [match["id"] for match in history] == [running, shared, finished]
    assert len(ben.get(f"/api/users/{account.user['id']}/matches")["items"]) == 2
