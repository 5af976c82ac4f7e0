import json

from playwright.sync_api import expect

from tests.web.site.person import PASSWORD
from tests.web.site.scenes import at_one_screen, play_out


def log_in(person, name, password):
    person.page.get_by_label("Name").fill(name)
    person.page.get_by_label("Password").fill(password)
    person.press("Log in")


def test_an_account_from_guest_to_deletion(arrive):
    gil = arrive()
    guest = gil.ask("guests")["user"]
    play_out(gil, at_one_screen(gil, "tictactoe"), [0, 3, 1, 4, 2])
    gil.register("Gil")
    gil.follow("Gil")
    assert gil.page.url.endswith(guest["id"])
    expect(gil.page.locator("#history li")).to_have_count(1)

    gil.follow("Account")
    gil.page.get_by_label("Current password").fill(PASSWORD)
    gil.page.get_by_label("New password").fill("another long one")
    gil.press("Change password")
    gil.sees("main", "Changed.")
    with gil.page.expect_download() as download:
        gil.follow("Export")
    assert "Gil" in json.dumps(json.loads(download.value.path().read_bytes()))

    gil.press("Log out")
    expect(gil.page.locator("#who")).to_have_text("Log in")
    gil.open("/account")
    log_in(gil, "gil", PASSWORD)
    gil.sees(".report", "password")
    log_in(gil, " GIL ", "another long one")
    gil.sees("h1", "Account")

    gil.page.get_by_label("What it is for").fill("my engine")
    gil.press("Make a token")
    token = gil.page.locator(".report code").inner_text()

    def as_program():
        headers = {"Authorization": f"Bearer {token}"}
        return gil.page.request.get(f"{gil.site}/api/me", headers=headers)

    assert as_program().json()["user"]["bot"]
    gil.page.reload()
    gil.page.locator("#tokens li", has_text="my engine").get_by_role("button").click()
    expect(gil.page.locator("#tokens li")).to_have_count(1)
    assert as_program().status == 401

    gil.page.get_by_text("Delete this account").click()
    gil.page.get_by_label("Your password").fill("another long one")
    gil.press("Delete for good")
    expect(gil.page.locator("#who")).to_have_text("Log in")


def test_the_list_of_sessions_follows_each_change(arrive):
    ivy = arrive()
    ivy.register("Iris")
    elsewhere = {
        "User-Agent": "Mozilla/5.0 (Windows NT 10.0; rv:128.0) Gecko/20100101 Firefox/128.0"
    }
    body = {"name": "Iris", "password": PASSWORD}
    assert ivy.page.request.post(f"{ivy.site}/api/logins", data=body, headers=elsewhere).ok
    ivy.open("/account")
    sessions = ivy.page.locator("#tokens li")
    expect(sessions.last).to_contain_text("Firefox on Windows")
    expect(sessions.last).to_contain_text("Last used")
    ivy.page.get_by_label("What it is for").fill("my engine")
    ivy.press("Make a token")
    expect(sessions.last).to_contain_text("my engine")
    expect(ivy.page.locator(".report code")).to_be_visible()
    ivy.page.get_by_label("Current password").fill(PASSWORD)
    ivy.page.get_by_label("New password").fill("another long one")
    ivy.press("Change password")
    expect(sessions).to_have_count(1)


def test_a_guest_is_asked_before_logging_in_or_out(arrive):
    jo = arrive()
    jo.register("Joss")
    jo.page.context.clear_cookies()
    jo.ask("guests", name="Visitor")
    play_out(jo, at_one_screen(jo, "tictactoe"), [0, 3, 1, 4, 2])
    jo.open("/account")
    jo.press("Log out")
    jo.sees("#leaving", "Keep your matches first?")

    for answer, matches in ("No, leave", 0), ("Yes, move", 1):
        expect(jo.page.locator("#who .me")).to_have_text("Visitor")
        jo.open("/login")
        jo.page.get_by_label(answer).check()
        log_in(jo, "Joss", PASSWORD)
        jo.follow("Joss")
        jo.sees("h1", "Joss")
        expect(jo.page.locator("#history li")).to_have_count(matches)
        jo.follow("Account")
        jo.press("Log out")
    expect(jo.page.locator("#who")).to_have_text("Log in")
