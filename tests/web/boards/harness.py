"""A game's real board in a real browser, played against a real `Match` with no server.

    from tests.web.boards.harness import open_board  # noqa: F401

    def test_a_click_moves(open_board):
        board = open_board("tictactoe")
        board.click(board.page.get_by_role("gridcell", name="centre"))
        assert board.sent == [4]

A move that the board sends stays in flight until `settle`, which a player's actions call.
"""

import base64
import hashlib
import json
import time
from pathlib import Path
from urllib.parse import unquote, urlsplit
from uuid import uuid4

import msgspec
import pytest

import turnhall
from tests.support.chromium import accessibility_faults
from turnhall import IllegalMove, Match, load_game
from turnhall.rules.drawing import drawing
from turnhall.rules.loading import source_files

PAGE = Path(__file__).parent / "page"
STATIC = Path(turnhall.__file__).parent / "web" / "static"
NAMES = "Ada", "Ben", "Cleo", "Dev", "Eve", "Finn", "Gus", "Hana", "Ivo"
DESK, PHONE = (1440, 900), (360, 640)
FINGERTIP = {"radiusX": 8, "radiusY": 8}
TO_MOVE = "whoever is to move"
# Points spread evenly over all of the element that shows.
POINTS = """(element, most) => {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const inside = [];
  for (let x = Math.ceil(left); x < right; x += 2) {
    for (let y = Math.ceil(top); y < bottom; y += 2) {
      if (element.contains(document.elementFromPoint(x, y))) inside.push([x, y]);
    }
  }
  const count = Math.min(inside.length, most);
  return Array.from({ length: count }, (_, n) => inside[Math.floor((n * inside.length) / count)]);
}"""

IMPORT_MAP = '{"imports": {"turnhall/": "/static/kit/"}}'
_HASH = base64.b64encode(hashlib.sha256(IMPORT_MAP.encode()).digest()).decode()
POLICY = f"default-src 'self'; script-src 'self' 'sha256-{_HASH}'; img-src 'self' data:"


class Board:
    """A mounted board, as `seat` sees it. `None` is a spectator; the default holds every seat.

    `files` maps names such as "board.js" to text that is served in place of the game's own.
    """

    def __init__(self, page, match, **table):
        self.page = page
        self.errors = []
        self._devtools = page.context.new_cdp_session(page)
        self._clock = time.time()
        page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        page.on("console", self._note)
        page.route("**/*", self._serve)
        page.goto("http://localhost/")
        self.mount(match, **table)

    def mount(self, match, *, seat=TO_MOVE, colours=None, names=NAMES, files=None):
        """Replace the board with one for this match, in the same page."""
        self.match, self.seat = match, seat
        self.players = [
            {"name": names[seat], "colour": colour}
            for seat, colour in enumerate(colours or range(match.seats))
        ]
        self.sent = []
        self.refused = []
        self._files = files or {}
        self._version = 0
        # A page imports each address only once, so stand-in files need a folder of their own.
        folder = uuid4().hex if files else match.game.name
        table = {
            "game": match.game.name,
            "base": f"/boards/{folder}/",
            "hasBoard": "board.js" in self._files or bool(self._board_file("board.js")),
            "options": match.options,
        }
        self._call("mount", table)
        self.show()

    # As the player at this page.

    def click(self, target, **how):
        """Click a locator or a selector."""
        self._find(target).click(**how)
        self.settle()

    def tap(self, target, **how):
        self._find(target).tap(**how)
        self.settle()

    def touch(self, x, y, *, after=1.0):
        """Tap with a fingertip, which the browser may move, `after` seconds since the last."""
        self.gesture([(x, y)], after=after)

    def gesture(self, *steps, after=1.0):
        """Put fingers down at the first step's points, move them through the rest, and lift."""
        self._clock += after
        kinds = ["touchStart", *["touchMove"] * (len(steps) - 1), "touchEnd"]
        for kind, points in zip(kinds, [*steps, []], strict=True):
            self._clock += 0.03
            fingers = [{"id": n, "x": x, "y": y} | FINGERTIP for n, (x, y) in enumerate(points)]
            event = {"type": kind, "touchPoints": fingers, "timestamp": self._clock}
            self._devtools.send("Input.dispatchTouchEvent", event)
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        self.settle()

    def hold(self, start, end):
        """Drag from one locator or selector to another with the mouse, and do not let go."""
        self.page.mouse.move(*self.centre(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.centre(end), steps=2)

    def drag(self, start, end):
        self.hold(start, end)
        self.page.mouse.up()
        self.settle()

    def swipe(self, start, end):
        """Like `drag`, with a finger."""
        (x, y), (far_x, far_y) = self.centre(start), self.centre(end)
        self.gesture([(x, y)], [((x + far_x) / 2, (y + far_y) / 2)], [(far_x, far_y)])

    def centre(self, target):
        box = self._find(target).first.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def settle(self):
        """Answer every move in flight, in order, as the server would."""
        while (sent := self._call("inFlight")) is not None:
            move = json.loads(sent)
            self.sent.append(move)
            try:
                self.match.play(self.viewer, move)
            except IllegalMove as refusal:
                self.refused.append(str(refusal))
                self._call("answer", None)
            else:
                self._call("answer", self.state(self.match.events(self.viewer)))

    # As the rest of the table.

    def play(self, *moves, seat=None):
        """Make moves from elsewhere, each by `seat` or else by the first active seat."""
        for move in moves:
            self.match.play(self.match.active[0] if seat is None else seat, move)
            self.show(self.match.events(self.viewer))

    def tick(self, count=1):
        for _ in range(count):
            self.match.tick()
            self.show(self.match.events(self.viewer))

    def show(self, events=(), **changes):
        """Send the match as it stands, with any members of the state changed."""
        self._call("update", self.state(events) | changes)

    @property
    def viewer(self):
        return next(iter(self.match.active), 0) if self.seat is TO_MOVE else self.seat

    def state(self, events=()):
        match, seat = self.match, self.viewer
        ply = match._position.ply
        self._version += 1
        return {
            "match": "m1",
            "version": self._version,
            "status": "over" if match.outcome else "playing",
            "seat": seat,
            "turn": sum(entry.kind == "move" and entry.seat == seat for entry in match.log),
            "ply": ply,
            "active": match.active,
            "view": match.view(seat),
            "board": drawing(match._position, seat, may_move=True),
            "out": match._position.out,
            "moves": [] if seat is None else match.moves(seat),
            "events": [{"version": self._version, "ply": ply, "event": event} for event in events],
            "outcome": match.outcome,
            "players": self.players,
        }

    # What the board says and shows.

    def describe(self, event):
        return self._call("describe", event)

    def prompt(self):
        return self._call("prompt", self.state())

    def destroy(self):
        self._call("destroy")

    def accessibility_faults(self):
        return accessibility_faults(self.page)

    def screenshot(self, path):
        self.page.screenshot(path=path, animations="disabled")

    def _find(self, target):
        return self.page.locator(target) if isinstance(target, str) else target

    def _call(self, name, value=None):
        script = "async ([name, json]) => (await import('/page.js'))[name](JSON.parse(json))"
        return self.page.evaluate(script, [name, msgspec.json.encode(value).decode()])

    def _note(self, message):
        is_optional_file = message.location["url"].endswith("/favicon.ico")
        if message.type == "error" and not (is_optional_file and "404" in message.text):
            self.errors.append(f"{message.text} ({message.location['url']})")

    def _board_file(self, name):
        paths = [source.parent / name for source in source_files(self.match.game)]
        return next((path for path in paths if path.is_file()), None)

    def _serve(self, route):
        match unquote(urlsplit(route.request.url).path).split("/", 3)[1:]:
            case [""]:
                text = (PAGE / "page.html").read_text(encoding="utf-8")
                headers = {"content-type": "text/html", "content-security-policy": POLICY}
                return route.fulfill(body=text.replace("IMPORT_MAP", IMPORT_MAP), headers=headers)
            case ["boards", _, name] if name in self._files:
                kind = "text/css" if name.endswith(".css") else "text/javascript"
                return route.fulfill(body=self._files[name], content_type=kind)
            case ["boards", _, "board.css"] if not self._board_file("board.css"):
                return route.fulfill(body="", content_type="text/css")
            case ["boards", _, name]:
                path = self._board_file(name)
            case ["static", *parts]:
                path = STATIC.joinpath(*parts)
            case parts:
                path = PAGE.joinpath(*parts)
        return route.fulfill(path=path) if path and path.is_file() else route.fulfill(status=404)


def cell(index):
    """The selector of a cell of the kit's grid."""
    return f"[data-cell='{index}']"


def label(board, index):
    """What a screen reader says of that cell."""
    return board.page.get_attribute(cell(index), "aria-label")


def new_page(browser, *, size=DESK, dark=False, touch=False, motion=False, scale=1):
    page = browser.new_page(
        viewport={"width": size[0], "height": size[1]},
        color_scheme="dark" if dark else "light",
        reduced_motion="no-preference" if motion else "reduce",
        has_touch=touch,
        device_scale_factor=scale,
    )
    page.set_default_timeout(15_000)
    return page


@pytest.fixture
def open_board(browser):
    """Opens a `Board` for a game's name, path or class, or for a `Match`.

    Takes the keywords of `Match`, `Board` and `new_page`. An error in the page fails the test,
    unless the test takes it out of `board.errors`.
    """
    pages, boards = [], []

    def open_board(game, options=None, *, seats=None, seed=1, **keywords):
        if not isinstance(game, Match):
            game = Match(game if isinstance(game, type) else load_game(game), options, seats, seed)
        screen = {"size", "dark", "touch", "motion", "scale"} & keywords.keys()
        pages.append(new_page(browser, **{name: keywords.pop(name) for name in screen}))
        boards.append(Board(pages[-1], game, **keywords))
        return boards[-1]

    yield open_board
    for page in pages:
        page.close()
    assert [error for board in boards for error in board.errors] == []
