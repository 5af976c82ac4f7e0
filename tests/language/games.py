"""An author's games, written with no thought of translation, and their French."""

CLIMB = '''
from typing import Annotated, Literal
from msgspec import Meta, Struct
from turnhall import IllegalMove, OpenGame
from turnhall.board import button, column, heading, text

class Options(Struct, frozen=True):
    high_goal: bool = False
    goal: Annotated[int, Meta(title="Points to win")] = 3000

class Climb(OpenGame[Literal["climb", "rest", "fly"]]):
    """Climb higher than the others.

    Each step is a thousand
    feet.
    """

    options: Options = Options()
    heights: list[int] = []

    def setup(self, ref):
        self.heights = [0, 0]

    def moves(self, seat):
        return ["climb", "rest"]

    def check(self, seat, move):
        if move == "fly":
            raise IllegalMove(f"Nobody can fly at {self.heights[seat]:,} feet.")

    def play(self, seat, move, ref):
        self.to_move = 1 - seat
        if move == "climb":
            self.heights[seat] += 1000
            ref.announce({"seat": seat, "text": f"climbs to {self.heights[seat]:,} feet"})
            ref.name_seat(seat, "Leader")
        if self.heights[seat] >= self.options.goal:
            self.declare_winner(seat, reason="the summit")

    @staticmethod
    def draw_board(view, seat, moves):
        weather = "fo" + "gg".strip() + "y".lower()
        return column(
            heading(f"Highest: {max(view.heights):,}"),
            text(weather),
            button("Climb on", move="climb"),
        )
'''

CLIMB_IN_FRENCH = {
    "Climb": "Grimpe",
    "Climb higher than the others.": "Grimpez plus haut que les autres.",
    "Each step is a thousand feet.": "Chaque pas fait mille pieds.",
    "High goal": "Grand but",
    "Points to win": "Points pour gagner",
    "Nobody can fly at {heights} feet.": "Personne ne vole à {heights} pieds.",
    "climbs to {heights} feet": "monte à {heights} pieds",
    "Leader": "Tête",
    "the summit": "le sommet",
    "Highest: {heights}": "Sommet : {heights}",
    "Climb on": "Monter",
    "foggy": "brumeux",
}

ECHO = '''
from turnhall import OpenGame
from turnhall.board import column, heading, note, text_box

class Echo(OpenGame[str]):
    """Say anything."""

    lists_all_moves = False
    said: list[str] = []

    def moves(self, seat):
        return ["hello"]

    def check(self, seat, move):
        pass

    def play(self, seat, move, ref):
        self.said.append(move)
        ref.announce({"seat": seat, "text": f"says {move}"})
        if len(self.said) > 5:
            self.declare_draw()

    @staticmethod
    def draw_board(view, seat, moves):
        return column(heading("Your word"), map(note, view.said), text_box("Send it"))
'''

ECHO_IN_FRENCH = {"Your word": "Votre mot", "Send it": "Envoyer", "says {move}": "dit {move}"}


def write_game(folder, source, french=None):
    """The game's file, with a translation beside it."""
    (folder / "translations").mkdir(parents=True)
    (folder / "rules.py").write_text(source)
    if french:
        entries = (f'msgid "{one}"\nmsgstr "{other}"\n' for one, other in french.items())
        (folder / "translations" / "fr.po").write_text("\n".join(entries), "utf-8")
    return folder / "rules.py"
