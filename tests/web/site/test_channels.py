"""The chat box, where the rules have channels."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.client import Client
from tests.support.server import Server, game_files


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plot")
    with Server(folder, game_files(folder, Plot="tests.support.timed_games")[-1]) as server:
        yield server


def test_what_is_typed_in_a_channel_never_goes_to_the_table(arrive, site):
    boss, cy = Client.guest(site), Client.guest(site)
    table = boss.post("/api/tables", game="plot", seats=3, ready=True, countdown=0)["id"]
    ben = arrive(site.url, size=(360, 640))
    ben.ask("guests")
    ben.ask(f"tables/{table}/join", ready=True)
    cy.do(table, "join", ready=True)
    ben.open(f"/t/{table}")
    field, lines = ben.page.locator("#chat-text"), ben.page.locator("#chat-lines")

    field.fill("good luck")
    boss.do(table, "chat", text="the baker?", channel="plot")
    boss.do(table, "chat", text="hello")
    ben.sees("#chat-lines", "hello")
    # Until it is opened, a neighbour sees nothing of the plot.
    assert not re.search(
        "baker|Plot", " ".join(ben.page.locator("#chat, #notices").all_inner_texts())
    )
    ben.press("Private channels")
    expect(lines).not_to_contain_text("baker")
    ben.press("Plot, 1 unread")
    ben.sees("#chat-lines", "the baker?")
    expect(ben.page.get_by_label("Message to Plot")).to_be_empty()
    field.fill("agreed")
    field.press("Enter")
    ben.sees("#chat-lines", "agreed")

    field.fill("and then the")
    boss.move(table, "recruit")
    ben.sees("#chat-note", "This channel is closed to you.")
    expect(field).to_be_focused()
    ben.page.keyboard.type(" smith")
    ben.page.keyboard.press("Enter")
    boss.move(table, "end")
    ben.sees("#headline", "wins")
    expect(field).to_have_value("and then the")
    expect(ben.button("Send")).to_be_disabled()

    ben.press("Table")
    ben.press("Send")
    expect(lines).to_contain_text("good luck")
    said = [(line["channel"], line["text"]) for line in boss.get(f"/api/tables/{table}")["chat"]]
    assert said == [
        ("plot", "the baker?"),
        ("table", "hello"),
        ("plot", "agreed"),
        ("table", "good luck"),
    ]
    assert ben.page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_silenced_player_is_told_so_and_keeps_their_words(arrive, site):
    boss, ben = Client.guest(site), Client.guest(site)
    table = boss.post("/api/tables", game="plot", seats=3, ready=True, countdown=0)["id"]
    ben.do(table, "join", ready=True)
    cy = arrive(site.url)
    cy.ask("guests")
    cy.ask(f"tables/{table}/join", ready=True)
    cy.open(f"/t/{table}")
    cy.page.get_by_label("Message", exact=True).fill("it was not me")
    boss.move(table, "gag")
    cy.sees("#chat-note", "You can only listen here for now.")
    expect(cy.button("Send")).to_be_disabled()
    expect(cy.page.locator("#chat-tabs")).to_be_hidden()
    boss.move(table, "ungag")
    cy.press("Send")
    cy.sees("#chat-lines", "it was not me")
