"""Run by `scripts/check-install` with the Python of a fresh install: does it serve everything?"""

import json
import re
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

opener = build_opener(ProxyHandler({}))
TURNHALL = Path(sys.executable).with_name("turnhall")


def check(url, source):
    def get(path, body=None, token=None):
        headers = {"authorization": f"Bearer {token}"} if token else {}
        data = None if body is None else json.dumps(body).encode()
        with opener.open(Request(url + path, data, headers), timeout=60) as reply:
            return reply.read()

    static = source / "web" / "static"
    files = {f"static/{f.relative_to(static)}": f for f in static.rglob("*") if f.is_file()}
    seats = {
        game["name"]: min(count for count in game["seat_counts"] if count > 1)
        for game in json.loads(get("api/games"))
    }
    games = list(seats)
    assert games == sorted(rules.parent.name for rules in source.glob("games/*/rules.py"))
    boards = {board.parent.name for board in source.glob("games/*/board.js")}
    # Three are drawn in Python, and lockstep's clients draw for themselves.
    assert boards == set(games) - {"holdem", "tarnwood", "village", "lockstep"}
    for game in games:
        folder = source / "games" / game
        shipped = [*folder.glob("*.js"), *folder.glob("*.css"), *folder.glob("assets/*")]
        # Only comments name it, so no page needs it.
        shipped = [file for file in shipped if file.name != "types.js"]
        files |= {f"boards/{game}/{file.relative_to(folder)}": file for file in shipped}
    for path, file in files.items():
        assert get(path) == file.read_bytes(), path

    tokens = [json.loads(get("api/guests", {}))["token"] for _ in range(max(seats.values()))]
    token = tokens[0]
    for game in games:
        settings = {"game": game, "seats": seats[game], "ready": True, "countdown": 0}
        settings |= {"options": {"night_seconds": 5}} if game == "village" else {}
        table = json.loads(get("api/tables", settings, token))["id"]
        for friend in tokens[1 : seats[game]]:
            get(f"api/tables/{table}/join", {"ready": True}, friend)
        state = json.loads(get(f"api/tables/{table}/state"))
        # Some games begin with a pause.
        if not state["active"]:
            state = json.loads(get(f"api/tables/{table}/state?after={state['version']}&wait=50"))
        mover = tokens[state["active"][0]]
        state = json.loads(get(f"api/tables/{table}/state", None, mover))
        move = {"turn": state["turn"], "move": state["moves"][0]}
        assert json.loads(get(f"api/tables/{table}/moves", move, mover))["ply"] > state["ply"], game
        assert b"</html>" in get(f"t/{table}"), game

    settings = {"game": "hex", "bots": ["easy"], "seat": 1, "ready": True, "countdown": 0}
    table = json.loads(get("api/tables", settings, token))["id"]
    assert json.loads(get(f"api/tables/{table}/state?after=1&wait=50"))["ply"] == 1
    for page in ("", f"t/{table}", "live", "leaderboards/hex"):
        assert b"</html>" in get(page), page
    print(f"The install plays {len(games)} games, serves {len(files)} files, and a bot moves.")


def check_files(source):
    """Weights, books, maps and translations are installed with the code."""
    installed = Path(find_spec("turnhall").origin).parent
    names = [file.relative_to(source) for file in source.rglob("*") if file.is_file()]
    assert [name for name in names if not (installed / name).is_file()] == []


def play_to_the_end(source):
    games = sorted({rules.parent.name for rules in source.glob("games/*/rules.py")} - {"lockstep"})
    for game in games:
        command = [
            TURNHALL,
            "arena",
            game,
            "easy",
            "random",
            "--matches",
            "2",
            "--seconds",
            "0.002",
        ]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    print(f"Bots play {len(games)} games to the end.")


def main():
    source = Path(sys.argv[1]) / "src" / "turnhall"
    check_files(source)
    play_to_the_end(source)
    command = [TURNHALL, "serve", "--port", "0"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server,
    ):
        try:
            url = re.search(r"http://\S+", server.stdout.readline())[0]
            check(url, source)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
