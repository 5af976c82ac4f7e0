"""One damaged table never stops another."""

from contextlib import suppress

import pytest
from sqlalchemy import text

from tests.hall.bench import play_out
from turnhall.protocol.refusal import Refusal
from turnhall.store.play import directory, history

OF_MATCH = "match_id = (SELECT match_id FROM rooms WHERE id = :table)"
DAMAGE = {
    "room": "UPDATE rooms SET room = '{\"id\": 7' WHERE id = :table",
    "another room": "UPDATE rooms SET room = (SELECT min(room) FROM rooms WHERE id != :table)"
    " WHERE id = :table",
    "chairs": 'UPDATE rooms SET room = replace(room, \'"chairs":\', \'"chairs":[],"x":\')'
    " WHERE id = :table",
    "settings": "UPDATE matches SET settings = 'x' WHERE room_id = :table",
    "players": "UPDATE matches SET players = '[3]' WHERE room_id = :table",
    "match": "DELETE FROM matches WHERE room_id = :table",
    "move": f"UPDATE entries SET move = '{{', kept = NULL WHERE {OF_MATCH}",
    "seat": f"UPDATE entries SET seat = 99, kept = NULL WHERE {OF_MATCH}",
    "clocks": f"UPDATE entries SET clocks = 'junk' WHERE {OF_MATCH}",
    "hole": f"DELETE FROM entries WHERE number = 2 AND {OF_MATCH}",
}


def damage(bench, statement, table):
    bench.disk.run(lambda db: db.execute(text(statement), {"table": table}))


@pytest.mark.parametrize("statement", DAMAGE.values(), ids=list(DAMAGE))
def test_a_damaged_table_is_parked_and_the_others_wake(bench, caplog, statement):
    (ada, ben), (cy, _) = (bench.match(clock={"initial": 60}, public=True) for _ in range(2))
    for player, cell in (ada, 0), (ben, 1), (ada, 2):
        player.move(cell)
    damage(bench, statement, ada.table)
    bench.disk.run(directory.tables_of, ada.user.id)
    bench.restart()
    assert cy.watch(cy.table).move(4).state["ply"] == 1
    assert f"Table {ada.table} (tictactoe) is parked" in caplog.text
    with suppress(Refusal):
        assert ada.watch(ada.table).room["parked"]
    assert bench.lobby("playing") == [cy.table]


@pytest.mark.parametrize(
    "change", ["kept = 'junk'", "seen = NULL", "kept = substr(kept, 1, 40)", "kept = :other"]
)
def test_a_damaged_state_costs_nothing_while_the_log_replays(bench, change):
    ada, _ = bench.match("tally")
    for move in range(150):
        ada.move(move)
    seen = ada.fresh_state()
    change = change.replace(":other", "(SELECT kept FROM entries WHERE number = 149)")
    damage(bench, f"UPDATE entries SET {change} WHERE number = 150 AND {OF_MATCH}", ada.table)
    bench.restart()
    assert ada.fresh_state() == seen
    ada.move(150)


@pytest.mark.parametrize("column", ["settings", "players", "outcome"])
def test_a_damaged_match_is_left_out_of_a_history(bench, column):
    ada, ben = bench.match()
    play_out(ada, ben)
    first = ada.state["match"]
    ada.do("ready"), ben.do("ready")
    play_out(ben, ada)
    which = "id = (SELECT match_id FROM rooms WHERE id = :table)"
    damage(bench, f"UPDATE matches SET {column} = '[' WHERE {which}", ada.table)
    listed, _ = bench.disk.run(history.history, ada.user.id, ada.user.id, None, None, 10)
    assert [match.id for match in listed] == [first]
    assert bench.archived(ada.state["match"]) is None
