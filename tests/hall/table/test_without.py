"""A table offers only what all its seats can speak."""

import pytest

from tests.hall.bench import play_out


def pair(bench, without, **settings):
    ada, ben = bench.player(), bench.player()
    ada.create("tictactoe", **settings)
    ben.watch(ada.table).do("join", ready=True, without=without)
    return ada, ben


@pytest.mark.parametrize(
    ("offer", "fields"), [("abort", {}), ("draw", {}), ("takeback", {}), ("chat", {"text": "hi"})]
)
def test_an_offer_that_one_seat_cannot_hear_is_refused_to_the_other(bench, offer, fields):
    ada, _ = pair(bench, [offer, "countdown"], ready=True)
    if offer == "takeback":
        ada.move(0)
    assert ada.room["without"] == sorted([offer, "countdown"])
    assert ada.ask(offer, **fields) == "forbidden"
    assert not ada.state.get({"abort": "can_abort"}.get(offer, "can_take_back"))


def test_with_no_colours_or_countdown_a_full_table_plays_at_once(bench):
    ada, _ = pair(bench, ["colours", "countdown"])
    assert (ada.state["status"], ada.room["countdown"]) == ("playing", 0)


def test_a_rematch_is_offered_again_once_that_client_has_left(bench):
    ada, ben = pair(bench, ["rematch"], ready=True, countdown=0)
    play_out(ada, ben)
    assert ada.ask("ready") == "forbidden"
    ben.do("leave")
    assert ada.do("ready").room["status"] == "waiting"


def test_a_seek_brings_it_to_the_table(bench):
    ada, ben = bench.player(), bench.player()
    ada.seek(without=["countdown"])
    ben.seek()
    bench.run(0.2)
    assert ben.watch(ben.heard("found")[0]["table"]).state["status"] == "playing"


@pytest.mark.parametrize("leaves", [False, True])
def test_joining_again_changes_nothing(bench, leaves):
    ada, ben, cat = bench.match("heap", 3)
    if leaves:
        cat.do("leave")
    cat.do("join", without=["abort", "chat"], ready=True)
    assert (ada.room["without"], ada.ask("chat", text="hello"), ben.ask("abort")) == (
        [],
        "ok",
        "forbidden" if leaves else "ok",
    )


def test_a_late_join_does_not_ask_for_a_rematch(bench):
    ada, ben = bench.match()
    ada.do("resign").do("ready")
    assert ben.do("join", ready=True).state["status"] == "over"


def test_no_colours_deal_nobody_in_on_terms_that_have_changed(bench):
    ada, ben = bench.player().create("hex", countdown=0), bench.player()
    ben.watch(ada.table).do("join", ready=True)
    ada.do("configure", rated=True, options={"size": 3, "swap": False})
    ada.do("leave").do("join", without=["colours"])
    assert ben.state["status"] == "choosing"
    assert ben.do("ready").state["status"] == "playing"
