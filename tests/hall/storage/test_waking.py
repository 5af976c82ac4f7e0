"""A table wakes from its newest entry, under whatever rules are served."""

import msgspec
import pytest
from msgspec import Struct
from sqlalchemy import func, select, text

from tests.hall.bench import GAMES, Bench, play_out
from turnhall import BadGame, Game, migration
from turnhall.board import row
from turnhall.protocol.settings import DAY
from turnhall.store import schema
from turnhall.store.play import directory


class Size(Struct, frozen=True):
    size: int = 3


class Card(Struct):
    rank: int


class Rules(Game[int]):
    name = "duel"

    to_move: int = 0

    def active(self):
        return [self.to_move]

    def moves(self, seat):
        return [0, 1]

    def play(self, seat, move, ref):
        self.points[1 - seat] -= move
        self.to_move = 1 - seat
        ref.whisper(seat, {"hit": move})
        if not all(self.points):
            self.declare_winner(seat)

    def view(self, seat):
        return {"points": self.points, "secret": seat is not None and self.cards[seat].rank}


class Duel(Rules):
    name = "duel"

    options: Size = Size()
    lives: list[int] = []
    cards: list[Card] = []

    @property
    def points(self):
        return self.lives

    def setup(self, ref):
        self.points[:] = [self.options.size] * 2
        self.cards = [Card(ref.below(10**9)) for _ in range(2)]


class Added(Duel):
    name = "duel"

    unused: int = 0


class Harder(Duel):
    name = "duel"

    def setup(self, ref):
        ref.below(7)
        super().setup(ref)

    def moves(self, seat):
        return [0, 2]


class Strength(Struct, frozen=True):
    strength: int = 3


class Renamed(Rules):
    name = "duel"

    options: Size = Size()
    health: list[int] = []
    cards: list[Card] = []

    @property
    def points(self):
        return self.health


class Migrated(Renamed):
    name = "duel"
    revision = 2


class TwiceMigrated(Migrated):
    name = "duel"
    revision = 3

    options: Strength = Strength()

    def setup(self, ref):
        self.health, self.cards = [self.options.strength] * 2, [Card(1), Card(2)]


@migration(Migrated, revision=1)
def rename_lives(state):
    state["health"] = state.pop("lives")
    return state


@migration(TwiceMigrated, revision=2)
def rename_size(state):
    return state | {"options": {"strength": state["options"]["size"]}}


class Doubled(Duel):
    name = "duel"
    revision = 2


@migration(Doubled, revision=1)
def double_size(state):
    state["options"]["size"] *= 2
    return state


class Armoured(Size, frozen=True):
    armour: int = 1


class WithAnOption(Duel):
    name = "duel"

    options: Armoured = Armoured()


class Drawn(Added):
    name = "duel"

    @staticmethod
    def draw_board(view, seat, moves):
        return row(view["points"])


class Face(Struct):
    face: int = 0


class RenamedInside(Duel):
    name = "duel"

    cards: list[Face] = []

    def view(self, seat):
        return {}


class Reshaped(Duel):
    name = "duel"

    lives: dict[int, int] = {}


class BadlyMigrated(Renamed):
    name = "duel"
    revision = 2


@migration(BadlyMigrated, revision=1)
def forget_to_return(state):
    state["health"] = state.pop("lives")


class Crashing(Duel):
    name = "duel"

    def moves(self, seat):
        raise KeyError("oops")


@pytest.fixture
def duel():
    bench = Bench([Duel])
    yield bench
    bench.disk.engine.dispose()


def under_way(bench, **settings):
    ada, ben = bench.match("duel", options={"size": 5}, **settings)
    ada.move(1)
    ben.move(0)
    return ada, ben


def essence(state):
    return {member: state[member] for member in ("view", "ply", "turn", "active", "events")}


@pytest.mark.parametrize("game", [Added, Harder, Migrated, TwiceMigrated])
def test_a_match_carries_on_from_its_last_state(duel, game):
    ada, ben = under_way(duel)
    seen = [essence(player.fresh_state()) for player in (ada, ben)]
    for _ in range(2):
        duel.restart([game])
        assert [essence(player.fresh_state()) for player in (ada, ben)] == seen
    move = ada.state["moves"][1]
    assert ada.move(move).state["view"]["points"] == [5, 4 - move]
    duel.restart([game])
    assert ada.fresh_state()["view"]["points"] == [5, 4 - move]


def test_a_rematch_gets_the_options_that_a_migration_has_renamed(duel):
    ada, ben = under_way(duel)
    duel.restart([TwiceMigrated])
    ada.watch(ada.table).do("resign").do("ready")
    assert ben.watch(ada.table).do("ready").state["view"]["points"] == [5, 5]
    assert ben.room["options"] == {"strength": 5}


@pytest.mark.parametrize(
    ("game", "options", "points"),
    [
        (TwiceMigrated, {"strength": 5}, 5),
        (Doubled, {"size": 10}, 10),
        (WithAnOption, {"size": 5, "armour": 1}, 5),
    ],
)
def test_a_finished_table_has_its_rematch_with_todays_options(duel, game, options, points):
    ada, ben = under_way(duel)
    ada.do("resign")
    for _ in range(2):
        duel.restart([game])
    ada.watch(ada.table).do("ready")
    assert ben.watch(ada.table).do("ready").state["view"]["points"] == [points] * 2
    assert ben.room["options"] == options
    assert duel.archived(ben.do("resign").state["match"]).summary.options == options


def test_a_finished_table_keeps_its_drawing_while_its_views_stay_the_same(duel):
    ada, _ = under_way(duel)
    ada.do("resign")
    duel.restart([Drawn])
    assert ada.fresh_state()["board"]["piece"]["parts"] == ["5", "4"]


@pytest.mark.parametrize(
    ("games", "why"),
    [
        ([Renamed], "has `lives`, which Renamed no longer has. Set `revision = 2`, and write @mig"),
        ([RenamedInside], "has `cards[0].rank`, which"),
        ([Reshaped], "Expected `object`, got `array` - at `$.lives`. Set `revision = 2`"),
        ([BadlyMigrated], "forget_to_return, from revision 1, failed"),
        ([Crashing], "The rules fail on the stored state: KeyError('oops')"),
        ([], "'duel' is not being served"),
    ],
)
def test_a_match_that_does_not_fit_is_parked_whole_and_says_why(duel, caplog, games, why):
    ada, ben = under_way(duel, clock={"days": 1}, public=True)
    seen = ada.fresh_state()
    duel.restart(games)
    assert why in caplog.text
    assert f"Table {ada.table} (duel) is parked" in caplog.text
    assert (ada.fresh_state()["view"], ada.state["moves"]) == (seen["view"], [])
    assert ben.fresh_state()["view"]["secret"] != seen["view"]["secret"]
    assert ada.room["parked"]
    assert ada.ask("move", turn=seen["turn"], move=0) == "unavailable"
    assert [room.id for room in duel.disk.run(directory.tables_of, ada.user.id)] == [ada.table]
    assert (duel.disk.run(directory.count_parked), duel.lobby("playing")) == (1, [])
    duel.skip(100 * DAY)
    duel.restart([Duel])
    assert (essence(ada.fresh_state()), ada.room["parked"]) == (essence(seen), None)
    assert ada.state["clocks"] == [DAY, DAY]
    ada.move(1)
    assert (duel.disk.run(directory.count_parked), duel.lobby("playing")) == (0, [ada.table])


@pytest.mark.parametrize("ending", ["abort", "resign", "leave"])
@pytest.mark.parametrize("games", [[Renamed], []])
def test_a_parked_match_can_be_ended_unrated(duel, games, ending):
    ada, ben = under_way(duel, rated=True)
    duel.restart(games)
    assert ada.fresh_state()["can_abort"]
    assert duel.player().watch(ada.table).ask("abort") == "forbidden"
    assert ada.do(ending).state["outcome"]["reason"] == "aborted"
    summary = duel.archived(ada.state["match"]).summary
    assert [player.rating_change for player in summary.players] == [None, None]
    duel.restart([Duel])
    assert ben.fresh_state()["outcome"]["reason"] == "aborted"


def test_a_match_never_goes_back_to_an_older_revision(duel, caplog):
    ada, _ = under_way(duel)
    duel.restart([Migrated])
    ada.watch(ada.table).move(0)
    duel.restart([Duel])
    assert "The state is of revision 2, and these rules are revision 1" in caplog.text


def test_a_finished_match_stays_on_show_as_it_was(duel):
    ada, ben = under_way(duel)
    seen = ben.do("resign").state
    duel.restart([Reshaped])
    assert (ben.fresh_state()["view"], ben.state["outcome"]) == (seen["view"], seen["outcome"])
    assert ada.watch(ada.table).room["parked"] is None


def test_a_migration_must_start_below_the_games_revision():
    with pytest.raises(BadGame, match="Duel is at revision 1"):
        migration(Duel, revision=1)
    with pytest.raises(BadGame, match="two migrations from revision 1"):
        migration(Migrated, revision=1)(dict)

    class Annotated(Duel):
        revision: int = 2

    with pytest.raises(BadGame, match="Set it with no annotation"):
        migration(Annotated, revision=1)


def count(bench, table):
    return bench.disk.run(lambda db: db.scalar(select(func.count()).select_from(table)))


def test_waking_reads_only_the_newest_entries(bench):
    ada, _ = bench.match("tally", clock={"initial": 60})
    for move in range(900):
        ada.move(move)
    seen = ada.fresh_state()
    assert count(bench, schema.entries) < 150
    bench.disk.run(lambda db: db.execute(text("UPDATE runs SET data = 'junk' WHERE last < 232")))
    bench.restart()
    for member in ("view", "turn", "events", "clocks"):
        assert ada.fresh_state()[member] == seen[member]
    assert ada.ask("move", turn=899, move=899) == "ok"


def test_takebacks_reach_as_far_after_a_restart(bench):
    ada, ben = bench.match("hex")
    for cell in range(14):
        (ada, ben)[cell % 2].move(cell)
    ben.do("takeback")
    ada.do("takeback")
    bench.restart()
    ben.watch(ada.table)
    for _ in range(6):
        ada.watch(ada.table).do("takeback")
        ben.do("takeback")
    assert msgspec.json.encode(ada.state["view"]["cells"][:4]) == b"[0,1,null,null]"


def test_a_finished_match_is_kept_as_one_run(bench):
    play_out(*bench.match())
    assert (count(bench, schema.entries), count(bench, schema.runs)) == (0, 1)


def test_a_match_from_before_states_were_stored_is_rebuilt_and_then_protected(duel):
    ada, _ = under_way(duel)
    seen = essence(ada.fresh_state())
    duel.disk.run(lambda db: db.execute(text("DELETE FROM entries WHERE number = 0")))
    duel.disk.run(lambda db: db.execute(text("UPDATE entries SET seen = NULL, kept = NULL")))
    duel.restart([Harder])
    assert (ada.fresh_state()["view"], bool(ada.room["parked"])) == (None, True)
    for game in (Duel, Migrated):
        duel.restart([game])
        assert essence(ada.fresh_state()) == seen


def test_a_countdown_and_a_bots_turn_resume(bench):
    counting, _ = bench.match(countdown=3)
    (ada,) = bench.match(people=1, bots=["easy"])
    ada.move(4)
    bench.restart()
    bench.run(3.1)
    assert counting.fresh_state()["status"] == "playing"
    assert ada.fresh_state()["ply"] == 2


def test_a_waiting_table_whose_settings_have_gone_is_parked(bench, caplog):
    ada = bench.player().create("heap", seats=3)

    class ForTwo(next(game for game in GAMES if game.name == "heap")):
        name = "heap"
        seat_counts = (2,)

    bench.restart([ForTwo])
    assert f"Table {ada.table} (heap) is parked. The game no longer has its" in caplog.text
    assert bench.player().watch(ada.table).ask("join") == "unavailable"
