"""A study: a tree of moves with comments, for any game."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from turnhall.analysis.sheet import BadRecord, LineEntry, LineKind, Sheet, follow, path_of, set_up
from turnhall.rules.outcome import Outcome, Seat
from turnhall.rules.position import Position
from turnhall.rules.rulebook import Rulebook

MAX_NODES = 5000
MAX_LINE = 1000
# As JSON. Any study this big fits in a message.
MAX_BYTES = 240 * 1024


class StudyNode(Struct, omit_defaults=True):
    """A move, a set-up position, or a `note`, which leaves the position as it was."""

    kind: Literal[LineKind, "note"] = "move"
    seat: Seat | None = None
    move: Any = None
    # The number of an earlier node. By default, the one just before.
    parent: int | None = None
    # The entries of a match that were taken back just before this one. Later dice depend on them.
    undone: list[LineEntry] = []
    comment: str = ""
    # The other properties that it had in SGF, still escaped.
    sgf: dict[Annotated[str, Meta(pattern=r"^[A-Za-z]+\Z")], list[str]] = {}

    @property
    def entries(self) -> list[LineEntry]:
        own = [] if self.kind == "note" else [LineEntry(self.kind, self.seat, self.move)]
        return self.undone + own


class Study(Struct, kw_only=True, omit_defaults=True):
    """A match's settings and a tree. Node 0 is the start, and a first child is the main line."""

    game: str
    options: dict[str, Any]
    seats: int
    seed: str
    nodes: Annotated[list[StudyNode], Meta(min_length=1, max_length=MAX_NODES)]
    # Only a study of a match that was played has these.
    players: list[str | None] | None = None
    outcome: Outcome | None = None
    # How its SGF tags the moves of seat 0, and whether that writes rows as letters.
    first_colour: Literal["B", "W"] = "B"
    letter_rows: bool = False


def parents_of(nodes: list[StudyNode]) -> list[int]:
    """Each node's parent. The start's is -1."""
    return [at - 1 if node.parent is None else node.parent for at, node in enumerate(nodes)]


def check_count(nodes: int) -> None:
    if nodes > MAX_NODES:
        raise BadRecord(f"A study can have up to {MAX_NODES:,} moves.")


def checked(study: Study) -> bytes:
    """Check a study's shape and size, but not its moves, and give its JSON. Raises `BadRecord`."""
    check_count(len(study.nodes))
    start = study.nodes[0]
    if start.kind not in ("note", "setup") or start.parent is not None or start.undone:
        raise BadRecord("A study's first node is its start: a note or a set-up, with no parent.")
    if study.outcome and len(study.outcome.places) not in (0, study.seats):
        raise BadRecord("An outcome has a place for each seat, or none.")
    if study.players is not None and len(study.players) != study.seats:
        raise BadRecord("The players need a name or null for each seat.")
    lengths = [0]
    for at, parent in enumerate(parents_of(study.nodes)[1:], 1):
        if not 0 <= parent < at:
            raise BadRecord(f"The parent of node {at} must be an earlier node.")
        lengths.append(lengths[parent] + 1 + len(study.nodes[at].undone))
    if max(lengths) > MAX_LINE:
        raise BadRecord(f"A line can have up to {MAX_LINE:,} moves.")
    try:
        text = msgspec.json.encode(study)
    except RecursionError:
        raise BadRecord("A move is nested too deep.") from None
    if len(text) > MAX_BYTES:
        raise BadRecord(f"A study can have up to {MAX_BYTES >> 10} KB of moves and comments.")
    return text


def study_of(rules: Rulebook, sheet: Sheet) -> Study:
    """A match as a study with one line."""
    nodes = [StudyNode("note")]
    for before, after in pairwise(path_of(rules, sheet)):
        *undone, entry = sheet.log[before.length : after.length]
        nodes.append(StudyNode(entry.kind, entry.seat, entry.move, undone=undone))
    return Study(
        game=sheet.game,
        options=sheet.options,
        seats=sheet.seats,
        seed=sheet.seed,
        nodes=nodes,
        players=sheet.players,
        outcome=sheet.outcome,
    )


def replay(rules: Rulebook, study: Study) -> Iterator[Position | None]:
    """Each node's position in turn, or None where the rules cannot reach it."""
    start = set_up(rules, study.options, study.seats, study.seed)
    parents = parents_of(study.nodes)
    last_child = {parent: at for at, parent in enumerate(parents)}
    # Only the positions that still have a child to come are kept.
    forks: dict[int, Position | None] = {-1: start}
    for at, (node, parent) in enumerate(zip(study.nodes, parents, strict=True)):
        position = forks.pop(parent) if last_child[parent] == at else forks[parent]
        try:
            for entry in node.entries:
                position = position and follow(start if entry.kind == "setup" else position, entry)
        except BadRecord:
            position = None
        if at in last_child:
            forks[at] = position
        yield position
