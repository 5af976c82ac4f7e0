from tests.hall.bench import play_out


def score(player):
    """By user."""
    return {each["user"]["id"]: each["points"] for each in player.room["players"] if each}


def rematch(*players):
    for player in players:
        player.do("ready")


def test_the_score_follows_its_players_round_the_seats_and_through_a_restart(bench):
    ada, ben = bench.match()
    assert score(ada) == {ada.user.id: None, ben.user.id: None}
    play_out(ada, ben)
    rematch(ada, ben)
    assert (ada.state["seat"], score(ada)) == (1, {ada.user.id: 1, ben.user.id: 0})
    ben.move(0)
    ada.move(1).do("draw")
    ben.do("draw")
    rematch(ada, ben)
    ada.do("abort")
    bench.restart()
    assert score(ada.watch(ada.table)) == {ada.user.id: 1.5, ben.user.id: 0.5}


def test_a_duels_score_starts_again_with_a_new_opponent(bench):
    ada, ben = bench.match()
    play_out(ada, ben)
    ben.do("leave")
    cy = bench.player().watch(ada.table).do("join", ready=True)
    ada.do("ready")
    assert score(ada) == {ada.user.id: None, cy.user.id: None}
    play_out(ada, cy)
    assert score(ada) == {ada.user.id: 1, cy.user.id: 0}


def test_a_newcomer_among_many_starts_from_nothing(bench):
    ada, ben, cy = bench.match("heap", 3)
    ada.move(ada.state["moves"][0])
    ben.do("resign")
    cy.do("resign").do("leave")
    di = bench.player().watch(ada.table).do("join")
    assert score(ada) == {ada.user.id: 1, ben.user.id: 0, di.user.id: 0}
