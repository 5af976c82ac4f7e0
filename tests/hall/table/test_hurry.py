"""In `secrets` the seats move in turn, and in `tally` all at once. A bot's pace is 0.4 s."""


def is_quick(bench, person):
    """Whether the bot that is now to move does so well within its pace."""
    ply = person.state["ply"]
    bench.run(0.1)
    return person.state["ply"] > ply


def test_bots_hurry_until_told_to_stop(bench):
    (ada,) = bench.match(people=1, bots=["easy"])
    ada.do("hurry").move(4)
    assert is_quick(bench, ada)
    ada.do("hurry", on=False).move(ada.state["moves"][0])
    assert not is_quick(bench, ada)


def test_the_wish_ends_with_its_match(bench):
    (ada,) = bench.match(people=1, bots=["easy"])
    assert ada.do("hurry").do("resign").ask("hurry") == "forbidden"
    ada.do("ready")
    assert ada.state["seat"] == 1
    assert not is_quick(bench, ada)


def test_a_spectator_cannot_hurry(bench):
    (ada,) = bench.match(people=1, bots=["easy"])
    assert bench.player().watch(ada.live.id).ask("hurry") == "forbidden"


def test_everyone_who_is_there_must_ask(bench):
    def reach_the_bot(before):
        ada, ben = bench.match("secrets", 2, seats=3, bots=["easy"])
        before(ada, ben)
        people = {person.state["seat"]: person for person in (ada, ben)}
        while mover := people.get(ada.state["active"][0]):
            mover.move(0)
        return ada, ben

    ada, _ = reach_the_bot(lambda ada, ben: ada.do("hurry"))
    assert not is_quick(bench, ada)
    ada, _ = reach_the_bot(lambda ada, ben: (ada.do("hurry"), ben.do("hurry")))
    assert is_quick(bench, ada)


def test_a_bot_that_races_a_person_keeps_its_pace(bench):
    (ada,) = bench.match("tally", 1, bots=["easy"])
    ada.do("hurry")
    bench.run(1)
    assert len(ada.state["view"][1]) == 2
