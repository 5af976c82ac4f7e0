"""Read Hex as people paste it: a link to HexWorld's board, or a list of moves."""

import re
from urllib.parse import unquote

from turnhall.analysis import sgf
from turnhall.analysis.hex_sgf import Transcript
from turnhall.analysis.sheet import BadRecord
from turnhall.language import tr

_FLAGS = re.IGNORECASE | re.ASCII
# After the # come the size, how the board is shown, and the moves before and after the cursor.
_LINK = re.compile(
    r"(?:hexworld\.org/board[^\s#]{0,80}#|^#(?=\d+[\w%]*,))"
    r"(?P<size>\d+(?:x\d+)?)?[a-z0-9]*(?P<moves>[\w:,-]*)",
    _FLAGS,
)
_SIZE = re.compile(r"(\d+) ?[x×] ?(\d+)|size:? *(\d+)", _FLAGS)
# Move numbers, punctuation and marks such as `!?`.
_GAP = re.compile(r"(?>[\s,;.()\[\]\"'!?…–-]|\d++:?|:(?![a-zA-Z]))*+")  # noqa: RUF001
_MOVE = re.compile(
    r"swap(?:[-_ ]?(?P<kind>pieces|sides))?|resigns?|forfeits?|pass"
    r"|[a-z]\d\d?(?!\d)|:[sp]|:[rf](?P<loser>[bw])",
    _FLAGS,
)
_CODES = {":s": "swap-pieces", ":S": "swap-sides", ":p": "pass", ":P": "pass"}
_MAX_MOVES = 1000


class MoveList(Transcript):
    def read_trade(self) -> bool:
        return [move for _, move in self.moves[1:2]] == ["swap-sides"]

    def quote(self, colour: str, move: str) -> str:
        return move

    def nodes(self) -> list[sgf.Node]:
        root = sgf.Node(-1, {"FF": ["4"], "GM": ["11"], "SZ": [str(self.size)]})
        return [root, *(sgf.Node(at, {tag: [move]}) for at, (tag, move) in enumerate(self.moves))]


def find(text: str) -> MoveList | None:
    """The game in the text, or None if that is neither a link nor a list. Raises `BadRecord`."""
    text = unquote(text)
    if link := _LINK.search(text):
        before, after = text[: link.start()], text[link.end() :]
        if _LINK.search(after) or any(map(_is_list, (before + "\n" + after).splitlines())):
            raise BadRecord("There is more than one game here. Give one link or list at a time.")
        return _read_list(link["size"] or "", link["moves"])
    if size := _SIZE.match(text):
        return _read_list("x".join(filter(None, size.groups())), text[size.end() :])
    if not _MOVE.match(text, _skip(text, 0)):
        return None
    game = _read_list("", text)
    game.notes.append(tr("For another size, begin the list with it, as in 13x13."))
    return game


def _is_list(text: str) -> bool:
    rest, moves = _MOVE.subn(" ", text)
    return moves > 0 and _skip(rest, 0) == len(rest)


def _read_list(size: str, text: str) -> MoveList:
    moves: list[sgf.Property] = []
    colour, at = "B", 0
    while (at := _skip(text, at)) < len(text):
        found = _MOVE.match(text, at)
        if found is None:
            word = text[at : at + 20].split()[0]
            raise BadRecord(
                f"Move {len(moves) + 1}, {word!r}, is not a cell such as c2, or a swap."
            )
        if len(moves) == _MAX_MOVES:
            raise BadRecord(f"A list can have up to {_MAX_MOVES:,} moves.")
        move, at = _name(found), found.end()
        moves.append(((found["loser"] or colour).upper(), move))
        # Once the players have traded colours, White moves again.
        if move != "swap-sides":
            colour = "W" if colour == "B" else "B"
    return MoveList([("SZ", size.lower().replace("x", ":")), *moves])


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _name(found: re.Match[str]) -> str:
    """The move as SGF spells it."""
    word = found[0].lower()
    if found["kind"]:
        return f"swap-{found['kind'].lower()}"
    if found["loser"] or word.startswith(("resign", "forfeit")):
        return "resign"
    return _CODES.get(found[0], word)
