"""Parse SGF for any game, in one pass and with no recursion."""

import re
from collections.abc import Iterator
from typing import NoReturn, TypeAlias

from turnhall.analysis.sheet import BadRecord

MAX_DEPTH = 1000
MAX_TOKENS = 200_000
COLOURS = "B", "W"

Property: TypeAlias = tuple[str, str]

_START = re.compile(r"\(\s*+;")
_TOKEN = re.compile(r"\s*+(?:([A-Za-z]++)?\s*+\[((?:[^\]\\]++|\\.)*+)\]|(\S))", re.DOTALL)
_OPEN_VALUE = re.compile(r"[A-Za-z]*+\s*+\[")
_STRAY_MOVE = re.compile(r";\s*+[BWbw]\s*+\[")
# Matched in bytes, where the second half of a character may look like `\\` or `]`. So it does not
# parse the values before it.
_CHARSET = re.compile(rb"[;\]]\s*+CA\s*+\[\s*+([^\]\\]{1,80}+)\]", re.IGNORECASE)
_ESCAPE = re.compile(r"\\(?:\r\n?|\n\r?|(.))", re.DOTALL)


class Branch:
    """A run of nodes with no fork in it. One that nothing follows is the end of a variation."""

    def __init__(self, parent: "Branch | None", game: int) -> None:
        self.parent = parent
        self.game = game
        self.properties: list[Property] = []
        self.is_forked = False
        # Both are counted from the start of the game.
        self.depth: int = parent.depth + 1 if parent else 1
        self.moves: int = parent.moves if parent else 0

    def from_start(self) -> list[Property]:
        """Every property from the start of the game to here."""
        branches = [self]
        while parent := branches[-1].parent:
            branches.append(parent)
        return [item for branch in reversed(branches) for item in branch.properties]


def is_sgf(text: str) -> bool:
    return _START.search(text) is not None


def declared_encodings(data: bytes) -> list[str]:
    """What the file's games give as their `CA`, without repeats."""
    names = (ascii(name.strip())[2:-1] for name in _CHARSET.findall(data))
    return list({name.lower(): name for name in names}.values())


def variations(text: str) -> list[Branch]:
    """The end of each variation of each game, in order. Text around the games is ignored."""
    return list(_Reader(text).ends())


def unescape(value: str) -> str:
    return _ESCAPE.sub(lambda found: found[1] or "", value)


def write(name: str, value: object) -> str:
    escaped = re.sub(r"[\]\\]", r"\\\g<0>", str(value))
    return f"{name}[{escaped}]"


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.tokens = 0
        self.moves = 0

    def ends(self) -> Iterator[Branch]:
        games = 0
        while True:
            start = _START.search(self.text, self.at)
            end = start.start() if start else len(self.text)
            if stray := _STRAY_MOVE.search(self.text, self.at, end):
                self.at = stray.start()
                self.fail("There is a move outside the game's brackets")
            if start is None:
                return
            games, self.at = games + 1, start.end()
            yield from self.game(Branch(None, games))

    def game(self, branch: Branch) -> Iterator[Branch]:
        name = ""
        while True:
            self.moves = branch.moves
            given, value, sign = self.next_token()
            if sign == "(":
                branch.is_forked = True
                branch, name = Branch(branch, branch.game), ""
                if branch.depth > MAX_DEPTH:
                    raise BadRecord(f"Variations can be nested up to {MAX_DEPTH:,} deep.")
            elif sign == ")":
                if not branch.is_forked:
                    yield branch
                if branch.parent is None:
                    return
                branch, name = branch.parent, ""
            elif branch.is_forked:
                self.fail("Only another variation can follow a variation")
            elif sign == ";":
                name = ""
            elif given or name:
                name = _short(given) if given else name
                branch.properties.append((name, value))
                branch.moves += name in COLOURS
            else:
                self.fail("A value has no name before it")

    def next_token(self) -> tuple[str, str, str]:
        self.tokens += 1
        if self.tokens > MAX_TOKENS:
            raise BadRecord(f"An SGF file can have up to {MAX_TOKENS:,} nodes and values.")
        token = _TOKEN.match(self.text, self.at)
        if token is None:
            self.fail("The file is cut short: a closing ) is missing")
        given, value, sign = token.groups("")
        self.at = token.end()
        if sign and sign not in "(;)":
            if _OPEN_VALUE.match(self.text, token.start(3)):
                self.fail("The file is cut short: a closing ] is missing")
            self.fail(f"{self.text[token.start(3) :][:12].split()[0]!r} is not SGF")
        return given, value, sign

    def fail(self, cause: str) -> NoReturn:
        line = len(re.findall(r"\r\n?|\n", self.text[: self.at])) + 1
        place = f"after move {self.moves}" if self.moves else "before the first move"
        raise BadRecord(f"{cause}, on line {line}, {place}.")


def _short(name: str) -> str:
    """Shorten a property's name. Older SGF spells names out, so `SiZe` is `SZ`."""
    return name.upper() if len(name) <= 2 else re.sub("[a-z]", "", name) or name
