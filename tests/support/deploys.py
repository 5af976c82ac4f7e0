"""An author who edits a game with secrets, and restarts its server."""

from tests.support.server import Server

RULES = '''
from turnhall import Game, migration
from turnhall.board import button, column, text

class Duel(Game[int]):
    """{summary}"""

    title = "{title}"
    revision = {revision}
    open_record = {open_record}
    {field}: int = {start}
    to_move: int = 0
    {more}

    def active(self):
        return [self.to_move]

    def moves(self, seat):
        return [1, 2, 3]

    def play(self, seat, move, ref):
        self.{field} -= move
        self.to_move = 1 - seat
        ref.announce({{"seat": seat, "hit": move}})
        if self.{field} <= 0:
            self.declare_winner(seat)

    def view(self, seat):
        secret = None if seat is None else ["amber", "cobalt"][seat]
        return {{"{field}": self.{field}, "secret": secret{shown}}}
{after}
'''
FIRST = {
    "title": "Duel",
    "summary": "Take the last life.",
    "revision": 1,
    "open_record": True,
    "field": "lives",
    "start": 9,
    "more": "",
    "shown": "",
    "after": "",
}
RENAMED = {"field": "health"}
MIGRATED = RENAMED | {
    "revision": 2,
    "after": """
@migration(Duel, revision=1)
def rename(state):
    state["health"] = state.pop("lives")
    return state
""",
}

BOARD = """
import { fill, html } from "turnhall/svg.js";
import { words } from "./words.js";

export function mount(element, { play }) {
  return {
    update({ view, moves }) {
      const button = (move) => html("button", { onclick: () => play(move) }, `Hit ${move}`);
      fill(element, html("p", { class: "duel" }, words(view)), moves.map(button));
    },
    destroy() {},
  };
}
"""


def drawing(field):
    """A Python board, to put `after` the rules."""
    return f"""
    @staticmethod
    def draw_board(view, seat, moves):
        hits = [button(f"Hit {{move}}", move=move) for move in moves]
        return column(text(f"Drawn with {{view['{field}']}}"), *hits)
"""


class Author:
    def __init__(self, folder, port=0):
        self.folder = folder / "duel"
        self.folder.mkdir()
        self.file = self.folder / "duel.py"
        self.write_rules()
        self.server = Server(folder, self.file, port=port)

    def write_rules(self, **changes):
        self.file.write_text(RULES.format(**FIRST | changes))

    def write_board(self, words, colour="red"):
        """`words` is the JavaScript for what the board says of a `view`."""
        (self.folder / "board.js").write_text(BOARD)
        (self.folder / "words.js").write_text(f"export const words = (view) => {words};")
        (self.folder / "board.css").write_text(f".duel {{ color: {colour} }}")

    def deploy(self, **changes):
        """These are changes to the first rules, and not to the last."""
        self.server.kill()
        self.write_rules(**changes)
        self.server.args = [str(self.file), "--no-rate-limits"]
        self.server.start()

    def withdraw(self):
        self.server.args.remove(str(self.file))
        self.server.restart()
