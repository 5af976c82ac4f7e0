"""The bell, and the service worker that calls a player back."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.chromium import accessibility_faults
from tests.support.client import Client
from tests.support.programs import until
from tests.support.push_service import Device, PushService
from tests.support.server import Server
from tests.web.site.person import PASSWORD, Person
from tests.web.site.proxy import Proxy

# A real subscription would be made with the browser's maker, so the mock's is handed out. The
# headless shell has no notifications either, so it is told that it may show them.
SUBSCRIBING = """(subscription => {
  const made = {
    endpoint: subscription.endpoint,
    toJSON: () => subscription,
    unsubscribe: async () => localStorage.removeItem("key"),
  };
  PushManager.prototype.getSubscription = async () => localStorage.getItem("key") && made;
  PushManager.prototype.subscribe = async ({applicationServerKey}) => {
    localStorage.setItem("key", applicationServerKey);
    return made;
  };
  Object.defineProperty(Notification, "permission", {get: () => localStorage.allowed ?? "default"});
  Notification.requestPermission = async () => (localStorage.allowed = "granted");
})(%s)"""
WATCH_WORKER = """() => {
  self.shown = new Promise(show => {
    registration.showNotification = async (title, options) => show({title, ...options});
  });
}"""
TAP = """async () => {
  const notification = {...(await shown), close() {}};
  return new Promise(open => {
    clients.openWindow = open;
    dispatchEvent(Object.assign(new Event("notificationclick"), {notification, waitUntil() {}}));
  });
}"""

RENEW = """subscription => new Promise(waitUntil => {
  registration.pushManager.subscribe = async ({applicationServerKey}) => {
    self.key = applicationServerKey;
    return {toJSON: () => subscription};
  };
  dispatchEvent(Object.assign(new Event("pushsubscriptionchange"), {waitUntil}));
}).then(() => self.key)"""


def invite(host, user, **settings):
    return host.post("/api/tables", game="tictactoe", invite=[user["id"]], **settings)["id"]


@pytest.mark.parametrize("link", ["socket", "polling"])
def test_an_invitation_prompts_on_an_open_page_and_is_counted_until_seen(arrive, shared_site, link):
    ada, ben = Client.guest(shared_site, name=f"<b>Bell {link}"), arrive(size=(360, 640))
    user = ben.ask("guests")["user"]
    old = invite(ada, user)
    if link == "polling":
        ben.without_sockets()
    ben.open("/leaderboards")
    prompt, count = ben.page.locator("#prompts"), ben.page.locator("#unread")
    expect(count).to_have_text("1")
    expect(prompt).to_be_empty()
    invite(ada, user)
    expect(prompt).to_contain_text(f"<b>Bell {link} invites you to play Tic-tac-toe.")
    expect(count).to_have_text("2")
    if link == "polling":
        return
    assert accessibility_faults(ben.page) == []
    ben.press("Decline")
    expect(prompt).to_be_empty()
    ben.press("Notices: 1 unread")
    expect(ben.page.locator("#notice-list li > *")).to_have_class(["stale", "fresh"])
    expect(count).to_be_hidden()
    assert accessibility_faults(ben.page) == []
    ben.page.locator("#notice-list .fresh").click()
    expect(ben.page).to_have_url(f"{ben.site}/t/{old}")
    assert ben.get("me/inbox")["unread"] == 0


def test_the_inbox_page_reaches_back_to_older_notices(arrive, shared_site):
    ben = arrive()
    user = ben.ask("guests")["user"]
    for _ in range(22):
        invite(Client.guest(shared_site), user)
    ben.open("/inbox")
    expect(ben.page.locator("#notice-list li")).to_have_count(20)
    ben.press("Show older notices")
    expect(ben.page.locator("#notice-list li")).to_have_count(22)
    expect(ben.button("Show older notices")).to_be_hidden()


def test_a_push_calls_a_player_back_to_a_slow_game(browser, tmp_path):
    flags = "--only", "tictactoe", "--root-path", "/games", "--push-service"
    with (
        PushService() as service,
        Server(tmp_path, *flags, service.origin) as server,
        browser.new_context(viewport={"width": 360, "height": 640}) as context,
    ):
        phone, proxy = Device(service), Proxy(server.port)
        context.on("close", lambda _: proxy.close())
        context.add_init_script(SUBSCRIBING % json.dumps(phone.subscription))
        ada, ben = (
            Client.guest(server, name="Ada"),
            Person(context.new_page(), proxy.url + "/games"),
        )
        page, registrations = ben.page, []
        tools = context.new_cdp_session(page)
        tools.on("ServiceWorker.workerRegistrationUpdated", registrations.append)
        tools.send("ServiceWorker.enable")
        table = invite(ada, ben.ask("guests")["user"], clock={"days": 1}, countdown=0, ready=True)
        ben.ask(f"tables/{table}/join", ready=True)
        ben.open(f"/t/{table}")
        ben.press("Notify me")
        ben.sees("#toast", "Notifications are on.")
        assert page.evaluate("localStorage.getItem('key')") == ben.get("push")["key"]

        # He is looking at the table, so this turn is read there.
        with page.expect_response("**/me/inbox/read"):
            ada.move(table, 0)
        ben.play(1)
        ben.sees_moves(2)
        page.goto("about:blank")
        # Registering starts a new session, which takes the subscription over.
        ben.ask("users", name="Ben", password=PASSWORD)
        with page.expect_response("**/api/me/push"):
            ben.open("/account")
        ada.move(table, 4)
        [turn, _] = ben.get("me/inbox")["items"]
        until(lambda: turn["id"] in [message["id"] for message in phone.messages])

        [worker] = context.service_workers
        worker.evaluate(WATCH_WORKER)
        [registration] = registrations[0]["registrations"] or registrations[1]["registrations"]
        push = {"registrationId": registration["registrationId"], "origin": proxy.url}
        tools.send(
            "ServiceWorker.deliverPushMessage", push | {"data": json.dumps(phone.messages[-1])}
        )
        shown = worker.evaluate("shown")
        assert shown["body"] == "It is your turn against Ada in Tic-tac-toe."
        assert page.request.get(shown["icon"]).headers["content-type"] == "image/png"
        address = worker.evaluate(TAP)
        assert address == f"{ben.site}/t/{table}"

        assert worker.evaluate(RENEW, Device(service).subscription) == ben.get("push")["key"]
        assert len(ben.get("me/export")["subscriptions"]) == 2

        proxy.is_shut = True
        proxy.cut()
        page.goto(address)
        ben.sees("h1", "Offline")
        kept = "caches.keys().then(([name]) => caches.open(name)).then(cache => cache.keys())"
        urls = worker.evaluate(f"{kept}.then(requests => requests.map(({{url}}) => url))")
        assert urls == [f"{ben.site}/offline"]
        proxy.is_shut = False
        page.evaluate("dispatchEvent(new Event('online'))")
        ben.sees_moves(3)

        ben.open("/account")
        ben.press("Log out")
        expect(page).to_have_url(f"{ben.site}/")
        page.wait_for_function("() => !localStorage.getItem('key')")
        assert ben.errors == []
