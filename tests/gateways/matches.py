"""How each protocol starts a match and plays it out. `meet` makes a client."""

from tests.gateways.peers import (
    CHOOSE,
    COLOUR,
    FIRST,
    LOST,
    MOVE,
    SECOND,
    WAITING,
    WON,
    BeeHex,
    Cards,
    Relay,
    Tcp,
    Turny,
)

CASUAL = {"ranked": False, "board_size": 5, "time_limit": 0}
# The first player crosses row 1 from left to right, with a spare stone beside it.
ACROSS = [(1, 0), (4, 0), (1, 1), (4, 1), (0, 1), (4, 2), (1, 2), (4, 3), (1, 3), (3, 0), (1, 4)]


def pair_tcp(meet):
    first = meet(Tcp)
    first.hears(WAITING)
    second = meet(Tcp)
    first.hears(CHOOSE)
    second.hears(CHOOSE)
    return first, second


def start_tcp(meet):
    first, second = pair_tcp(meet)
    first.send(0x80, COLOUR)
    second.hears((0x80, COLOUR))
    second.send(0x81, COLOUR)
    first.hears((0x81, COLOUR), FIRST)
    second.hears(SECOND)
    return first, second


def drop(first, second, columns):
    for column in columns:
        first.send(column, MOVE)
        second.hears((column, MOVE))
        first, second = second, first


def win_tcp(first, second):
    drop(first, second, [0, 1, 0, 1, 0, 1, 0])
    first.hears(WON)
    second.hears(LOST)


def start_cards(meet):
    first, second = meet(Cards, "Ada"), meet(Cards, "Ben")
    assert first.next()["event"] == 4
    return first, second


def play_cards(first, second):
    """Every pair of replies, to the end of the match."""
    players = {player.record["id"]: player for player in (first, second)}
    replies, last = [], first.record
    while last["endgame"] == -1 != last["activeplayerid"]:
        players[last["activeplayerid"]].play()
        replies.append((last := first.next(), second.next()))
    return replies


def start_relay(meet, seats=2, **terms):
    members = [meet(Relay, f"Nick {seat}") for seat in range(seats)]
    game = members[0].create(maxCap=str(seats), **terms)
    for seat in range(1, seats):
        members[seat].send(joinLobby={"gameID": game})
        for member in members[: seat + 1]:
            assert member.next() == {"playerJoinLobby": f"Nick {seat}"}
    [seed] = {member.next()["lobbyReadyToStart"]["seed"] for member in members}
    assert 0 <= seed < 2**53
    return game, members


def start_beehex(meet, accounts, parameters=CASUAL):
    """As the real client does: it drops the socket that searched, and joins on a new one.

    Seats go by lot, so this sorts `accounts` into their order.
    """
    searchers = [meet(BeeHex, account) for account in accounts]
    for searcher in searchers:
        searcher.send(type=0, game_parameters=parameters)
        searcher.expect(1)
    [game] = {searcher.expect(2)["game_id"] for searcher in searchers}
    for searcher in searchers:
        searcher.close()
    stored = accounts[0].post(f"/get_game/{game}").json()
    assert stored["status"] == 0
    accounts.sort(key=lambda account: account.id != stored["firstPlayerId"])
    players = [meet(BeeHex, account) for account in accounts]
    for player in players:
        assert player.join(game)["first_player_id"] == accounts[0].id
    return game, players


def place(sockets, cells, start=0):
    """The first two sockets play, and all are told. Gives the last MOVE_PLAYED."""
    for number, (x, y) in enumerate(cells, start):
        sockets[number % 2].send(type=4, x=x, y=y)
        for socket in sockets:
            played = socket.expect(4)
            assert (played["x"], played["y"], played["turn"]) == (x, y, number + 2)
            assert played["grid_array"][x][y] == 1 + number % 2
    return played


def fill_turny(meet, node, transports=("websocket",), **auth):
    host, other = (meet(Turny, node, transports, **auth) for _ in range(2))
    host.emit("client:create-private-room")
    room = host.expect("room:created")
    other.emit("client:join-private-room", room)
    assert other.expect("room:joined") == room
    for client in host, other:
        client.expect("game:ready")
    return room, [host, other]


def start_turny(clients, countdown=(3, 2, 1)):
    """Gives the clients in the order of their seats."""
    seats = {}
    for client in clients:
        client.emit("client:ready")
    for client in clients:
        seats[client.expect("game:initial-state")["seat"]] = client
        assert [client.expect("game:will-start-in") for _ in countdown] == list(countdown)
        client.expect("game:started")
        assert client.expect("game:update-state")["status"] == "playing"
    return [seats[seat] for seat in sorted(seats)]


def win_turny(clients):
    for ply, cell in enumerate([0, 3, 1, 4, 2]):
        clients[ply % 2].emit("client:turn", cell)
        for seat, client in enumerate(clients):
            state = client.expect("game:update-state")
            assert (state["type"], state["seat"], state["ply"]) == ("state", seat, ply + 1)
    for client in clients:
        assert client.expect("game:over")["places"] == [1, 2]
