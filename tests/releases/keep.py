"""`python -m tests.releases.keep` has this version write the data that later ones must open."""

import json
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import numpy as np

from tests.maps.pictures import paint, squares
from tests.releases.playing import HERE, game_files, play
from tests.support.client import PASSWORD, Client, start_match
from tests.support.server import Server

# A game's options, and how many moves are made in its running match.
GAMES = {
    "connect4": ({}, 6),
    "fifteen": ({"size": 3, "slide_limit": 100}, 20),
    "hex": ({"size": 5}, 6),
    "isles": ({"rounds": 1}, 3),
    "lockstep": ({"app": "pig"}, 1),
    "risk": ({"rounds": 2}, 105),  # A long log.
    "tictactoe": ({}, 3),
    "wager": ({}, 4),
    "war": ({"tricks": 6}, 5),
    "trails": ({"arena": "small"}, 2),  # Last, since it does not wait.
}
# These depend on who is connected, on the time, or on how a version draws.
PASSING = {"board", "claimable", "first_move_in", "present", "running", "seconds_left", "tag"}


def turnhall(*words):
    command = [sys.executable, "-m", "turnhall", *map(str, words)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def keep(release, scratch):
    paint(np.pad(squares(4, 2, 40), 20)).save(scratch / "isles.png")
    turnhall("map", scratch / "isles.png", "--out", release / "isles")
    (release / "isles" / "preview.svg").unlink()
    with Server(scratch, *game_files(release).values()) as server:
        site = Site(server, release)
        assert {game["name"] for game in site.ada.get("/api/games")} == set(GAMES)
        site.fill()
        assert server.stop() == 0
    assert not Path(f"{server.db}-wal").exists()
    shutil.copy(server.db, release / "site.db")
    (release / "hex.sgf").write_bytes(turnhall("analyse", release / "records/hex.json", "--sgf"))
    tokens = {name: client.token for name, client in site.people.items()}
    lines = ",\n".join(json.dumps(answer, ensure_ascii=False) for answer in site.answers)
    (release / "answers.json").write_text(f"[\n{lines}\n]\n", "utf-8")
    facts = {"tokens": tokens, "running": site.running, "over": site.over, **site.others}
    (release / "site.json").write_text(json.dumps(facts, indent=1) + "\n", "utf-8")


class Site:
    def __init__(self, server, release):
        self.server, self.release = server, release
        self.people = {name: Client.registered(server, name) for name in ("Ada", "Ben", "Zoë 李")}
        self.ada, self.ben, self.zoe = self.people.values()
        self.guest = self.people["guest"] = Client.guest(server)
        self.running, self.over, self.answers = {}, {}, []
        self.others = {"program": self.zoe.post("/api/me/tokens", label="My bot")["token"]}

    def fill(self):
        (self.release / "records").mkdir()
        for game in GAMES:
            table = self.over[game] = self.start(game)
            play(table, self.players(game))
            match = self.ada.state(table)["match"]
            record = self.ada.request("GET", f"/api/matches/{match}").content
            (self.release / "records" / f"{game}.json").write_bytes(record + b"\n")
            self.note("Ada", f"/api/matches/{match}/replay?limit=2")
        self.add_the_unusual()
        for name, client in self.people.items():
            profile = f"/api/users/{client.user['id']}"
            self.note(name, profile, f"{profile}/matches", f"{profile}/ratings/hex")
        for game, (_, moves) in GAMES.items():
            clock = None if game == "trails" else {"initial": 3600, "increment": 5}
            table = self.start(game, clock=clock, public=True)
            play(table, self.players(game), moves)
            state = self.ada.state(table)
            assert not state["outcome"], game
            self.running[game] = {"table": table, "match": state["match"], "ply": state["ply"]}
            if game != "trails":
                self.note_table(table, "Ada", "Ben", "guest")

    def add_the_unusual(self):
        ada, ben, guest = self.ada, self.ben, self.guest
        slow = start_match([ada, guest], "hex", clock={"days": 3}, options={"size": 4})
        for player, move in (ada, 1), (guest, "swap"), (ada, 5):
            player.move(slow, move)
        for command, body in ("takeback", {}), ("chat", {"text": "<b>héllo</b> 🎲"}):
            ada.do(slow, command, **body)
            guest.do(slow, command, **body)
        ada.do(slow, "draw")
        against_a_bot = start_match([ada], "connect4", bots=["easy"])
        ada.move(against_a_bot, 3)
        ada.until(against_a_bot, lambda state: state["moves"])
        waiting = ada.post("/api/tables", game="war", code="Old Friends", countdown=0)["id"]
        self.others |= {"slow": slow, "against_a_bot": against_a_bot}

        gone, banned = Client.registered(self.server, "Gone"), Client.registered(self.server, "Eve")
        for loser in gone, banned:
            table = start_match([ben, loser], rated=True)
            play(table, [ben, loser], 2)
            loser.do(table, "resign")
        gone.post("/api/me/delete", password=PASSWORD)
        turnhall("users", "ban", "Eve", "--db", self.server.db)
        self.note("Ada", *(f"/api/leaderboards/{game}" for game in GAMES))
        for table in slow, against_a_bot, waiting:
            self.note_table(table, "Ada", "guest")

    def players(self, game):
        return [self.ada, self.ben, self.zoe][: 3 if game in ("risk", "wager") else 2]

    def start(self, game, **settings):
        players, options = self.players(game), GAMES[game][0]
        rated = game != "lockstep"
        return start_match(
            players, game, seats=len(players), options=options, rated=rated, **settings
        )

    def note_table(self, table, *names):
        self.note(names[0], f"/api/tables/{table}")
        for name in names:
            self.note(name, f"/api/tables/{table}/state")

    def note(self, name, *paths):
        for path in paths:
            reply = self.people[name].request("GET", path).raise_for_status()
            self.answers.append([name, path, json.loads(reply.text, object_hook=_lasting)])


def _lasting(members):
    return {name: value for name, value in members.items() if name not in PASSING}


if __name__ == "__main__":
    folder = HERE / version("turnhall")
    if folder.exists():
        sys.exit(f"{folder.name} is kept already, and must never be rewritten.")
    with tempfile.TemporaryDirectory() as temporary:
        keep(folder, Path(temporary))
