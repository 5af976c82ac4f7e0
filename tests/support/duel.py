"""The text of one small game, and of the edits that its author makes."""

DUEL = """\
from turnhall import OpenGame, migration

WORDS = ["jab", "hook"]


class Duel(OpenGame[int]):
    lives: list[int] = []
    shout: str = ""

    def setup(self, ref):
        self.lives = [5, 5]

    def moves(self, seat):
        return [1, 2]

    def play(self, seat, move, ref):
        self.lives[1 - seat] -= move
        self.shout = ref.choice(WORDS)
        self.to_move = 1 - seat
        if self.lives[1 - seat] <= 0:
            self.declare_winner(seat, scores=self.lives)
"""
ADDED = DUEL.replace('    shout: str = ""\n', '    shout: str = ""\n    unused: int = 0\n')
RENAMED = DUEL.replace("lives", "health")
RENAME = 'state["health"] = state.pop("lives")\n    return state'


def migrated(body=RENAME, revision=2, start=1):
    """The renamed game, with a migration."""
    game = RENAMED.replace("    health: list", f"    revision = {revision}\n    health: list")
    return f"{game}\n\n@migration(Duel, revision={start})\ndef step(state):\n    {body}\n"
