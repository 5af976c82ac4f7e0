"""How often a draw or a takeback can be asked for, and what the asker hears."""

import pytest

from turnhall.protocol.settings import DAY


@pytest.mark.parametrize("offer", ["draw", "takeback"])
def test_the_asker_is_told_of_a_refusal_and_asks_once_a_move(bench, offer):
    ada, ben = bench.match()
    ada.move(0).do(offer).do(offer)
    ben.do(offer, accept=False)
    assert ada.ask(offer) == "forbidden"
    assert ada.room["declined"] == {"offer": offer, "seat": 1, "asker": 0}
    assert (ada.room["offered"], ben.room["offered"]) == ([offer], [])
    ben.move(1)
    assert (ada.room["declined"], ada.room["offered"]) == (None, [])
    assert ada.do(offer).room[f"{offer}_offers"] == [0]


@pytest.mark.parametrize("offer", ["draw", "takeback"])
def test_moving_instead_of_answering_is_a_refusal(bench, offer):
    ada, ben = bench.match()
    ada.move(0).do(offer)
    ben.move(1)
    assert ada.room["declined"] == {"offer": offer, "seat": 1, "asker": 0}


def test_withdrawing_is_no_refusal_and_gives_no_second_offer(bench):
    ada, ben = bench.match()
    ada.do("draw").do("draw", accept=False)
    assert ada.ask("draw") == "forbidden"
    assert ben.room["declined"] is None
    ben.do("draw")
    assert ada.do("draw").state["outcome"]["reason"] == "agreed"


def test_a_game_that_cannot_be_drawn_takes_no_offer(bench):
    ada, _ = bench.match("hex")
    assert ada.ask("draw") == "forbidden"


@pytest.mark.parametrize("asker", [0, 1])
def test_a_takeback_leaves_everyone_their_whole_days(bench, asker):
    players = ada, ben = bench.match(clock={"days": 1})
    ada.move(0)
    ben.move(1)
    ada.move(2)
    bench.skip(23 * 3600)
    players[asker].do("takeback")
    assert players[1 - asker].do("takeback").state["clocks"] == [DAY, DAY]
    if asker == 0:
        assert ada.move(3).state["clocks"] == [DAY, DAY]
