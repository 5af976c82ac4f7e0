"""Every signature and call that the manual gives in its text agrees with the code."""

import ast
import inspect
import re
from collections import defaultdict
from functools import cache
from importlib import import_module

import pytest

from tests.surface import javascript
from tests.surface.python import public_modules
from tests.test_manual import PAGES, prose

# What an author writes or is handed, and what belongs to other software.
NOT_OURS = {
    *(
        "method",
        "moved",
        "grab",
        "target",
        "drop",
        "drag",
        "identify",
        "on_finish",
        "encode",
        "images",
        "earlier",
        "sorted",
        "list",
        "until",
        "touch",
    ),
    *("mount", "describe", "update", "send", "label", "point", "go", "isOn", "listener"),
    *("table", "state", "turn", "refused", "gone", "url", "io", "destroy", "IllegalMove", "Step"),
}
# Callbacks whose names Python's functions also have.
CALLBACKS = {
    "draw(state, sent)",
    "prompt(state)",
    "choose(cell, byTouch)",
    "play(move)",
    "state(state, jump)",
}
CALL = re.compile(r"(?:\w+\.)*(\w+)\((.*)\)")


@cache
def in_python():
    """The signatures of public functions, classes and methods, by name."""
    found = defaultdict(list)
    for module in map(import_module, public_modules()):
        for name in module.__all__:
            thing = getattr(module, name)
            members = inspect.getmembers(thing, inspect.isroutine) if inspect.isclass(thing) else ()
            for called, function in (name, thing), *members:
                try:
                    parameters = inspect.signature(function).parameters.values()
                except (TypeError, ValueError):
                    continue
                found[called].append(inspect.Signature([p for p in parameters if p.name != "self"]))
    return found


@cache
def in_javascript():
    """The names of the parameters of the kit's and the client's functions and methods, by name."""
    found = defaultdict(list)
    pattern = r"^ *(?:\w+ )*(\w+)(?: = |: )?\((.*?)\) [{=]"
    for path in [*javascript.STATIC.glob("kit/*.js"), *javascript.STATIC.glob("client/*.js")]:
        for name, given in re.findall(pattern, path.read_text("utf-8"), re.MULTILINE):
            found[name].append(by_place(given))
    return found


def by_place(given):
    """For each place, its name, or the set of keys of the object there."""
    places = re.findall(r"\s*((?:{[^}]*}|\[[^]]*]|[^,])+)", re.sub(r"/\*.*?\*/", "", given))
    return [
        {*re.findall(r"[{,]\s*(\w+)", place if place[0] == "{" else "")}
        if place[0] in "{["
        else re.search(r"\w*", place.lstrip("."))[0]
        for place in places
    ]


def agrees_in_javascript(written, real):
    """An object that is taken apart has no name in the code, and a whole one has no keys."""
    return len(written) <= len(real) and all(
        type(shown) is not type(own) or (shown <= own if type(own) is set else shown == own)
        for shown, own in zip(written, real, strict=False)
    )


def as_signature(given):
    """The parameters and their defaults, or None if this is an example of a call."""
    try:
        exec(f"def _({given}): ...", scope := {"inf": float("inf")})
    except (SyntaxError, NameError):
        return None
    return inspect.signature(scope["_"])


def agrees(written, real):
    """Whether each argument can be given as the manual shows it, and has the default shown."""
    places = [*real.parameters]
    for place, shown in enumerate(written.parameters.values()):
        own = real.parameters.get(shown.name)
        if own is None or own.kind != shown.kind:
            return False
        if shown.kind <= shown.POSITIONAL_OR_KEYWORD and places.index(shown.name) != place:
            return False
        if shown.default is not shown.empty and shown.default != own.default:
            return False
    needed = [n for n, p in real.parameters.items() if p.default is p.empty and "*" not in str(p)]
    return set(needed) <= set(written.parameters)


def accepts(real, given):
    try:
        call = ast.parse(f"_({given})", mode="eval").body
        real.bind_partial(*call.args, **{keyword.arg: 0 for keyword in call.keywords})
    except (SyntaxError, TypeError):
        return False
    return True


def is_right(span, *, is_defined_here=True):
    name, given = CALL.fullmatch(span).groups()
    if span in CALLBACKS:
        return True
    written = as_signature(given)
    # Both languages have a grid, and only JavaScript's takes an object.
    is_python = name == "grid" and not given.startswith("{")
    shown = [] if given.startswith(('"', "…")) else by_place(given)
    for real in () if is_python else in_javascript().get(name, ()):
        if agrees_in_javascript(shown, real):
            return True
    if name == "grid" and not is_python:
        return False
    if name not in in_python():
        return name in NOT_OURS
    if written and is_defined_here:
        return any(agrees(written, real) for real in in_python()[name])
    return any(
        accepts(real, given) or (written and agrees(written, real)) for real in in_python()[name]
    )


def spans(page):
    """Each call in backticks, and whether it is defined there: first on a line or in a row."""
    for line in prose(page).splitlines():
        first = line.split("|")[1] if line.startswith("|") else ""
        for span in re.findall(r"`([^`]+)`", line):
            if CALL.fullmatch(span):
                yield span, f"`{span}`" in first or line.startswith(f"`{span}`")


def test_the_manuals_signatures_are_the_codes():
    pages = [*PAGES, javascript.STATIC / "client" / "README.md"]
    found = [(page.name, *span) for page in pages for span in spans(page)]
    assert len(found) > 200
    assert [
        (page, span) for page, span, first in found if not is_right(span, is_defined_here=first)
    ] == []


@pytest.mark.parametrize(
    "span",
    [
        'text_box(label, hint="")',
        "dice(faces, seat=None, lit=())",
        'text_box("Say", "A word")',
        "text_box(name)",
        "pile(top, count)",
        "pile(count, top=0)",
        "grid(cells)",
        "stack(count)",
        "steer(element, go)",
        "grid({name, rows})",
    ],
)
def test_a_wrong_signature_is_seen(span):
    assert not is_right(span)
