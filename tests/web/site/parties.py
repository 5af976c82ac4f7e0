"""Games for a crowd, and a site that serves them."""

from pathlib import Path
from typing import Literal

import httpx

from tests.support.server import Server
from tests.support.timed_games import Builder, Cafe, Fuse, Resting
from turnhall import Game, Private
from turnhall.board import button, column, heading, panel, row, text


class Vote(Game[Literal["yes", "rush", "rest", "end"]]):
    """Take turns to speak, while the day lasts."""

    seat_counts = tuple(range(2, 21))

    to_move: int | None = 0
    words: Private[list[str]] = []

    def setup(self, ref):
        self.words = [f"password-{seat}" for seat in range(self.seats)]
        ref.after(600, self.dusk, label="Day")
        ref.name_seat(0, "Mayor", "#123456")
        ref.deadline(0, 90)

    def active(self):
        return [] if self.to_move is None else [self.to_move]

    def moves(self, seat):
        return ["yes", "rush", "rest", "end"]

    def play(self, seat, move, ref):
        ref.announce({"seat": seat, "text": f"says {move}"})
        self.to_move = None if move == "rest" else (seat + 1) % self.seats
        if move == "end":
            self.declare_winner(seat)
        elif move == "rush":
            ref.after(0.1, self.dusk, label="Day")
        elif move == "yes":
            ref.deadline(self.to_move, 90)

    def dusk(self, ref):
        ref.announce("Night falls")
        ref.after(600, self.dusk, label="Night")

    def view(self, seat):
        return {"seats": self.seats, "word": None if seat is None else self.words[seat]}

    @staticmethod
    def draw_board(view, seat, moves):
        return column(
            heading(view["word"] or "The village"),
            row(panel(seat=each) for each in range(view["seats"])),
            row(button(move, move=move) for move in moves),
        )


class Bar(Cafe):
    """A café that tells of its comings and goings."""

    seat_counts = (3, 9)

    def join(self, seat, ref):
        super().join(seat, ref)
        ref.announce({"seat": seat, "text": "comes in"})

    def leave(self, seat, ref):
        super().leave(seat, ref)
        ref.announce({"seat": seat, "text": "goes out"})

    def view(self, seat):
        return {"seats": self.seats, "number": self.numbers.get(seat)}

    @staticmethod
    def draw_board(view, seat, moves):
        return column(
            row(panel(seat=each) for each in range(view["seats"])),
            text(view["number"]),
            row(button(move, move=move) for move in moves),
        )


def party_server(folder, *args):
    files = []
    for game in Vote, Bar, Builder, Fuse, Resting:
        files.append(Path(folder) / f"{game.__name__.lower()}.py")
        files[-1].write_text(
            f"import sys\nsys.path.append({str(Path(__file__).parents[3])!r})\n"
            f"import {game.__module__} as games\n"
            f"class {game.__name__}(games.{game.__name__}): pass\n"
        )
    return Server(folder, *files, *args)


class Program:
    """A guest with no browser, for whom a test needs no page."""

    def __init__(self, site, name=None):
        self._api, self._headers = f"{site}/api", {}
        token = self.ask("guests", **({"name": name} if name else {}))["token"]
        self._headers = {"Authorization": f"Bearer {token}"}

    def ask(self, path, **fields):
        return self._send("POST", path, json=fields)

    def get(self, path):
        return self._send("GET", path)

    def _send(self, method, path, **more):
        # With nothing to verify, no time goes on loading certificates.
        reply = httpx.request(
            method, f"{self._api}/{path}", headers=self._headers, verify=False, **more
        )
        assert reply.is_success, reply.text
        return reply.json()


def move(person, table, move):
    at = f"tables/{table['id']}"
    return person.ask(f"{at}/moves", turn=person.get(f"{at}/state")["turn"], move=move)
