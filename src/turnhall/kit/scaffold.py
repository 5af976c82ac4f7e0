"""Write a new game's project, as `turnhall new` does."""

import keyword
import re
import shutil
import sys
import unicodedata
from importlib.util import find_spec
from pathlib import Path
from string import Template
from typing import NamedTuple

from turnhall.kit.own_wheel import write_wheel
from turnhall.rules.loading import installed_games

MAX_NAME = 40

_TEMPLATE = Path(__file__).with_name("template")
_NOT_IN_FOLDERS = '/\\:*?"<>|'
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
# What the template's files import or define.
_TAKEN = {"Annotated", "Match", "Meta", "OpenGame", "Options", "Piece", "Referee", "Seat", "Struct"}
_IN_A_PROJECT = {"deploy", "dist", "pytest", "test", "test_rules", "tests", "wheels"}


class BadName(ValueError):
    pass


class Names(NamedTuple):
    """A game's name, in the form that each place needs."""

    folder: str
    title: str
    name: str
    project: str
    package: str
    game: str


def spell(given: str) -> Names:
    """Work out every form of a game's name. Raise `BadName` if it cannot be used."""
    folder = given.strip().rstrip("/\\")
    if odd := [c for c in folder if c in _NOT_IN_FOLDERS or not c.isprintable()]:
        raise BadName(f"A name becomes a folder here, so it cannot have {odd[0]!r} in it.")
    plain = unicodedata.normalize("NFKD", folder.casefold())
    words = re.findall(r"[a-z0-9]+", re.sub(r"['\u2019\u0300-\u036f]", "", plain))
    name = "_".join(words)
    if not words:
        raise BadName("A name needs a letter from A to Z or a digit, since it goes in links.")
    if max(len(name), len(folder)) > MAX_NAME:
        raise BadName(f"A name may have at most {MAX_NAME} characters.")
    if folder[0] in ".-" or folder[-1] == "." or _DEVICES.fullmatch(folder):
        raise BadName(f"{folder!r} would not work as a folder everywhere. Choose another name.")
    if name in map(str.casefold, installed_games()):
        raise BadName(f"A game called {name} is installed already. Choose another name.")

    package = f"game_{name}" if name[0].isdigit() else name
    while _is_taken(package):
        package += "_game"
    game = "Game" * name[0].isdigit() + "".join(map(str.capitalize, words))
    # pytest would take a class whose name starts with Test for a test.
    game = "The" * game.startswith("Test") + game
    game += "Game" * (game in _TAKEN or keyword.iskeyword(game))
    title = " ".join(word[0].upper() + word[1:] for word in re.findall(r"[^\s_-]+", folder))
    return Names(folder, title, name, f"turnhall-{'-'.join(words)}", package, game)


def write_project(names: Names, parent: Path) -> None:
    """Write a new project into a new folder under `parent`.

    Raise `FileExistsError` if the folder exists. Nothing is left behind if writing fails.
    """
    folder = parent / names.folder
    folder.mkdir()
    try:
        wheel = write_wheel(folder / "wheels")
        for name, text in _files(names, wheel.name).items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8", newline="\n")
    except OSError:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _files(names: Names, wheel: str) -> dict[str, str]:
    # systemd would expand these signs.
    unit_title = names.title.replace("%", "%%").replace("$", "$$")

    def filled(file: str) -> str:
        return Template(_read(file)).substitute(names._asdict(), wheel=wheel, unit_title=unit_title)

    return {
        ".gitignore": "__pycache__/\n.venv/\n/dist/\nturnhall.db*\n",
        "README.md": filled("README.md"),
        "pyproject.toml": filled("pyproject.toml"),
        f"{names.package}/__init__.py": "",
        f"{names.package}/icon.svg": _read("icon.svg"),
        f"{names.package}/rules.py": filled("rules.py"),
        "tests/test_rules.py": filled("test_rules.py"),
        "deploy/Caddyfile": _read("Caddyfile"),
        f"deploy/{names.project}.service": filled("service"),
    }


def _read(file: str) -> str:
    return (_TEMPLATE / f"{file}.txt").read_text("utf-8")


def _is_taken(package: str) -> bool:
    if keyword.iskeyword(package) or _DEVICES.fullmatch(package):
        return True
    if package in sys.stdlib_module_names or package in _IN_A_PROJECT:
        return True
    # A folder with no __init__.py has no origin, and would not hide our package.
    return getattr(find_spec(package), "origin", None) is not None
