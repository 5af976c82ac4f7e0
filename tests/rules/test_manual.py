"""The examples in the manual run, in order, and their assertions hold."""

import re
import sys
import tomllib
from types import ModuleType, SimpleNamespace

import pytest

from turnhall import load_game


@pytest.mark.parametrize(
    "page",
    ["game-api.md", "time-chairs-talk.md", "recipes.md", "bots.md", "check.md", "pettingzoo.md"],
)
def test_the_examples_run(pytestconfig, monkeypatch, page):
    path = pytestconfig.rootpath / "docs" / page
    text = path.read_text("utf-8")
    examples = list(re.finditer(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
    assert examples
    module = ModuleType("manual")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    for example in examples:
        # Padded, so that a traceback gives the page's own line numbers.
        source = "\n" * text.count("\n", 0, example.start(1)) + example[1]
        exec(compile(source, path, "exec"), vars(module))


@pytest.fixture
def game_api(pytestconfig):
    return (pytestconfig.rootpath / "docs" / "game-api.md").read_text("utf-8")


def test_each_example_of_may_know_gives_what_its_rule_reveals(game_api):
    table = game_api.partition("| `may_know` returns |")[2].partition("\n\n")[0]
    roles = ["spy", "rebel", "spy"]
    state = SimpleNamespace(
        hands=["a", "b", "c"], showdown=False, roles=roles, out=[1], ships=[4], shots=[3, 4]
    )
    answers = [
        [eval(code, {"self": state, "seat": seat}) for seat in (0, 1, None)]
        for code in re.findall(r"`(.+)`", table)
    ]
    assert answers == [
        [None] * 3,
        [["rebel"]] * 3,
        [roles, None, None],
        [["b", "c"], ["a", "c"], ["a", "b", "c"]],
        [[False, True]] * 3,
    ]


def test_the_entry_point_installs_the_first_example(game_api, tmp_path, monkeypatch):
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```", game_api, re.MULTILINE | re.DOTALL)[::-1])
    [(group, points)] = tomllib.loads(blocks["toml"])["project"]["entry-points"].items()
    files = {
        "noughts/__init__.py": "",
        "noughts/rules.py": blocks["python"],
        "noughts-1.dist-info/METADATA": "Name: noughts",
        "noughts-1.dist-info/entry_points.txt": f"[{group}]\nnoughts = {points['noughts']}",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    try:
        assert load_game("noughts").title == "Noughts"
    finally:
        for module in "noughts", "noughts.rules":
            sys.modules.pop(module, None)
