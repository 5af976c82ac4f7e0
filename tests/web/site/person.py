"""Someone with a browser of their own, who does things as a player would."""

import re
import time

from playwright.sync_api import expect

PASSWORD = "a long password"
# What the browser itself says when a request is refused or the network fails. Tests do both.
NOISE = re.compile(r"net::ERR_|WebSocket connection to|status of (40[01349]|422|50[23])")
MISSING_FILE = re.compile(r"status of 404.*/(assets|static|boards)/")


class Person:
    def __init__(self, page, site):
        self.site = site
        self.errors = []
        self.loads = 0
        self.page = page
        self._listeners = []
        self.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        self.on("console", self._hear)
        self.on("domcontentloaded", self._count)

    def on(self, event, listener):
        self._listeners.append((event, listener))
        self.page.on(event, listener)

    def leave(self):
        """Leave the browser as the next person expects to find it."""
        for event, listener in self._listeners:
            self.page.remove_listener(event, listener)
        self.page.unroute_all(behavior="ignoreErrors")
        self.page.evaluate(
            "() => { try { localStorage.clear(); sessionStorage.clear() } catch {} }"
        )
        self.page.goto("about:blank")
        self.page.mouse.move(0, 0)
        self.page.context.clear_cookies()

    def without_sockets(self):
        """Have pages poll, so that a test can hold their requests back."""

        def serve(route):
            body = route.fetch().text().replace("Socket = Socket", "Socket = 0")
            # Without the site's own headers, or the next person would find it in the cache.
            headers = {"content-type": "text/javascript", "cache-control": "no-store"}
            route.fulfill(body=body, headers=headers)

        self.page.route("**/client/connection.js", serve)

    def open(self, path="/"):
        return self.page.goto(self.site + path)

    def ask(self, path, **fields):
        """POST to the API with this browser's cookie, to set a scene quickly."""
        origin = re.match(r"https?://[^/]+", self.site)[0]
        reply = self.page.request.post(
            f"{self.site}/api/{path}", data=fields or "{}", headers={"Origin": origin}
        )
        assert reply.ok, reply.text()
        return reply.json()

    def get(self, path):
        return self.page.request.get(f"{self.site}/api/{path}").json()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def double_tap(self, locator):
        """With a finger. The touches carry their own times, so a busy machine cannot part them."""
        locator.hover()
        # A second from now, so that neither is taken for the rest of an earlier press.
        box, now = locator.bounding_box(), time.time() + 1
        finger = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        devtools = self.page.context.new_cdp_session(self.page)
        for start in now, now + 0.2:
            for kind, points, at in ("touchStart", [finger], start), ("touchEnd", [], start + 0.05):
                event = {"type": kind, "touchPoints": points, "timestamp": at}
                devtools.send("Input.dispatchTouchEvent", event)
            self.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        devtools.detach()

    def confirm(self, name):
        """Press a button that asks first, and say yes."""
        self.press(name)
        self.page.get_by_role("alertdialog").get_by_role("button", name="Yes, ").click()

    def choose(self, *names):
        for name in names:
            self.page.get_by_role("radio", name=name, exact=True).check()

    def follow(self, name):
        self.page.get_by_role("link", name=name, exact=True).first.click()

    def register(self, name):
        self.open("/register")
        self.page.get_by_label("Name").fill(name)
        self.page.get_by_label("Password").fill(PASSWORD)
        self.press("Register")
        expect(self.page.locator("#who .me")).to_have_text(name)

    def cell(self, number):
        return self.page.locator(f'[data-cell="{number}"]')

    def play(self, cell):
        expect(self.cell(cell)).to_have_attribute("aria-disabled", "false")
        self.cell(cell).click()

    def sees(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)

    def is_told(self, headline):
        expect(self.page.locator("#headline")).to_have_text(headline)

    def sees_moves(self, count):
        expect(self.page.locator("#moves li")).to_have_count(count)

    def is_linked_by(self, kind):
        expect(self.page.locator("body")).to_have_attribute("data-link", kind)

    def _hear(self, message):
        line = f"{message.text} ({message.location['url']})"
        if message.type == "error" and (MISSING_FILE.search(line) or not NOISE.search(line)):
            self.errors.append(line)

    def _count(self, _):
        self.loads += 1


def take_turns(first, second, cells):
    for ply, cell in enumerate(cells):
        (second if ply % 2 else first).play(cell)
