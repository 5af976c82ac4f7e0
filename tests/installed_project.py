"""What an author adds to a new project, and whether its install serves all of that.

`scripts/check-install` runs this with the Python of a fresh install, and a folder to work in.
"""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

TITLE = "Liar's $5 Den, 100%"
PACKAGE = "liars_5_den_100"
SERVED = {
    "board.js": "export default () => ({ render() {} });\n",
    "board.css": ".den { color: red }\n",
    "assets/cards/ace.txt": "ace\n",
}

opener = build_opener(ProxyHandler({}))


def add_files(project):
    for name, text in {**SERVED, "words.txt": "hidden\n"}.items():
        (project / PACKAGE / name).parent.mkdir(parents=True, exist_ok=True)
        (project / PACKAGE / name).write_text(text)
    with (project / PACKAGE / "rules.py").open("a") as rules:
        rules.write('from pathlib import Path\nPath(__file__).with_name("words.txt").read_text()\n')


def check(turnhall, unit, folder):
    """Run the unit's own command and settings, with its folders moved into this one."""
    unit = unit.replace("/var/", f"{folder}/").replace("%%", "%").replace("$$", "$")
    _, *words = shlex.split(re.search("^ExecStart=(.*)", unit, re.MULTILINE)[1])
    settings = re.findall("^Environment=(.*)", unit, re.MULTILINE)
    command = ["env", *settings, *turnhall, *words, "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            play(re.search(r"http://\S+", server.stdout.readline())[0])
        finally:
            server.terminate()


def play(url):
    def get(path, body=None, token=None):
        headers = {"authorization": f"Bearer {token}"} if token else {}
        data = None if body is None else json.dumps(body).encode()
        with opener.open(Request(url + path, data, headers), timeout=60) as reply:
            return reply.read().decode()

    assert [game["name"] for game in json.loads(get("api/games"))] == [PACKAGE]
    assert "$5 Den, 100%" in re.search("<title>(.*)</title>", get("login"))[1]
    assert get(f"boards/{PACKAGE}/icon.svg").startswith("<svg")
    for name, text in SERVED.items():
        assert get(f"boards/{PACKAGE}/{name}") == text, name
    token = json.loads(get("api/guests", {}))["token"]
    settings = {"game": PACKAGE, "bots": ["random"], "seat": 0, "ready": True, "countdown": 0}
    table = json.loads(get("api/tables", settings, token))["id"]
    state = json.loads(get(f"api/tables/{table}/state", None, token))
    move = {"turn": state["turn"], "move": 7}
    assert json.loads(get(f"api/tables/{table}/moves", move, token))["view"]["squares"][7] == 0


def main():
    folder = Path(sys.argv[1]).resolve()
    new = [Path(sys.executable).with_name("turnhall"), "new", TITLE]
    subprocess.run(new, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    add_files(folder / TITLE)
    # As on a server: in another place, and with no Turnhall but the project's own.
    project, venv = (folder / TITLE).rename(folder / "srv"), folder / "opt"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    subprocess.run([*sys.argv[2:], "--python", venv / "bin/python", project], check=True)
    [unit] = project.glob("deploy/*.service")
    check([venv / "bin/turnhall"], unit.read_text("utf-8"), folder)
    print("A new project installs by itself, serves its files, and takes a move.")


if __name__ == "__main__":
    main()
