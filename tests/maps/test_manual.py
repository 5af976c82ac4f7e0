"""The examples of docs/maps.md run, and its tables are the code's."""

import json
import shlex
import sys

import msgspec
import numpy as np

from tests.maps.pictures import paint, squares
from tests.support.client import Client
from tests.support.pages import blocks, first_column, page, rows
from tests.support.server import Server
from turnhall.cli import app
from turnhall.games.risk import Map

MAPS = page("maps.md")


def test_a_picture_is_imported_served_and_checked(turnhall, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    paint(np.pad(squares(4, 2, 40), 20)).save("islands.png")
    draw, serve, check = map(shlex.split, "".join(blocks(MAPS, "sh")).splitlines())
    assert turnhall(*draw[1:])[0] == 0
    written = {file.relative_to(tmp_path).as_posix() for file in tmp_path.glob("islands/**/*.*")}
    assert written == {row[0].strip("`") for row in rows(MAPS, "file")}
    server = Server(tmp_path)
    server.command = lambda: [sys.executable, "-m", *serve, "--port", "0"]
    with server:
        assert Client.guest(server).post("/api/tables", game="islands")["game"] == "islands"
    assert turnhall(*check[1:])[0] == 0


def test_the_options_are_the_commands():
    listed = {row[0].strip("`").split()[0] for row in rows(MAPS, "option")}
    names = {argument.name for argument in app["map"].assemble_argument_collection()}
    assert listed | {"--image"} == {name for name in names if name.startswith("--")}


def test_the_file_shown_has_every_field_and_no_other():
    (shown,) = map(json.loads, blocks(MAPS, "json"))
    assert json.loads(msgspec.json.encode(msgspec.convert(shown, Map))) == shown
    fields = {*shown, *shown["continents"][0], *shown["territories"][0]}
    assert first_column(rows(MAPS, "field")) <= fields
