"""The tutorial's code, added to a file block by block as its reader would."""

import re
import runpy
import sys
from pathlib import Path

import pytest

from tests.support.server import Server
from tests.web.site.person import Person
from turnhall import Match, bots, load_game
from turnhall.kit import check

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "liars_dice.py"
TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
*BLOCKS, READERS_TEST = re.findall(r"^```python\n(.*?)^```", TUTORIAL, re.MULTILINE | re.DOTALL)


def written(folder, blocks):
    (folder / "liars_dice.py").write_text("\n".join(blocks), encoding="utf-8")
    return folder / "liars_dice.py"


def test_the_blocks_make_the_example_which_is_under_100_lines():
    lines = EXAMPLE.read_text(encoding="utf-8").splitlines()
    assert list(filter(None, "".join(BLOCKS).splitlines())) == list(filter(None, lines))
    assert len(lines) < 100


@pytest.mark.parametrize(("blocks", "seats"), [(5, 6), (6, 2)])
def test_bots_finish_a_match_at_each_step_that_is_said_to_play(tmp_path, blocks, seats):
    game = load_game(written(tmp_path, BLOCKS[:blocks]))
    match, bot = Match(game, seats=seats, seed=3), bots.make(game, "easy", seed=1)
    while not match.outcome:
        [seat] = match.active
        match.play(seat, bot.choose(match.observe(seat), seconds=0.005))
    assert sorted(match.outcome.places) == list(range(1, seats + 1))
    assert match.state.cups[match.outcome.places.index(1)]


def test_an_exact_bid_stands_and_the_loser_opens():
    match = Match(load_game(EXAMPLE), seats=3, seed=1)
    fours = sum(cup.count(4) for cup in match.state.cups)
    match.play(0, {"count": fours, "face": 4})
    match.play(1, "liar")
    assert ([len(cup) for cup in match.state.cups], match.active) == ([5, 4, 5], [1])


def test_the_readers_own_tests_pass(tmp_path, monkeypatch):
    written(tmp_path, BLOCKS)
    (tmp_path / "test_liars_dice.py").write_text(READERS_TEST, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    names = runpy.run_path(tmp_path / "test_liars_dice.py")
    try:
        names["test_a_wild_bid_costs_a_die"]()
        names["test_there_are_no_faults"]()
    finally:
        del sys.modules["liars_dice"]


def test_the_leak_that_the_reader_tries_is_caught(tmp_path):
    sound, leaky = re.search(r"change `(.+?)` to `(.+?)` in `view`", TUTORIAL).groups()
    game = written(tmp_path, [block.replace(sound, leaky) for block in BLOCKS])
    with pytest.raises(AssertionError, match="cups"):
        check(game, matches=5)


def test_two_friends_play_it_online_and_watch_it_again(browser, tmp_path):
    with Server(tmp_path, EXAMPLE) as server, browser.new_context() as one:
        with browser.new_context() as two:
            ada, ben = (Person(each.new_page(), server.url) for each in (one, two))
            for person, name in (ada, "Ada"), (ben, "Ben"):
                person.ask("guests", name=name)
            table = ada.ask("tables", game="liarsdice", countdown=0)["id"]
            ben.ask(f"tables/{table}/join")
            for person in ada, ben:
                person.ask(f"tables/{table}/ready")
                person.open(f"/t/{table}")
            ada.press("Bid 1 1")
            ben.sees(".drawn-heading", "Ada bids 1")
            assert ben.page.get_by_role("img", name="5 hidden dice").count() == 1
            ben.press("Liar!")
            ada.sees("#board", "lost a die")
            ada.sees("#moves", "calls liar")
            ben.ask(f"tables/{table}/resign")
        ada.open(f"/m/{ada.get(f'tables/{table}')['match']}")
        ada.sees("#board", "lost a die")
        assert ada.errors + ben.errors == []
