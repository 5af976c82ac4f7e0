"""Parse and write SGF for any game, in one pass and with no recursion."""

import re
from collections.abc import Iterator
from typing import NamedTuple, NoReturn, TypeAlias

from turnhall.analysis.sheet import BadRecord
from turnhall.language import tr

MAX_DEPTH = 1000
MAX_TOKENS = 200_000
COLOURS = "B", "W"

Property: TypeAlias = tuple[str, str]
# The values of each name, still escaped.
Properties: TypeAlias = dict[str, list[str]]

_START = re.compile(r"\(\s*+;")
_TOKEN = re.compile(r"\s*+(?:([A-Za-z]++)?\s*+\[((?>[^\]\\]++|\\.)*+)\]|(\S))", re.DOTALL)
_OPEN_VALUE = re.compile(r"[A-Za-z]*+\s*+\[")
_STRAY_MOVE = re.compile(r";\s*+[BWbw]\s*+\[")
# Matched in bytes, where the second half of a character may look like `\\` or `]`. So it does not
# parse the values before it.
_CHARSET = re.compile(rb"[;\]]\s*+CA\s*+\[\s*+([^\]\\]{1,80}+)\]", re.IGNORECASE)
_ESCAPE = re.compile(r"\\(?:\r\n?|\n\r?|(.))", re.DOTALL)
# A pair that is already an escape, or else a character that needs one.
_UNESCAPED = re.compile(r"(\\.)|[\]\\]", re.DOTALL)
_NODES_IN_A_ROW = 10


class Node(NamedTuple):
    # The number of an earlier node, or -1 for the root.
    parent: int
    properties: Properties


class Branch:
    """A run of nodes with no fork in it. One that nothing follows is the end of a variation."""

    def __init__(self, parent: "Branch | None", game: int) -> None:
        self.parent = parent
        self.game = game
        self.nodes: list[list[Property]] = [] if parent else [[]]
        self.is_forked = False
        # Both are counted from the start of the game.
        self.depth: int = parent.depth + 1 if parent else 1
        self.moves: int = parent.moves if parent else 0

    def from_start(self) -> list[Property]:
        """Every property from the start of the game to here."""
        branches = [self]
        while parent := branches[-1].parent:
            branches.append(parent)
        return [item for branch in reversed(branches) for node in branch.nodes for item in node]


def is_sgf(text: str) -> bool:
    return _START.search(text) is not None


def declared_encodings(data: bytes) -> list[str]:
    """What the file's games give as their `CA`, without repeats."""
    names = (ascii(name.strip())[2:-1] for name in _CHARSET.findall(data))
    return list({name.lower(): name for name in names}.values())


def variations(text: str, most_nodes: int = MAX_TOKENS) -> list[Branch]:
    """The end of each variation of each game, in order. Text around the games is ignored."""
    return list(_Reader(text, most_nodes).ends())


def tree(ends: list[Branch]) -> list[Node]:
    """The nodes of one game's variations, in the file's order.

    A move that shares a node with the header or with another move is given a node of its own.
    """
    nodes: list[Node] = []
    last_nodes: dict[Branch | None, int] = {None: -1}
    for end in ends:
        unread: list[Branch] = []
        fork: Branch | None = end
        while fork and fork not in last_nodes:
            unread.append(fork)
            fork = fork.parent
        parent = last_nodes[fork]
        for branch in reversed(unread):
            for node in branch.nodes:
                for properties in _split(node, has_room=bool(nodes)):
                    nodes.append(Node(parent, properties))
                    parent = len(nodes) - 1
            last_nodes[branch] = parent
    return nodes


def write_tree(nodes: list[Node]) -> str:
    children: list[list[int]] = [[] for _ in nodes]
    for at, node in enumerate(nodes[1:], 1):
        children[node.parent].append(at)
    parts: list[str] = []
    to_do: list[int | str] = [")\n", 0, "("]
    in_row = 0
    while to_do:
        if isinstance(item := to_do.pop(), str):
            parts.append(item)
            in_row = 0
            continue
        if in_row == _NODES_IN_A_ROW:
            parts.append("\n")
            in_row = 0
        in_row = in_row + 1 if item else _NODES_IN_A_ROW
        parts.append(";" + "".join(_written(*each) for each in nodes[item].properties.items()))
        for child in reversed(children[item]):
            to_do += [")", child, "\n("] if len(children[item]) > 1 else [child]
    return "".join(parts)


def text(value: str) -> str:
    """A value that may have several lines, as it is meant to be read."""
    return re.sub(r"\r\n?", "\n", unescape(value))


def unescape(value: str) -> str:
    return _ESCAPE.sub(lambda found: found[1] or "", value)


def escape(value: object) -> str:
    return re.sub(r"[\]\\]", r"\\\g<0>", str(value))


def _written(name: str, values: list[str]) -> str:
    """Values may come from a link, so one that would end early is mended."""
    whole = (_UNESCAPED.sub(lambda found: found[1] or f"\\{found[0]}", value) for value in values)
    return f"{name}[{']['.join(whole)}]"


def _split(node: list[Property], *, has_room: bool) -> list[Properties]:
    parts: list[Properties] = [{}]
    for name, value in node:
        if name in COLOURS and not has_room:
            parts.append({name: [value]})
        else:
            parts[0].setdefault(name, []).append(value)
        has_room &= name not in COLOURS
    return parts


class _Reader:
    def __init__(self, text: str, most_nodes: int) -> None:
        self.text = text
        self.most_nodes = most_nodes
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
                self.fail(tr("There is a move outside the game's brackets."))
            if start is None:
                return
            games, self.at = games + 1, start.end()
            yield from self.game(Branch(None, games))

    def game(self, branch: Branch) -> Iterator[Branch]:
        name, nodes = "", 0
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
                self.fail(tr("Only another variation can follow a variation."))
            elif sign == ";":
                if (nodes := nodes + 1) > self.most_nodes:
                    raise BadRecord(f"A game can have up to {self.most_nodes:,} moves and notes.")
                branch.nodes.append([])
                name = ""
            elif given or name:
                name = _short(given) if given else name
                branch.nodes = branch.nodes or [[]]
                branch.nodes[-1].append((name, value))
                branch.moves += name in COLOURS
            else:
                self.fail(tr("A value has no name before it."))

    def next_token(self) -> tuple[str, str, str]:
        self.tokens += 1
        if self.tokens > MAX_TOKENS:
            raise BadRecord(f"An SGF file can have up to {MAX_TOKENS:,} nodes and values.")
        token = _TOKEN.match(self.text, self.at)
        if token is None:
            self.fail(tr("The file is cut short: a closing ) is missing."))
        given, value, sign = token.groups("")
        self.at = token.end()
        if sign and sign not in "(;)":
            if _OPEN_VALUE.match(self.text, token.start(3)):
                self.fail(tr("The file is cut short: a closing ] is missing."))
            found = self.text[token.start(3) :][:12].split()[0]
            self.fail(tr("{found} is not SGF.", found=repr(found)))
        return given, value, sign

    def fail(self, why: str) -> NoReturn:
        line = len(re.findall(r"\r\n?|\n", self.text[: self.at])) + 1
        if self.moves:
            raise BadRecord(f"{why} Look on line {line}, after move {self.moves}.")
        raise BadRecord(f"{why} Look on line {line}, before the first move.")


def _short(name: str) -> str:
    """Shorten a property's name. Older SGF spells names out, so `SiZe` is `SZ`."""
    return name.upper() if len(name) <= 2 else re.sub("[a-z]", "", name) or name
