"""Tarnwood's page is true, and the second tutorial's code is the same game."""

import random
import re
import shutil
import sys
from pathlib import Path

import msgspec
import pytest

from tests.support.pages import blocks, first_column, page, rows
from turnhall import Match, bots, load_game
from turnhall.games import tarnwood
from turnhall.kit import check

PAGE, TUTORIAL = page("games/tarnwood.md"), page("tutorial-tiles.md")
*BLOCKS, BOT = blocks(TUTORIAL, "python")


@pytest.fixture
def follow(tmp_path):
    """Makes the reader's folder with these blocks in its game, and loads that."""
    for name in re.findall(r"^\| `(.+?)` \|", TUTORIAL, re.MULTILINE):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(Path(tarnwood.__file__).parent / name, tmp_path / name)
    (tmp_path / "bot.py").write_text(BOT, "utf-8")

    def follow(code):
        (tmp_path / "valley.py").write_text("\n".join(code), "utf-8")
        return load_game(tmp_path / "valley.py")

    yield follow
    sys.modules.pop("land", None)


def opening(game, plies=6):
    match = Match(game, seed=1)
    for _ in range(plies):
        match.play(match.active[0], match.moves(match.active[0])[0])
    return match


def test_the_page_lists_the_view_and_the_option():
    match = Match(tarnwood.Tarnwood)
    assert first_column(rows(PAGE, "field")) == msgspec.to_builtins(match.view(0)).keys()
    assert [row[:2] for row in rows(PAGE, "option")] == [["`tiles`", str(match.options.tiles)]]


@pytest.mark.parametrize("seats", [2, 5])
def test_the_tutorials_rules_play_as_the_shipped_ones_before_it_has_a_board(follow, seats):
    both = [
        Match(game, seats=seats, seed=seats) for game in (tarnwood.Tarnwood, follow(BLOCKS[:4]))
    ]
    chance = random.Random(1)
    while not both[0].outcome:
        [seat] = both[0].active
        ours, theirs = (match.moves(seat) for match in both)
        for match, move in zip(both, chance.choice([*zip(ours, theirs, strict=True)]), strict=True):
            match.play(seat, move)
    assert both[0].outcome.scores == both[1].outcome.scores


def test_the_tutorials_game_has_no_faults_and_its_bot_plays(follow):
    match = opening(follow(BLOCKS))
    check(match)
    bot, [seat] = bots.make(match.game, "strong"), match.active
    assert type(bot).__name__ == "ValleyBot"
    assert len(bot.estimate(match.state)) == 2
    match.play(seat, bot.choose(match.observe(seat), 0.02))


def test_the_leak_that_the_reader_tries_is_caught(follow):
    sound, leaky = re.search(r"change `(.+?)` to `(.+?)` in `view`", TUTORIAL).groups()
    with pytest.raises(AssertionError, match="bag"):
        check(opening(follow([block.replace(sound, leaky) for block in BLOCKS])))
