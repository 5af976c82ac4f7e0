"""Turn a whole tree of Hex in SGF into a study and back, keeping all that the file holds.

A study's seats are the file's colours, so every cell keeps its name. Whatever our rules cannot
play becomes a set-up position: added stones, a move out of turn, or a swap that trades colours.
"""

from string import ascii_lowercase
from typing import Any

from turnhall.analysis import hex_sgf, sgf
from turnhall.analysis.hex_setup import EMPTY, stones_of
from turnhall.analysis.hex_sgf import RESIGNATIONS, SET_UP, SWAPS, Transcript
from turnhall.analysis.sheet import BadRecord, LineEntry, follow, set_up
from turnhall.analysis.study import Study, StudyNode, check_count, parents_of
from turnhall.games.hex import Hex
from turnhall.language import tr
from turnhall.rules.errors import IllegalMove
from turnhall.rules.outcome import Outcome, Seat
from turnhall.rules.position import Position
from turnhall.rules.rulebook import rulebook

_MOST_NOTES = 3


def read(nodes: list[sgf.Node]) -> tuple[Study, list[str]]:
    """A game's nodes as a study, and what its reader should know. Raises `BadRecord`."""
    check_count(len(nodes))
    reader = _Reader(nodes)
    return reader.study(), reader.notes[:_MOST_NOTES]


def write(study: Study) -> str:
    """A study as SGF, in the dialect that it came in, or else in ours."""
    options: Any = rulebook(Hex).read_options(study.options)
    size, parents = options.size, parents_of(study.nodes)
    own = hex_sgf.header(options, study.players or [None, None], study.outcome)
    header = study.nodes[0].sgf or {name: [sgf.escape(value)] for name, value in own.items()}
    header = header | {"CA": ["UTF-8"]}
    transcript = Transcript([(name, value) for name in header for value in header[name]])
    nodes, forks = [], set(parents)
    for at, node in enumerate(study.nodes):
        kept = dict(node.sgf if at else header)
        if node.kind == "move" and not kept.keys() & sgf.COLOURS:
            kept = _move(study, node, size) | kept
        elif node.kind == "setup" and not kept.keys() & {*sgf.COLOURS, *SET_UP, "PL"}:
            kept |= _stones(study, node, size)
        swap = next((word for _, word in _moves(kept) if word in SWAPS), None)
        # With no move after it, only this can say that a swap is not its program's usual kind.
        is_trade = node.kind == "setup"
        usually_trades = swap and transcript.usually_trades(swap) and not study.letter_rows
        if swap and at not in forks and bool(usually_trades) != is_trade:
            kept["PL"] = [_colours(study)[is_trade]]
        if node.comment:
            kept["C"] = [sgf.escape(node.comment)]
        nodes.append(sgf.Node(parents[at], kept))
    return sgf.write_tree(nodes)


def _colours(study: Study) -> str:
    return "BW" if study.first_colour == "B" else "WB"


def _cell(study: Study, cell: int, size: int) -> str:
    if study.letter_rows:
        return ascii_lowercase[cell % size] + ascii_lowercase[cell // size]
    return hex_sgf.cell_name(cell, size)


def _move(study: Study, node: StudyNode, size: int) -> sgf.Properties:
    swap = "swap" if study.letter_rows else "swap-pieces"
    name = swap if node.move == "swap" else _cell(study, int(node.move), size)
    return {_colours(study)[node.seat or 0]: [name]}


def _stones(study: Study, node: StudyNode, size: int) -> sgf.Properties:
    """A set-up position that came from no file."""
    colours, found = _colours(study), sgf.Properties()
    for cell, stone in enumerate(node.move):
        name = "AE" if stone == EMPTY else f"A{colours[int(stone)]}"
        found.setdefault(name, []).append(_cell(study, cell, size))
    return found | {"PL": [colours[node.seat or 0]]}


def _moves(properties: sgf.Properties) -> list[sgf.Property]:
    names = (name for name in properties if name in sgf.COLOURS)
    return [(name, hex_sgf.word(value)) for name in names for value in properties[name]]


class _Reader:
    def __init__(self, nodes: list[sgf.Node]) -> None:
        self.nodes = nodes
        # Nodes come in the file's order, so the main line is first.
        forks = (at for at, node in enumerate(nodes) if node.parent != at - 1)
        self.main_length = next(forks, len(nodes))
        every = [
            [(n, v) for n, values in node.properties.items() for v in values] for node in nodes
        ]
        self.main = Transcript([item for node in every[: self.main_length] for item in node])
        whole = Transcript([item for node in every for item in node])
        self.size, self.notes = whole.size, whole.notes
        is_set_up = any(self.main.says(name) for name in SET_UP) or "PL" in nodes[0].properties
        is_white_first = whole.first == "W" and (whole.has_letter_rows or not is_set_up)
        self.made = Study(
            game=Hex.name,
            options=whole.options(),
            seats=2,
            seed="0",
            nodes=[],
            first_colour="W" if is_white_first else "B",
            letter_rows=whole.has_letter_rows,
        )
        self.colours = _colours(self.made)
        self.main.order = "BW" if whole.has_letter_rows else self.colours
        self.start = set_up(rulebook(Hex), self.made.options, 2, "0")

    def study(self) -> Study:
        study, main = self.made, self.main
        # From the start to the newest node: each one's number, position and count of moves.
        line = [(-1, self.start, 0)]
        for at, (parent, properties) in enumerate(self.nodes):
            while line[-1][0] != parent:
                line.pop()
            _, position, moves = line[-1]
            moves += len(_moves(properties))
            node, position = self.node(at, position, moves)
            node.parent = None if parent == at - 1 else parent
            node.comment = sgf.text("\n".join(properties.get("C", [])))
            node.sgf = {name: values for name, values in properties.items() if name != "C"}
            if node.kind == "move" and (usual := _move(study, node, self.size)):
                node.sgf = {name: v for name, v in node.sgf.items() if usual.get(name) != v}
            study.nodes.append(node)
            line.append((at, position, moves))
        study.nodes[0].sgf.setdefault("SZ", [str(self.size)])
        try:
            study.outcome = main.sheet().outcome
        except BadRecord:
            study.outcome = main.stated()
        study.players = main.players()
        if main.has_traded:
            study.players.reverse()
            if outcome := study.outcome:
                study.outcome = Outcome(outcome.places[::-1], outcome.reason)
        return study

    def node(self, at: int, position: Position, number: int) -> tuple[StudyNode, Position]:
        """What a node does to the position. A side line is kept even if it cannot be played."""
        try:
            entry = self.entry(at, position, number)
            if entry is None:
                return StudyNode("note"), position
            after = follow(self.start if entry.kind == "setup" else position, entry)
            return StudyNode(entry.kind, entry.seat, entry.move), after
        except IllegalMove as why:
            moves = _moves(self.nodes[at].properties)
            move = "".join(f"{colour}[{word[:20]}]" for colour, word in moves)
            if not moves:
                raise BadRecord(f"The stones after move {number} cannot be set up. {why}") from None
            if at < self.main_length:
                raise BadRecord(f"Move {number}, {move}, cannot be played. {why}") from None
            note = tr(
                "Move {number} of a side line, {move}, cannot be played. It is kept as a note.",
                number=number,
                move=move,
            )
            self.notes.append(note)
            return StudyNode("note"), position

    def entry(self, at: int, position: Position, number: int) -> LineEntry | None:
        properties = self.nodes[at].properties
        colour, word = next(iter(_moves(properties)), ("", "resign"))
        seat = self.colours.index(colour)
        is_plain = not any(properties.get(name, [""])[0].strip() for name in SET_UP)
        if word in SWAPS:
            if position.length != 1 or position.ply != 1 or seat != 1:
                raise IllegalMove("A swap can only answer the first stone, under the swap rule.")
            if self.trades(at, word):
                return LineEntry("setup", 1, stones_of(position))
            return LineEntry("move", 1, "swap")
        cell = None if word in (*RESIGNATIONS, "", "pass") else hex_sgf.cell_of(word, self.size)
        if is_plain and cell is not None and position.peek(lambda game: cell in game.moves(seat)):
            if seat in position.active:
                return LineEntry("move", seat, cell)
            why = tr(
                "Move {number}, {move}, is out of turn or after the end. It is kept as a set-up.",
                number=number,
                move=f"{colour}[{word}]",
            )
            self.notes.append(why)
        turn = next(iter(position.active), 0) if word in RESIGNATIONS else 1 - seat
        stated = self.stated_turn(at)
        if is_plain and word in RESIGNATIONS and stated in (None, turn):
            return None
        stones = self.stones(position, properties)
        if cell is not None:
            if stones[cell] != EMPTY:
                raise IllegalMove("That cell is taken.")
            stones[cell] = str(seat)
        turn = next(each for each in (stated, self.next_mover(at), turn) if each is not None)
        return LineEntry("setup", turn, "".join(stones))

    def stones(self, position: Position, properties: sgf.Properties) -> list[str]:
        stones, size = list(stones_of(position)), self.size
        for name in SET_UP:
            stone = EMPTY if name == "AE" else str(self.colours.index(name[1]))
            for value in filter(None, dict.fromkeys(map(hex_sgf.word, properties.get(name, [])))):
                # Two corners stand for all the cells between them.
                corners = [divmod(hex_sgf.cell_of(word, size), size) for word in value.split(":")]
                rows, columns = zip(*corners, strict=True)
                left, right = min(columns), max(columns) + 1
                for row in range(min(rows), max(rows) + 1):
                    stones[row * size + left : row * size + right] = stone * (right - left)
        return stones

    def trades(self, at: int, word: str) -> bool:
        """Whether this swap leaves the stone where it is, so that the players trade colours."""
        turns = (turn for turn in (self.next_mover(at), self.stated_turn(at)) if turn is not None)
        return bool(next(turns, self.main.usually_trades(word)))

    def stated_turn(self, at: int) -> Seat | None:
        colour = self.nodes[at].properties.get("PL", [""])[0].strip().upper()[:1]
        return self.colours.index(colour) if colour in sgf.COLOURS else None

    def next_mover(self, at: int) -> Seat | None:
        """Who plays next along the first line from this node."""
        for after in range(at + 1, len(self.nodes)):
            parent, properties = self.nodes[after]
            if parent != after - 1 or properties.keys() & SET_UP:
                break
            if moves := _moves(properties):
                return self.colours.index(moves[0][0])
            if "PL" in properties:
                break
        return None
