def lines(player):
    return [line["text"] for line in player.room["chat"]]


def test_players_and_spectators_talk_apart_and_neither_can_tell(bench):
    ada, ben = bench.match()
    fan = bench.player().watch(ada.table)
    bench.run(1.1)
    heard = len(ada.inbox)
    fan.do("chat", text="play the centre")
    assert len(ada.inbox) == heard
    ben.do("chat", text="  good\r\n luck \x1b\u202e")
    bench.restart()
    assert lines(ada.watch(ada.table)) == ["good luck"]
    assert lines(fan.watch(ada.table)) == lines(bench.spectator(ada.table)) == ["play the centre"]


def test_muting_hides_chat_from_the_muter_alone(bench):
    ada, ben, cy = bench.match("heap", 3)
    ben.do("chat", text="ben")
    cy.do("chat", text="cy")
    assert lines(ada.do("mute", user=ben.user.id)) == ["cy"]
    assert (lines(ben), ben.room["muted"]) == (["ben", "cy"], [])
    assert lines(ada.do("mute")) == []
    assert lines(ada.do("mute", muted=False).do("mute", user=ben.user.id, muted=False)) == lines(cy)


def test_chat_has_limits(bench):
    ada, _ = bench.match()
    assert [ada.ask("chat", text=text) for text in (" ", "x" * 301)] == ["bad_request"] * 2
    bench.run(10)
    assert [ada.ask("chat", text="hi") for _ in range(11)] == ["ok"] * 10 + ["rate_limited"]
    for number in range(60):
        bench.run(1.01)
        ada.do("chat", text=str(number))
    assert lines(ada) == [str(number) for number in range(10, 60)]
