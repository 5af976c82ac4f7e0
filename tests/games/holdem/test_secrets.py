import pytest

from tests.games.holdem.tables import check_down, dealt, lines
from turnhall.games.holdem import Holdem
from turnhall.games.holdem.cards import written
from turnhall.kit import check


class ShowsTheMuck(Holdem):
    def view(self, seat):
        view = super().view(seat)
        for other, chair in enumerate(view.chairs):
            if chair and chair.status == "mucked":
                chair.cards = self.hand.holes[other]
        return view


class CallsOutTheMuck(Holdem):
    def end_hand(self, hand, ref):
        super().end_hand(hand, ref)
        ref.announce(written(hand.holes[0]))


def showdown(game):
    holes = ["QS QH", "AS AH", "KS KH"]
    match = dealt(2000, 2000, 2000, holes=holes, board="2C 7D 9H JS 3D", game=game)
    check_down(match)
    assert "0 mucks" in lines(match)
    return match


def test_check_finds_no_fault_in_a_showdown():
    check(showdown(Holdem))


@pytest.mark.parametrize("game", [ShowsTheMuck, CallsOutTheMuck])
def test_check_would_find_a_mucked_card_that_got_out(game):
    with pytest.raises(AssertionError) as failure:
        check(showdown(game))
    assert "leak" in {fault.kind for fault in failure.value.report.faults}
