"""`python -m tests.releases.keep [VERSION]` has this code write the data that later ones must open.

It writes one SQLite file. The tests also copy that into PostgreSQL.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import numpy as np

from tests.maps.pictures import paint, squares
from tests.releases.playing import HERE, game_files, play, play_tournament
from tests.support.client import PASSWORD, Client, start_match
from tests.support.programs import until
from tests.support.server import Server

# A game's options, and how many moves are made in its running match.
GAMES = {
    "connect4": ({}, 6),
    "fifteen": ({"size": 3, "slide_limit": 100}, 20),
    "hex": ({"size": 5}, 6),
    "isles": ({"rounds": 1}, 3),
    "lockstep": ({"app": "pig"}, 1),
    "risk": ({"rounds": 2}, 105),  # A long log.
    "tarnwood": ({"tiles": 10}, 4),
    "tictactoe": ({}, 3),
    "wager": ({}, 4),
    "war": ({"tricks": 6}, 5),
    "trails": ({"arena": "small"}, 2),  # Last, since it does not wait.
}
# These keep their own time, so each is kept in its own way.
TIMED_GAMES = "holdem", "siege", "village"
# These depend on who is connected, on the time, or on how a version draws.
PASSING = {
    *("board", "claimable", "first_move_in", "now", "online", "playing", "present"),
    *("running", "seconds_left", "tag"),
}
STUDY = {
    "game": "tictactoe",
    "options": {},
    "seats": 2,
    "seed": "0",
    "nodes": [
        {"kind": "note"},
        {"seat": 0, "move": 4, "comment": "The centre. <b>é</b>"},
        {"seat": 1, "move": 0},
        {"seat": 1, "move": 1, "parent": 1, "comment": "This loses."},
    ],
}


def turnhall(*words):
    command = [sys.executable, "-m", "turnhall", *map(str, words)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def first_revision(siege):
    return siege.partition("@migration")[0].replace("revision = 2", "").replace("walls", "lives")


def keep(release, scratch):
    paint(np.pad(squares(4, 2, 40), 20)).save(scratch / "isles.png")
    turnhall("map", scratch / "isles.png", "--out", release / "isles")
    (release / "isles" / "preview.svg").unlink()
    subprocess.run([sys.executable, "-m", "ruff", "format", "-q", release / "isles"], check=True)
    siege = scratch / "siege.py"
    siege.write_text(first_revision((HERE / "siege.py").read_text()))
    turnhall("check", siege, "--matches", 2)
    shutil.move(siege.with_suffix(".states"), release)
    with Server(scratch, *(game_files(release) | {"siege": siege}).values()) as server:
        site = Site(server, release)
        assert {game["name"] for game in site.ada.get("/api/games")} == {*GAMES, *TIMED_GAMES}
        site.begin_sieges()
        assert server.stop() == 0
        shutil.copy(HERE / "siege.py", siege)
        server.start()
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
        names = "Ada", "Ben", "Zoë 李", "Dan"
        self.people = {name: Client.registered(server, name) for name in names}
        self.ada, self.ben, self.zoe, self.dan = self.people.values()
        self.guest = self.people["guest"] = Client.guest(server)
        self.running, self.over, self.answers = {}, {}, []
        self.others = {"program": self.zoe.post("/api/me/tokens", label="My bot")["token"]}

    def begin_sieges(self):
        """Under revision 1: a finished match, and two whose last move can be undone."""
        pair = [self.ada, self.ben]
        over, *running = (start_match(pair, "siege", clock={"days": 3}) for _ in range(3))
        play(over, pair)
        for table in running:
            for player, move in (self.ada, "fire"), (self.ben, "fire"), (self.ada, "aim"):
                player.move(table, move)
        self.others["sieges"] = dict(
            zip(("over", "unmoved", "moved"), (over, *running), strict=True)
        )

    def fill(self):
        (self.release / "records").mkdir()
        for game in GAMES:
            table = self.over[game] = self.start(game)
            play(table, self.players(game))
            self.keep_record(game, table)
        self.finish_timed_games()
        self.hold_tournaments()
        self.add_the_unusual()
        for name, client in self.people.items():
            profile = f"/api/users/{client.user['id']}"
            self.note(name, profile, f"{profile}/matches", f"{profile}/ratings/hex")
            self.note(name, f"{profile}/stats")
        self.begin_timed_games()
        self.add_what_users_keep()
        for game, (_, moves) in GAMES.items():
            clock = None if game == "trails" else {"initial": 3600, "increment": 5}
            table = self.start(game, clock=clock, public=True)
            play(table, self.players(game), moves)
            state = self.ada.state(table)
            assert not state["outcome"], game
            self.running[game] = {"table": table, "match": state["match"], "ply": state["ply"]}
            if game != "trails":
                self.note_table(table, "Ada", "Ben", "guest")

    def keep_record(self, game, table):
        match = self.ada.state(table)["match"]
        record = self.ada.request("GET", f"/api/matches/{match}").content
        (self.release / "records" / f"{game}.json").write_bytes(record + b"\n")
        self.note("Ada", f"/api/matches/{match}/replay?limit=2")
        return match

    def finish_timed_games(self):
        pair, everyone = [self.ada, self.ben], [*self.people.values()]
        village = start_match(everyone, "village", options={"night_seconds": 5})
        holdem = start_match(pair, "holdem", options={"hands": 1})
        play(holdem, pair)
        self.keep_record("holdem", holdem)
        self.ada.until(village, lambda state: state["ply"])
        for player in everyone:
            state = player.state(village)
            if not (state["outcome"] or state["seat"] in state.get("out", ())):
                player.do(village, "resign")
        self.keep_record("village", village)
        siege = start_match(pair, "siege")
        play(siege, pair)
        self.note("Ada", f"/api/matches/{self.keep_record('siege', siege)}/times")

    def begin_timed_games(self):
        ada, ben, zoe, sieges = self.ada, self.ben, self.zoe, self.others["sieges"]
        for player in ada, ben, ada:
            player.move(sieges["moved"], "fire")
        ada.do(sieges["moved"], "chat", text="Hold the gate.", channel="north")
        self.note("Ada", f"/api/matches/{ada.state(sieges['over'])['match']}/replay")
        for table in sieges.values():
            self.note_table(table, "Ada", "Ben")
            self.note("Ben", f"/api/tables/{table}", f"/api/tables/{table}/past")

        drop_in = start_match([ada, ben], "holdem", options={"seconds": 600}, public=True)
        ada.until(drop_in, lambda state: state["active"])
        zoe.do(drop_in, "join")
        zoe.do(drop_in, "leave")
        self.note_table(drop_in, "Ada", "Ben", "guest")

        village = start_match([*self.people.values()], "village", options={"night_seconds": 300})
        self.note_table(village, *self.people)
        drumming = start_match([ada, ben], "siege", options={"drum_seconds": 1}, clock={"days": 3})
        self.others |= {"drop_in": drop_in, "village": village, "drumming": drumming}

    def hold_tournaments(self):
        """A knockout that is over, and a round robin with one match of its second round to go."""
        players = [self.ada, self.ben, self.zoe, self.dan]
        terms = {"game": "tictactoe", "clock": {"days": 3}, "break_seconds": 0, "programs": True}

        def hold(system, entrants, is_far_enough):
            made = self.dan.post("/api/tournaments", system=system, name=f"Zoë's {system}", **terms)
            path = f"/api/tournaments/{made['id']}"
            for player in entrants:
                player.post(f"{path}/join")
            self.dan.post(f"{path}/start")
            shown = play_tournament(made["id"], entrants, is_far_enough)
            self.note("Ada", path)
            return shown

        hold("knockout", players[:2], lambda shown: shown["status"] == "over")
        shown = hold(
            "round_robin",
            players,
            lambda shown: sum(bool(pairing["points"]) for pairing in shown["pairings"]) == 3,
        )
        [last] = (pairing for pairing in shown["pairings"] if not pairing["points"])
        play(last["table"], [each for each in players if each.user["id"] in last["users"]], 3)
        self.others["tournament"] = shown["id"]

    def add_what_users_keep(self):
        ada, zoe, dan = self.ada, self.zoe, self.dan
        shared = zoe.post("/api/studies", name="Openings", study=STUDY, shared=True)["id"]
        zoe.post("/api/studies", name="Private", study=STUDY)
        dan.post("/api/me/follows", user="Ada")
        dan.post("/api/me/blocks", user=Client.registered(self.server, "Pest").user["id"])
        invited = ada.post("/api/tables", game="hex", clock={"days": 3}, invite=["Dan"])["id"]

        turnhall("users", "promote", "Ada", "--db", self.server.db)
        line = self.guest.get(f"/api/tables/{self.others['slow']}")["chat"][0]["number"]
        self.guest.post("/api/reports", user="Ada", table=self.others["slow"], line=line)
        dan.post("/api/reports", user="Pest", comment="The name.")
        until(lambda: ada.request("GET", "/api/moderation/reports").is_success)
        ada.post("/api/moderation/announcement", text="Welcome back.")
        self.others["invited"] = invited

        self.note("guest", f"/api/studies/{shared}", "/api/announcement")
        self.note("Zoë 李", "/api/me/studies")
        self.note("Dan", "/api/me/follows", "/api/me/blocks", "/api/me/inbox")
        self.others["reports"] = ada.get("/api/moderation/reports")["items"]
        self.others["acts"] = ada.get("/api/moderation/log")["items"]

    def add_the_unusual(self):
        ada, ben, guest = self.ada, self.ben, self.guest
        slow = start_match([ada, guest], "connect4", clock={"days": 3})
        for player, move in (ada, 1), (guest, 2), (ada, 5):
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
    folder = HERE / (sys.argv[1] if sys.argv[1:] else version("turnhall"))
    if folder.exists():
        sys.exit(f"{folder.name} is kept already, and must never be rewritten.")
    with tempfile.TemporaryDirectory() as temporary:
        # It takes its place only when it is whole.
        (draft := Path(temporary) / folder.name).mkdir()
        keep(draft, Path(temporary))
        shutil.move(draft, folder)
