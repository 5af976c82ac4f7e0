"""Finding a match that players come to and go from, and replaying it."""

import pytest
from playwright.sync_api import expect

from tests.support import kettle
from tests.support.client import Client, start_match
from tests.support.server import Server

# As the home page seeks, unless it is told otherwise.
PUBLIC = {"public": True, "clock": {"initial": 300, "increment": 3}}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("kettle"), kettle.__file__) as server:
        yield server


def test_a_member_who_looks_for_an_opponent_gets_a_chair_at_a_running_table(arrive, server):
    table = start_match([ada := Client.guest(server), Client.guest(server)], "kettle", **PUBLIC)
    di = arrive(server.url)
    di.register("Di")
    with ada.socket() as company:
        company.do("watch", table=table)
        di.open("/?seek=kettle")
        di.page.locator("#go").click()
        di.page.wait_for_url(f"**/t/{table}")
    assert ada.get(f"/api/tables/{table}")["players"][2]["user"]["name"] == "Di"


def test_the_creator_frees_a_bots_chair(arrive, server):
    eve = arrive(server.url, size=(360, 640))
    eve.ask("guests")
    table = eve.ask("tables", game="kettle", ready=True, countdown=60, bots=["random"])["id"]
    eve.open(f"/t/{table}")
    eve.press("Remove a bot")
    expect(eve.button("Remove a bot")).to_have_count(0)
    assert eve.get(f"tables/{table}")["players"][1:] == [None, None]


def test_a_replay_names_whoever_had_each_chair_at_the_time(arrive, server):
    ada, ben = (Client.guest(server, name=name) for name in ("Ada", "Ben"))
    table, cy = start_match([ada, ben], "kettle"), arrive(server.url)
    cy.ask("guests", name="Cy")
    secret = ben.state(table)["view"]["cup"]
    ben.do(table, "leave")
    cy.ask(f"tables/{table}/join")
    own = cy.get(f"tables/{table}/state")["view"]["cup"]
    ada.do(table, "leave")
    match = cy.ask(f"tables/{table}/leave")["match"]

    cy.open(f"/m/{match}?ply=2")
    cy.is_told("Match over")
    cy.sees("#detail", "Everyone has left.")
    for name in "Ben", "Free seat", "Cy":
        cy.sees("#seats .seat:nth-child(2)", name)
        expect(cy.page.locator("#board")).not_to_contain_text(str(secret))
        if name != "Cy":
            cy.press("Next")
    cy.sees("#board", str(own))
    expect(cy.page.locator("#moves li", has_text="gets up").first).to_contain_text("Ben")
    expect(cy.page.locator("#viewer option")).to_have_text(["A spectator", "2. Cy"])
    cy.open(f"/u/{cy.get('me')['id']}")
    cy.sees("#history", "Played")
