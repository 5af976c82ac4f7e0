"""Nothing that another player can see, or time, depends on a living player's role."""

import random

import msgspec
import pytest
from msgspec.structs import replace

from tests.games.village.tables import dealt, night, skip_to
from tests.kit.conftest import _with_shorter_runs  # noqa: F401
from turnhall import Match
from turnhall.games.village import Village
from turnhall.kit import check

# Seat 0 has each role in turn. The last seat is a villager in all.
DEALS = "WWSHVVVVV", "SVWWHVVVV", "HVVVSWWVV", "VHVWVSVWV"


def shut(piece):
    """A drawing with nothing under its flap."""
    if isinstance(piece, str):
        return piece
    return replace(piece, parts=() if piece.kind == "flap" else [*map(shut, piece.parts)])


def onlooker(match):
    """All that someone learns from the server and from a glance at every phone."""
    seats = [*range(match.seats)]
    moves = [match.moves(seat) for seat in seats]
    phones = [shut(Village.draw_board(match.view(s), s, moves[s])) for s in seats]
    table = match.channels["table"], match.timers
    return match.ply, match.active, moves, phones, match.view(None), match.events(None), table


def test_check_would_see_a_role_given_away_by_who_is_active():
    class VillagersSleep(Village):
        def active(self):
            return [seat for seat in super().active() if self.roles[seat] != "villager"]

    with pytest.raises(AssertionError, match="through the list of active seats"):
        check(skip_to(Match(VillagersSleep, seed=1), "midnight"))


@pytest.mark.parametrize("seed", range(3))
def test_a_night_looks_the_same_under_any_deal_and_whoever_visits_whom(seed):
    def story(letters):
        match, when, whom = dealt(letters), random.Random(seed), random.Random(letters)
        told = [onlooker(match), onlooker(skip_to(match, "midnight"))]
        for seat in when.sample(range(9), 9 - seed):
            match.wait(when.random())
            match.play(seat, whom.choice(match.moves(seat)))
            told.append(onlooker(match))
        assert match.view(None).phase == "midnight"
        return told

    first, *others = map(story, DEALS)
    assert others == [first] * 3


def test_so_does_a_day():
    def story(letters):
        match = night(dealt(letters), 8, but={letters.index("H"): 7, 6: 8})
        chance, told = random.Random(1), [onlooker(match)]
        skip_to(match, "day")
        for _ in range(30):
            seat = chance.choice(match.active)
            match.play(seat, chance.choice(match.moves(seat)))
            told.append(onlooker(match))
        return told

    first, *others = map(story, DEALS)
    assert others == [first] * 3


def test_at_midnight_nobody_has_anything_to_wait_for():
    match = skip_to(dealt(DEALS[0]), "midnight")
    before = replace(match.view(0), done=[])
    for seat in range(1, 9):
        match.play(seat, match.moves(seat)[-1])
        assert (replace(match.view(0), done=[]), match.events(0)) == (before, [])


def test_a_sleeping_wolf_still_kills():
    assert len(skip_to(dealt("WSVVV"), "dawn").state.out) == 1


def test_every_role_has_a_flap_of_one_shape():
    def shape(part):
        if type(part) is not dict:
            return ""
        # A closer look is not on the screen until its player asks for it.
        return {**part, "parts": [*map(shape, part.get("parts", ()))], "closer": "closer" in part}

    boards = [Village.draw_board(dealt(letters).view(0), 0, []) for letters in DEALS]
    first, *others = (shape(msgspec.json.decode(msgspec.json.encode(board))) for board in boards)
    assert others == [first] * 3
