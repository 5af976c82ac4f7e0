"""A host need not press Ready, and is dealt into no match that they would not see."""

from playwright.sync_api import expect

from tests.support.client import Client

SET_HIDDEN = """(value) => {
  Object.defineProperty(document, "hidden", { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def host(arrive, **settings):
    ada = arrive()
    ada.ask("guests")
    table = ada.ask("tables", game="tictactoe", countdown=0, **settings)["id"]
    ada.open(f"/t/{table}")
    expect(ada.button("Not ready")).to_be_visible()
    return ada, table


def test_the_match_waits_while_the_host_looks_elsewhere(arrive, shared_site):
    (ada, table), bo = host(arrive), Client.guest(shared_site)
    ada.page.evaluate(SET_HIDDEN, True)
    expect(ada.button("Ready")).to_be_visible()
    assert bo.do(table, "join", ready=True)["status"] == "choosing"
    ada.page.evaluate(SET_HIDDEN, False)
    ada.is_told("Your turn")


def test_a_challenge_by_days_starts_with_its_host_gone(arrive, shared_site):
    bo = Client.guest(shared_site)
    ada, table = host(arrive, clock={"days": 1}, invite=[bo.user["id"]])
    ada.page.evaluate(SET_HIDDEN, True)
    ada.open("/login")
    assert bo.do(table, "join", ready=True)["status"] == "playing"


def test_not_ready_outlasts_a_reload(arrive, shared_site):
    (ada, table), bo = host(arrive), Client.guest(shared_site)
    ada.press("Not ready")
    expect(ada.button("Ready")).to_be_visible()
    bo.do(table, "join", ready=True)
    ada.page.reload()
    ada.press("Green")
    expect(ada.button("Green")).to_have_attribute("aria-pressed", "true")
    assert bo.state(table)["status"] == "choosing"
    ada.press("Ready")
    ada.is_told("Your turn")
