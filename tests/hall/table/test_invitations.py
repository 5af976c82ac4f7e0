from functools import partial

import pytest
from sqlalchemy import select

from tests.hall.bench import play_out
from turnhall.hall.table import invitations
from turnhall.hall.table.blocking import keep_apart
from turnhall.store.play import directory
from turnhall.store.schema import inbox


def act(player, action):
    refusals = []
    player.bench.hall.changes.act(player.live, action, refusals.append)
    player.bench.run()
    assert refusals == [None]


def invite(host, *players):
    users, blocks = [player.user for player in players], host.bench.hall.tables.blocks
    act(host, partial(invitations.invite, host.user, users, blocks))


def block(one, other):
    one.bench.hall.update_blocks([one.user.id], [(one.user.id, other.user.id)])


def is_invited(player):
    return bool(player.bench.disk.run(directory.tables_inviting, player.user.id))


def open_notices(player):
    query = select(inbox.c.kind, inbox.c.sender).where(
        inbox.c.user_id == player.user.id, ~inbox.c.read
    )
    return player.bench.disk.run(lambda db: [tuple(row) for row in db.execute(query)])


@pytest.mark.parametrize(
    ("clock", "seconds"), [({"initial": 60}, 1200), (None, 3600), ({"days": 1}, 7 * 86_400)]
)
def test_an_invitation_outlasts_a_restart_and_expires_as_suits_the_clock(bench, clock, seconds):
    host, ben = bench.player().create("tictactoe", clock=clock), bench.player()
    invite(host, ben)
    bench.restart()
    host.watch(host.table)
    bench.skip(seconds - 30)
    assert is_invited(ben)
    assert open_notices(ben) == [("invited", host.user.id)]
    bench.run(60)
    assert (is_invited(ben), open_notices(ben), host.room["invited"]) == (False, [], [])


def test_the_sender_is_told_once_of_a_decline(bench):
    host, ben = bench.player().create("tictactoe"), bench.player()
    invite(host, ben)
    ben.watch(host.table).do("decline").do("decline")
    assert (open_notices(host), open_notices(ben)) == ([("declined", ben.user.id)], [])


@pytest.mark.parametrize("command", ["leave", "start"])
def test_an_invitation_ends_if_its_sender_leaves_or_starts_without_it(bench, command):
    host, ben, cy = bench.player().create("heap", seats=3), bench.player(), bench.player()
    invite(host, ben)
    assert cy.watch(host.table).do("join").room["yours"] == [2]
    assert host.ask("configure", seats=2) == "bad_request"
    host.do(command)
    assert (is_invited(ben), open_notices(ben)) == (False, [])


def test_of_two_who_are_invited_the_one_who_blocks_gives_way(bench):
    host, ben, cy = bench.player().create("heap", seats=3), bench.player(), bench.player()
    invite(host, ben, cy)
    block(ben, cy)
    act(host, partial(keep_apart, bench.hall.tables.blocks))
    cy.watch(host.table).do("join")
    assert (is_invited(ben), ben.watch(host.table).ask("join")) == (False, "forbidden")


def test_the_creator_cannot_start_a_match_across_a_block(bench):
    host, ben, cy = bench.player().create("heap", seats=3), bench.player(), bench.player()
    for player in ben, cy:
        player.watch(host.table).do("join")
    block(ben, cy)
    host.do("start")
    assert [player["user"]["id"] for player in host.room["players"]] == [host.user.id, cy.user.id]


def test_a_block_is_no_way_out_of_a_rated_match(bench):
    ada, ben = bench.match(rated=True)
    block(ben, ada)
    act(ben, partial(keep_apart, bench.hall.tables.blocks))
    play_out(ada, ben)
    assert bench.archived(ada.state["match"]).summary.players[1].rating_change < 0
