"""Mail and a provider, as someone with a phone meets them."""

import pytest
from playwright.sync_api import expect

from tests.support.chromium import AXE, accessibility_faults
from tests.support.signin import IdentityProvider, MailServer, running_site
from tests.web.site.person import PASSWORD

PHONE = 360, 640


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    db = tmp_path_factory.mktemp("signin") / "site.db"
    with (
        MailServer() as mail,
        IdentityProvider() as provider,
        running_site(db, mail, provider) as server,
    ):
        yield server


def looks_right(person):
    assert person.page.evaluate("document.documentElement.scrollWidth") <= PHONE[0]
    assert not AXE.exists() or accessibility_faults(person.page) == []


def test_a_lost_password_is_recovered(arrive, server):
    ada, address = arrive(server.url, size=PHONE), "ada.with.a.rather.long.address@example.com"
    page = ada.page
    ada.open("/register")
    page.get_by_label("Name").fill("Ada")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_label("Email").fill(address)
    ada.press("Show")
    expect(page.get_by_label("Password")).to_have_attribute("type", "text")
    ada.press("Register")
    ada.sees("#who", "Ada")
    page.goto(server.mail_to(address)[0].links[0])
    ada.press("Confirm address")
    ada.sees(".report", "confirmed")

    ada.open("/account")
    page.get_by_label("Mail me").uncheck()
    ada.sees("#email", "Reminders are off.")
    assert not ada.get("me/sign_in")["reminders"]
    page.get_by_text("Change the address").click()
    page.get_by_label("Email address").fill("other@example.com")
    page.locator("#email-password").fill(PASSWORD)
    ada.press("Send the link")
    ada.sees("#email", "We have sent a mail to other@example.com")
    looks_right(ada)
    ada.press("Log out")

    ada.follow("Log in")
    ada.follow("Forgot your password?")
    page.get_by_label("Email").fill(address)
    ada.press("Send the link")
    ada.sees(".report", "on its way")
    [link] = server.mail_to(address)[0].links
    page.goto(link)
    page.get_by_label("New password").fill("another long one")
    looks_right(ada)
    ada.press("Set password")
    ada.sees("#who", "Ada")
    page.goto(link)
    ada.follow("Get a new link")
    ada.sees("h1", "Reset your password")


def test_mail_and_the_offline_page_follow_a_change_of_language(arrive, server):
    cy, address = arrive(server.url), "polyglot@example.com"
    cy.ask("users", name="Polyglot", password=PASSWORD, email=address)
    cy.page.goto(server.mail_to(address)[0].links[0])
    cy.press("Confirm address")
    cy.sees(".report", "confirmed")
    cy.ask("me/reminders", reminders=False)
    worker = cy.page.request.get(f"{server.url}/service-worker.js").text()
    with cy.page.expect_navigation():
        cy.page.locator("#language").select_option("es")
    sign_in = cy.get("me/sign_in")
    assert (sign_in["language"], sign_in["reminders"]) == ("es", False)
    # A browser fetches the offline page again only for a new worker.
    assert cy.page.request.get(f"{server.url}/service-worker.js").text() != worker


def test_an_account_is_made_and_deleted_with_a_provider(arrive, server):
    bo = arrive(server.url, size=PHONE, theme="dark")
    page, guest = bo.page, bo.ask("guests", name="Bo")["user"]

    def log_in_there(route):
        """The provider's own form loads styles from the internet, so it is posted for us."""
        reply = page.request.post(route.request.url, form={"sub": "bo"}, max_redirects=0)
        route.fulfill(status=302, headers={"location": reply.headers["location"]})

    page.route("**/oauth2/authorize?*", log_in_there)
    bo.open("/login?next=/account")
    bo.press("Continue with Club")
    bo.sees("h1", "Choose your name")
    looks_right(bo)
    bo.press("Register")
    bo.sees("#provider", "You log in with Club.")
    assert bo.get("me")["user"] == guest | {"guest": False}

    server.skip(601)
    page.reload()
    page.get_by_text("Delete this account").click()
    expect(bo.button("Delete for good")).to_have_count(0)
    bo.button("Continue with Club").last.click()
    expect(bo.button("Set password")).to_be_visible()
    page.get_by_text("Delete this account").click()
    bo.press("Delete for good")
    expect(page.locator("#who")).to_contain_text("Log in")
