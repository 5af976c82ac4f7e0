"""The site inside a host application, on the host's own server."""

from playwright.sync_api import expect

from tests.server import test_mounting
from tests.server.test_mounting import finish, member
from tests.support.client import Client

host = test_mounting.host


def test_the_hosts_user_deletes_their_data_with_no_password(arrive, host):
    finish(member(host, 1, "Ada"), Client.guest(host))
    (session,) = host.sessions
    ada = arrive(host.url)
    ada.page.context.add_cookies([{"name": "session", "value": session, "url": host.url}])
    assert len(ada.get("me/export")["matches"]) == 1
    ada.open("/account")
    ada.page.get_by_text("Delete your data").click()
    expect(ada.page.locator("[type=password]")).to_have_count(0)
    ada.press("Delete for good")
    ada.page.wait_for_url(f"{host.url}/")
    assert ada.get("me/export")["matches"] == []
