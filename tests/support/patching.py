"""A Connect 4 whose rules an author keeps changing, and what a view of it means under any of them.

Each move leaves a mark in the state, and a change of logic changes the mark. So a match that was
worked out again under newer rules, and not carried on, has other marks than were seen.
"""

from pathlib import Path

GAME = "patched"

_RULES = """
from turnhall import migration
from turnhall.games.connect4 import Connect4


class Patched(Connect4):
    name = "patched"
    revision = {revision}

    marks_{revision}: list[int] = []
{fields}
    def play(self, seat, move, ref):
        self.marks_{revision} = [*self.marks_{revision}, {mark}]
        Connect4.play(self, seat, move, ref)
"""
_MIGRATION = """

@migration(Patched, revision={old})
def rename_{old}(state):
    state["marks_{new}"] = state.pop("marks_{old}")
    return state
"""


class PatchedRules:
    def __init__(self, folder):
        self.file = Path(folder) / "patched.py"
        self.changes = 0
        self._write()

    @property
    def mark(self):
        """What a move leaves under the present rules."""
        return (self.changes + 1) // 3

    def change(self):
        """In turn: add a field, change the logic, and rename a field with a migration."""
        self.changes += 1
        self._write()

    def _write(self):
        revision, added = 1 + self.changes // 3, (self.changes + 2) // 3
        fields = "".join(f"    added_{n}: int = {n}\n" for n in range(added))
        text = _RULES.format(revision=revision, fields=fields, mark=self.mark)
        text += "".join(_MIGRATION.format(old=old, new=old + 1) for old in range(1, revision))
        self.file.write_text(text, encoding="utf-8")


def meaning(view):
    """Connect 4's own fields, and the marks. Plain Connect 4 has None for those."""
    board = {key: value for key, value in view.items() if not key.startswith(("added_", "marks_"))}
    return board, next((value for key, value in view.items() if key.startswith("marks_")), None)
