"""Loading refuses a game that could not be stored and replayed, and names the field and cure."""

from itertools import count

import pytest

from turnhall import BadGame, IllegalMove, Match, SkipsBots, Stopwatch, load_game

PREAMBLE = """
import dataclasses, enum
from typing import *
from msgspec import Struct, field
from turnhall import Game, OpenGame

class Card(Struct):
    marks: set[int] = set()

class Eager(Struct):
    def __post_init__(self): ...

class Loose(Struct):
    size: int = 3

class Needy(Struct, frozen=True):
    size: int

class Plain: ...

class Tree(Struct):
    branches: list["Tree"] = []

@dataclasses.dataclass
class Spot:
    row: int = 0

Suit = enum.Enum("Suit", "CLUBS HEARTS")
"""
METHODS = """
    def moves(self, seat): return [1]
    def play(self, seat, move, ref): ...
"""


@pytest.fixture
def define(tmp_path):
    numbers = count()

    def define(body="", base="OpenGame[int]", methods=METHODS, before=""):
        path = tmp_path / f"game{next(numbers)}.py"
        path.write_text(f"{PREAMBLE}\n{before}\nclass G({base}):\n    {body or '...'}\n{methods}")
        return load_game(path)

    return define


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("x: Any = None", r"G\.x is not fully typed.*list\[int\]"),
        ("x: list = []", r"G\.x is not fully typed"),
        ("x: dict = {}", r"G\.x is not fully typed"),
        ("x: tuple = ()", r"G\.x is not fully typed"),
        ("x: dict[str, list[Any]] = {}", r"G\.x is not fully typed"),
        ("x: tuple[int, list] | None = None", r"G\.x is not fully typed"),
        ("x: set[int] = set()", r"G\.x is a set.*Use a list"),
        ("x: list[frozenset[str]] = []", r"G\.x is a set"),
        ("x: list[Card] = []", r"G\.x\.marks is a set"),
        ("x: Plain | None = None", r"G\.x is of type Plain.*Structs"),
        ("x: 'Missing' = None", "Missing"),
        ("x: int", r"G\.x has no default.*setup"),
        ("x: int = None", r"default that does not fit.*\$\.x.*int \| None"),
        ("def __post_init__(self): ...", "G has a __post_init__.*setup"),
        ("x: Eager | None = None", r"G\.x has a __post_init__"),
        ("name: str = 'g'", r"G\.name shadows.*drop the annotation"),
        ("active: int = 0", r"G\.active shadows.*Rename"),
        ("view: int = 0", r"G\.view shadows"),
        ("teams: list[int] = []", r"G\.teams shadows"),
        ("out: list[int] = []", r"G\.out shadows"),
        ("seats: int = 3", r"G\.seats shadows"),
        ("seats = 3", r"G\.seats hides the field.*seat_counts"),
        ("to_move = 1", r"G\.to_move hides the field.*setup"),
        ("def outcome(self): ...", r"G\.outcome hides the field"),
        ("cells = [None] * 9", r"G\.cells has no type.*every match would share"),
        ("options: Loose | None = None", r"G\.options is not a frozen Struct"),
        ("options: Needy = Needy(3)", r"G\.options\.size has no default"),
        ("options = Needy(3)", r"G\.options is not a field"),
        ("name = 'a/b'", r"G\.name goes in links"),
        ("seat_counts = 2", r"G\.seat_counts must list"),
        ("seat_counts = (0, 1)", r"G\.seat_counts must list"),
        ("revision = '2'", r"G\.revision"),
        ("revision = 2**63", r"G\.revision"),
        ("tick_seconds = 0", r"G\.tick_seconds"),
        ("tick_seconds = 0.1", "no tick method"),
        ("lists_all_moves = False", "no check method"),
        ("title: str = 'G'", r"G\.title shadows.*drop the annotation"),
        ("title = 3", r"G\.title .* must be text"),
        ("may_know: int = 0", r"G\.may_know shadows"),
        ("def setup(self): ...", r"G\.setup .* `def setup\(self, ref\)`\."),
        ("def check(self, seat, move, ref): ...", r"`def check\(self, seat, move\)`"),
        ("def may_know(self): ...", r"`def may_know\(self, seat\)`"),
        ("async def leave(self, seat, ref): ...", r"`def leave\(self, seat, ref\)`"),
        ("active = property(lambda self: [0])", r"`def active\(self\)`"),
        ("teams = 0, 1", r"`def teams\(self\)`"),
        ("def imagine(view, seat, ref): ...", r"\(cls, view, seat, ref\)`, under `@classmethod`"),
        ("x: list[int] = [0, 0]", r"Fill the field in setup.*default_factory=lambda"),
        ("options: Loose = Loose()", r"class Loose\(Struct, frozen=True\)"),
        ("def __init__(self): ...", "Declare each field in the class"),
        ("x: Loose | Needy | None = None", "tag=True"),
    ],
)
def test_a_trap_is_refused(define, body, message):
    with pytest.raises(BadGame, match=message):
        define(body)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"base": "OpenGame"}, "does not say what a move is"),
        ({"base": "OpenGame[int], dict=True"}, "Remove dict=True"),
        ({"base": "OpenGame[int], eq=False"}, "Remove eq=False"),
        ({"base": "OpenGame[Loose | Needy]"}, r"cannot be decoded.*\n.*tag=True"),
        ({"base": "Game[int]"}, "no active method"),
        ({"base": "Game[int]", "body": "def active(self): ..."}, "no view method.*OpenGame"),
        ({"methods": ""}, "no moves method"),
    ],
)
def test_an_unfinished_class_is_refused(define, parts, message):
    with pytest.raises(BadGame, match=message):
        define(**parts)


@pytest.mark.parametrize(
    "body",
    [
        "x: Tree = field(default_factory=Tree)",
        "x: Spot = field(default_factory=Spot)",
        "x: dict[int, Suit] = field(default_factory=lambda: {1: Suit.CLUBS})",
        "x: tuple[Literal['a'], bytes] = ('a', b'')",
        "to_move: int = 0",
        "seat_counts = [2, 3]",
        "LINES = [1, 2]",
        "lines: ClassVar[list[int]] = [1, 2]",
        "name = 'échecs-2'",
        "def setup(game, referee, size=3): ...",
        "teams = staticmethod(lambda: [0, 1])",
        "imagine = staticmethod(lambda view, seat, ref: view)",
    ],
)
def test_a_sound_game_plays(define, body):
    match = Match(define(body))
    match.play(0, 1)
    assert len(match.log) == 1


def test_a_title_is_the_class_name_unless_that_class_gives_one(define):
    titled = define("title = 'Go!'")
    assert (titled.title, type("Heir", (titled,), {}).title) == ("Go!", "Heir")


def test_the_move_type_is_followed_through_generic_classes(define):
    before = "M = TypeVar('M')\nclass Base(OpenGame[M]): ..."
    match = Match(define(base="Base['int']", before=before))
    match.play(0, 1)
    with pytest.raises(IllegalMove, match="Expected `int`"):
        match.play(0, True)


def test_a_secret_in_a_game_that_shows_everything_is_refused(define):
    before = "from turnhall import Secret\nclass Hand(Struct):\n    card: Secret[int] | None"
    with pytest.raises(BadGame, match=r"Hand\.card is marked as a secret.*Write view"):
        define("hands: list[Hand] = []", before=before)


@pytest.mark.parametrize(
    ("mixin", "methods", "why"),
    [
        (SkipsBots, {}, "has no skip method"),
        (SkipsBots, {"skip": lambda self: None}, r"`def skip\(self, ref\)`"),
        (Stopwatch, {}, "has no finishers method"),
        (Stopwatch, {"finishers": lambda self: [], "course": "hill"}, r"`def course\(self\)`"),
    ],
)
def test_a_mixins_methods_are_vetted(mixin, methods, why):
    game = load_game("tictactoe")
    with pytest.raises(BadGame, match=why):
        Match(type(game)("Mixed", (game, mixin), methods))
