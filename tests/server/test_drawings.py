"""A board that is drawn in Python is drawn only to be sent."""

import re

from tests.support.client import Client, start_match
from tests.support.server import Server

# Each drawing has the next number, so one that was never sent leaves a gap.
NUMBERED = """
from itertools import count

from turnhall.board import text
from turnhall.games.tictactoe.rules import TicTacToe

drawings = count()


class Numbered(TicTacToe):
    @staticmethod
    def draw_board(view, seat, moves):
        return text(f"drawing {next(drawings)}")
"""


def test_every_drawing_is_sent(tmp_path):
    (rules := tmp_path / "numbered.py").write_text(NUMBERED)
    with Server(tmp_path, str(rules)) as server:
        ada, ben, nobody = Client.guest(server), Client.guest(server), Client(server)
        table = start_match([ada, ben], "numbered", public=True)
        with ada.socket() as first, ben.socket() as second, nobody.socket() as onlooker:
            sockets = first, second, onlooker
            for socket in sockets:
                socket.do("watch", table=table)
            for ply, cell in enumerate((0, 3, 1, 4)):
                sockets[ply % 2].do("move", table=table, turn=ply // 2, move=cell)
                ada.get(f"/api/tables/{table}/events")
                ada.get("/api/me")
                nobody.get("/api/tables")
                assert "board" not in ada.state(table, board=False)
            first.do("move", table=table, turn=2, move=2)
            for socket in (second, onlooker):
                socket.next("state", status="over")
        sent = str([ada.state(table), *(socket.heard for socket in sockets)])
    numbers = {int(number) for number in re.findall(r"drawing (\d+)", sent)}
    assert numbers == set(range(3 * 6 + 1))


def test_a_replay_draws_the_pauses_in_which_nobody_is_active(tmp_path):
    with Server(tmp_path) as server:
        players = [Client.guest(server), Client.guest(server)]
        table = start_match(players, "holdem", seats=2)
        match = players[0].state(table)["match"]
        for player in players:
            player.do(table, "leave")
        frames = players[0].get(f"/api/matches/{match}/replay")["items"]
    assert (frames[2]["active"], frames[2].get("empty")) == ([], None)
    assert all("board" in frame for frame in frames)
