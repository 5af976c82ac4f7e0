"""The commands in docs/gateways choose the ports that they say, and the tables are the code's."""

import re
import shlex
from typing import get_args

import pytest

from tests.gateways.matches import start_cards
from tests.support.pages import blocks, first_column, page, rows
from turnhall.cli import app
from turnhall.gateways import DEFAULT_PORTS, read_gateways
from turnhall.gateways.beehex import packets
from turnhall.gateways.cards import CARD_IDS


def ports_of(command):
    _, given, _ = app.parse_args(shlex.split(command, comments=True)[1:], exit_on_error=False)
    return read_gateways(given.arguments["gateway"])


def test_the_overview():
    text = page("gateways/README.md")
    listed = {re.search(r"\w+", row[0])[0]: int(row[1].split()[0]) for row in rows(text, "name")}
    every, some = map(ports_of, blocks(text, "sh")[0].splitlines())
    assert every == listed
    assert some == {"connect4": listed["connect4"], "relay": 8080}


@pytest.mark.parametrize("name", DEFAULT_PORTS)
def test_each_pages_command_opens_the_port_in_its_comment(name):
    (command,) = blocks(page(f"gateways/{name}.md"), "sh")
    assert ports_of(command) == {name: int(re.search(r"#.*?(\d+)", command)[1])}


def test_the_pictures_of_the_cards():
    listed = {}
    for suit, *cells in rows(page("gateways/cards.md"), "suit"):
        for ranks, cell in zip(("T", "23456789", "AJKQ"), cells, strict=True):
            ends = [int(number) for number in re.findall(r"\d+", cell)]
            for rank, number in zip(ranks, range(ends[0], ends[-1] + 1), strict=True):
                listed[rank + suit[0].upper()] = f"c{number}"
    assert listed | {"joker": "c31"} == CARD_IDS


def test_the_members_of_a_card_players_record(meet):
    _, second = start_cards(meet)
    listed = first_column(rows(page("gateways/cards.md"), "member"))
    assert listed == second.record["players"][0].keys()


def test_beehexs_packets():
    text = page("gateways/beehex.md")
    sent = {row[1]: int(row[0]) for row in rows(text, "type", "to the client")}
    assert sent == packets.Sent.__members__
    taken = {
        row[1].title().replace("_", ""): int(row[0]) for row in rows(text, "type", "to the server")
    }
    assert taken == {kind.__name__: kind.__struct_config__.tag for kind in get_args(packets.Packet)}
