"""The replay of a match that players came to and went from."""

from playwright.sync_api import expect

from tests.support import kettle
from tests.support.client import Client, start_match
from tests.support.server import Server


def test_a_replay_names_whoever_had_each_chair_at_the_time(arrive, tmp_path):
    with Server(tmp_path, kettle.__file__) as server:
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
