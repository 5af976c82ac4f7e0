"""Reporting a stranger and dealing with them, on phones."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone

from playwright.sync_api import expect

from tests.support.chromium import AXE, accessibility_faults
from tests.support.server import Server
from tests.web.site.person import PASSWORD

PHONE = 360, 640


def check(person):
    assert person.page.evaluate("document.documentElement.scrollWidth") <= PHONE[0]
    assert not AXE.exists() or accessibility_faults(person.page) == []


def send_report(person):
    person.press("Send the report")
    person.sees("#toast", "The moderators have your report")
    expect(person.page.get_by_role("dialog")).to_have_count(0)


def test_a_stranger_is_reported_silenced_and_banned(arrive, prefixed_server, turnhall):
    mod, ada = (arrive(prefixed_server.url, size=PHONE) for _ in range(2))
    rude = arrive(prefixed_server.url, size=PHONE, zone="Asia/Shanghai")
    for person, name in (mod, "Mod"), (ada, "Ada"), (rude, "Rude <i>"):
        person.ask("users", name=name, password=PASSWORD)
    # Playwright's event loop has this thread.
    with ThreadPoolExecutor() as thread:
        thread.submit(turnhall, "users", "promote", "mod", "--db", prefixed_server.db).result()
    table = ada.ask("tables", game="tictactoe", countdown=0, ready=True)["id"]
    match = rude.ask(f"tables/{table}/join", ready=True)["match"]
    ada.ask(f"tables/{table}/chat", text="Good luck")
    rude.ask(f"tables/{table}/chat", text="W" * 100)
    ada.open(f"/t/{table}")
    ada.press("Report what Rude <i> said")
    ada.page.get_by_label("What is wrong?").fill("Shouting")
    check(ada)
    send_report(ada)
    rude.ask(f"tables/{table}/resign")
    ada.press("Report this match")
    send_report(ada)
    for path in f"/m/{match}", "/u/rude <i>":
        ada.open(path)
        ada.press("Report")
        send_report(ada)
    held = rude.ask("tournaments", game="tictactoe", system="swiss", name="Vile Cup")["id"]
    ada.open(f"/tournaments/{held}")
    ada.press("Report this tournament")
    send_report(ada)
    study = {"game": "tictactoe", "options": {}, "seats": 2, "seed": "0"}
    study["nodes"] = [{"kind": "note"}]
    ada.open(f"/studies/{rude.ask('studies', name='Vile', study=study, shared=True)['id']}")
    ada.press("Report this study")
    send_report(ada)

    mod.open("/u/Mod")
    mod.follow("Moderation")
    expect(mod.page.locator(".case")).to_have_count(5)
    mod.sees(".quoted", "Ada Good luck")
    check(mod)
    mod.follow("Take action")
    mod.sees("[name=act]:has([data-act=end_table]) summary", "Ada, Rude <i>")

    def act(title, button):
        mod.page.get_by_text(title, exact=True).click()
        mod.page.get_by_role("textbox", name="Reason").fill("Shouting")
        with mod.page.expect_navigation():
            mod.press(button)

    def until(kind):
        """When a sanction ends, as a clock in Shanghai shows it."""
        sanctions = mod.get("moderation/users/Rude <i>")["status"]["sanctions"]
        [end] = [each["until"] for each in sanctions if each["kind"] == kind]
        time = datetime.fromtimestamp(end + 59, timezone(timedelta(hours=8)))
        return f"{time:%b} {time.day}, {time.year}, {time.hour % 12 or 12}:{time:%M %p}"

    act("Silence", "Silence them")
    mod.sees("h1", "Silenced")
    mod.button("Dealt with").first.click()
    mod.sees(".acts", "Upheld a report of Rude <i>")
    check(mod)
    rude.open(f"/t/{table}")
    rude.page.locator("#chat-text").fill("More")
    rude.press("Send")
    rude.sees("#toast", f"You cannot chat until {until('silence')}. The reason: Shouting")
    mod.ask("moderation/users/Rude <i>/rename", name="Polite", reason="Rude")
    rude.sees("#who", "Polite")
    mod.ask("moderation/users/Polite/rename", name="Rude <i>", reason="Asked")
    rude.open("/inbox")
    rude.sees("#notice-list", f"You cannot chat until {until('silence')}.")
    rude.open("/people")
    rude.is_linked_by("socket")
    act("Ban", "Ban them")
    mod.sees("h1", "Banned")
    rude.sees("main", f"You are banned until {until('ban')}.")

    mod.follow("Site")
    mod.page.get_by_label("A line for the top").fill("Be kind")
    with mod.page.expect_navigation():
        mod.press("Announce")
    ada.sees("#announcement", "Be kind")
    mod.sees("#announcement", "Be kind")
    mod.press("Hide the announcement")
    check(mod)
    with mod.page.expect_navigation():
        mod.press("Withdraw it")
    expect(ada.page.locator("#announcement")).to_be_hidden()
    expect(mod.button("Withdraw it")).to_have_count(0)


def test_with_no_guests_and_no_chat(arrive, tmp_path):
    with Server(tmp_path, "--no-guests", "--no-chat") as server:
        ada, bo = arrive(server.url), arrive(server.url)
        ada.ask("users", name="Ada", password=PASSWORD)
        table = ada.ask("tables", game="tictactoe", countdown=0, ready=True)["id"]
        bo.open(f"/t/{table}")
        bo.press("Join and play")
        bo.sees("form.entrance", "This site has no guests")
        assert bo.page.url.endswith(f"/login?next=/t/{table}")
        bo.ask("users", name="Bo", password=PASSWORD)
        bo.ask(f"tables/{table}/join", ready=True)
        ada.open(f"/t/{table}")
        ada.play(4)
        expect(ada.page.locator("#chat")).to_be_hidden()
