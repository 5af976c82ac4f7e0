"""No position of a running match is judged, however it is dressed up and whoever asks."""

import pytest

from tests.support.client import Client, start_match
from tests.support.probed import Probed
from tests.support.programs import until
from tests.support.server import Server

HEX = [12, 27, 40, 58, 61, 75, 83, 96, 104, 7]
CONNECT4 = [0, 1, 1, 2, 4, 4, 2, 0, 5, 1]
PILES = """
from msgspec import Struct
from turnhall import OpenGame

class Options(Struct, frozen=True):
    goal: int = 50

class Piles(OpenGame[int]):
    options: Options = Options()
    piles: dict[int, int] = {}
    last_pile: int = 0

    def moves(self, seat):
        return list(range(20))

    def play(self, seat, move, ref):
        self.piles[move], self.last_pile, self.to_move = seat, move, 1 - seat
"""


def line(game, moves, **options):
    log = [{"kind": "move", "seat": ply % 2, "move": move} for ply, move in enumerate(moves)]
    return {"game": game, "log": log, "options": options}


def is_refused(client, request):
    body = request | {"seconds": 0.01, "wait": 0}
    reply = client.request("POST", "/api/analysis/judgements", json=body)
    assert reply.status_code in (200, 403, 503), reply.text
    return reply.status_code == 403


def play(server, game, moves, **settings):
    players = [Client.guest(server), Client.guest(server)]
    table = start_match(players, game, **settings)
    for ply, move in enumerate(moves):
        players[ply % 2].move(table, move)
    return table, *players


def reordered(moves):
    """Each player's moves, backwards."""
    moves = list(moves)
    moves[::2], moves[1::2] = moves[::2][::-1], moves[1::2][::-1]
    return moves


def mirrored(cell):
    return cell % 11 * 11 + cell // 11


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "piles.py").write_text(PILES)
    with Server(folder, folder / "piles.py") as server:
        play(server, "hex", HEX)
        play(server, "connect4", CONNECT4)
        play(server, "tictactoe", [0, 4, 8, 2, 6, 3, 5, 7])
        play(server, "piles", range(10))
        yield server


DISGUISES = {
    "other options": line("hex", HEX, swap=False),
    "another order": line("hex", reordered(HEX)),
    "turned": line("hex", [120 - cell for cell in HEX]),
    "with the colours changed": line("hex", [HEX[0], "swap", *map(mirrored, HEX[1:])]),
    "a move behind": line("hex", HEX[:-1]),
    "a move ahead, by another way": line("hex", [0, *reordered(HEX)[1:], HEX[-2]]),
    "passed through": line("hex", [*reordered(HEX), 0, 1, 2], swap=False),
    "mirrored": line("connect4", [6 - column for column in CONNECT4]),
    "a quarter turn": line("tictactoe", [2, 4, 6, 8, 0, 1, 7, 3]),
    "an author's game": line("piles", reordered(range(10)), goal=60),
}


@pytest.mark.parametrize("request_", DISGUISES.values(), ids=DISGUISES)
def test_a_position_is_known_in_disguise(server, request_):
    assert is_refused(Client(server), request_)


@pytest.mark.parametrize(
    "request_",
    [
        line("hex", [*HEX[:-2], 0, 1]),
        line("hex", HEX[:-2]),
        line("hex", HEX, size=12),
        line("hex", map(mirrored, HEX)),
        line("connect4", [*CONNECT4[:-2], 3, 3]),
        line("piles", range(1, 11)),
    ],
)
def test_other_positions_are_judged(server, request_):
    assert not is_refused(Client(server), request_)


def test_an_early_position_is_kept_from_its_own_players_alone(server):
    _, ada, _ = play(server, "hex", [3, "swap", 50, 51], rated=False)
    same = line("hex", [50, 51, 0], swap=False), line("hex", [3, "swap", 50, 51, 0])
    unswapped = line("hex", [mirrored(51), mirrored(50), 3], swap=False)
    assert [is_refused(ada, request) for request in (*same, unswapped)] == [False, True, True]
    assert not is_refused(Client(server), unswapped)


def test_a_position_is_free_once_its_match_has_moved_on_or_ended(server):
    moves, nobody = list(range(20, 31)), Client(server)
    table, ada, _ = play(server, "hex", moves)
    assert [is_refused(nobody, line("hex", moves[:n])) for n in (9, 10, 11)] == [False, True, True]
    ada.do(table, "resign")
    assert not is_refused(ada, line("hex", moves))


def test_a_match_that_is_asleep_is_guarded_and_is_not_woken(tmp_path):
    with Probed(tmp_path, constants={"hall.storage.loader.IDLE_LOOKS": 1}) as server:
        play(server, "hex", HEX)
        until(lambda: server.census()["LiveTable"] == 0)
        assert is_refused(Client(server), line("hex", HEX))
        assert server.census()["LiveTable"] == 0
