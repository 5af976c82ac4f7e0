"""Find players' text in Python source. An f-string becomes a message with blanks."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import product

from turnhall.kit.translating.message import Message, has_words
from turnhall.language import blanks
from turnhall.rules.arrangements import TABLE

# Calls whose argument at this place is shown to a player.
_SHOWN_ARGUMENT = {
    "Refusal": 1,
    "IllegalMove": 0,
    "BadOptions": 0,
    "BadRecord": 0,
    "BadEncoding": 0,
}
_SHOWN_ARGUMENT_IN_GAMES = {"announce": 0, "whisper": 1, "channel": 0, "name_seat": 1}
_SHOWN_KEYWORDS = {"reason", "label", "tip", "hint"}
_PROSE = re.compile(r"[^\W\d_] | [^\W\d_]|^[A-Z][a-z]+\b")
_UNSHOWN_CALLS = {"print", "debug", "info", "warning", "error", "exception", "compile", "Meta"}
_SCOPES = ast.Module, ast.FunctionDef, ast.AsyncFunctionDef


class PythonText:
    def __init__(self, source: str, place: str) -> None:
        self._tree = ast.parse(source)
        self._place = place
        self._calls = [node for node in ast.walk(self._tree) if isinstance(node, ast.Call)]
        self._calls.sort(key=lambda call: (call.lineno, call.col_offset))

    @property
    def has_marks(self) -> bool:
        return any(_name_of(call) in ("tr", "trn", "trc") for call in self._calls)

    def marked(self) -> Iterator[Message]:
        """What is given to `tr` and its kin, and the reasons for refusals."""
        for call in self._calls:
            texts = [self._texts(argument) for argument in call.args[:2]]
            match _name_of(call), texts:
                case "tr", [ones, *_]:
                    yield from (Message(one, self._place) for one in ones)
                case "trn", [[one], [many]]:
                    yield Message(one, self._place, many=many)
                case "trc", [[context], [one]]:
                    yield Message(one, self._place, context=context)
        yield from self.arguments(_SHOWN_ARGUMENT)

    def of_rules(self) -> Iterator[Message]:
        """What a game plainly shows: its events, labels, reasons and names."""
        yield from (m for m in self.arguments(_SHOWN_ARGUMENT_IN_GAMES) if m.text != TABLE)
        for keyword in (keyword for call in self._calls for keyword in call.keywords):
            if keyword.arg in _SHOWN_KEYWORDS:
                yield from self._messages(keyword.value)
        for node in ast.walk(self._tree):
            for key, value in zip(*_members(node), strict=True):
                if isinstance(key, ast.Constant) and key.value == "text":
                    yield from self._messages(value)

    def prose(self) -> Iterator[Message]:
        """Every string that reads like words for people, wherever it goes."""
        for node in _strings(self._tree):
            for message in self._messages(node):
                if _PROSE.search("0".join(blanks.fixed_parts(message.text))):
                    yield message

    def arguments(self, places: dict[str, int]) -> Iterator[Message]:
        """The text that these functions are given, each at its place among their arguments."""
        for call in self._calls:
            if (at := places.get(_name_of(call))) is not None and at < len(call.args):
                yield from self._messages(call.args[at])

    def _messages(self, node: ast.expr) -> list[Message]:
        return [Message(text, self._place) for text in self._texts(node) if has_words(text)]

    def _texts(self, node: ast.expr) -> list[str]:
        """The messages that an expression can give. With none, its source does not tell."""
        match node:
            case ast.Constant(str(text)):
                return [text]
            case ast.JoinedStr(parts):
                return [_with_blanks(parts)]
            case ast.IfExp(_, one, other):
                return self._texts(one) + self._texts(other)
            case ast.BinOp(left, ast.Add(), right):
                return [a + b for a, b in product(self._texts(left), self._texts(right))]
            case ast.Name() if node in self._meanings:
                return self._texts(self._meanings[node])
        return []

    @cached_property
    def _meanings(self) -> dict[ast.Name, ast.expr]:
        """What each name was last given, further up its function or else its module."""
        meanings = {}
        for scope in (node for node in ast.walk(self._tree) if isinstance(node, _SCOPES)):
            nodes = [*ast.walk(scope)]
            given = defaultdict(list)
            for node in scope.body if scope is self._tree else nodes:
                if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                    given[node.targets[0].id].append(node.value)
            for name in (node for node in nodes if isinstance(node, ast.Name)):
                if above := [v for v in given[name.id] if (v.end_lineno or 0) < name.lineno]:
                    meanings[name] = max(above, key=lambda value: value.lineno)
        return meanings


def _name_of(call: ast.Call) -> str:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


def _members(node: ast.AST) -> tuple[list[ast.expr | None], list[ast.expr]]:
    return (node.keys, node.values) if isinstance(node, ast.Dict) else ([], [])


def _strings(node: ast.AST) -> Iterator[ast.expr]:
    """The strings in some code, less docstrings, types, comparisons, faults and logs."""
    match node:
        case ast.Constant(str()) | ast.JoinedStr():
            yield node
        case ast.Expr(ast.Constant()) | ast.Assert() | ast.Raise() | ast.Compare() | ast.pattern():
            return
        case ast.Subscript(ast.Name("Literal")):
            return
        case ast.Call() if _name_of(node) in _UNSHOWN_CALLS:
            return
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _strings(child)


def _with_blanks(parts: list[ast.expr]) -> str:
    text, used = "", Counter[str]()
    for part in parts:
        if isinstance(part, ast.FormattedValue):
            used[name := _blank_for(part.value)] += 1
            text += f"{{{name}{used[name] if used[name] > 1 else ''}}}"
        elif isinstance(part, ast.Constant):
            text += str(part.value)
    return text


def _blank_for(value: ast.expr) -> str:
    """A name that tells a translator what goes there."""
    match value:
        case ast.Name(name) | ast.Attribute(_, name):
            return name.strip("_").lower() or "value"
        case ast.Subscript(inner) | ast.Call(_, [inner, *_]) | ast.BinOp(inner):
            return _blank_for(inner)
        case ast.Call(ast.Attribute(inner)):
            return _blank_for(inner)
    return "value"
