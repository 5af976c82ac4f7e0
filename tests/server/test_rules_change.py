"""A killed server comes back with one game patched, one renamed with no migration, and one gone."""

from types import SimpleNamespace

import pytest

from tests.support.client import Client, start_match
from tests.support.programs import until
from tests.support.server import Server

GAME = """
from msgspec import Struct
from turnhall import OpenGame

class Options(Struct, frozen=True):
    target: int = 5

class {name}(OpenGame[int]):
    options: Options = Options()
    total: int = 0

    def moves(self, seat):
        return [1, 2, 3]

    def play(self, seat, move, ref):
        self.total += move
        self.to_move = 1 - seat
        ref.announce({{"added": move}})
        if self.total >= self.options.target:
            self.declare_winner(seat)
"""
MIGRATION = """
    revision = 2

from turnhall import migration

@migration(Renamed, revision=1)
def rename(state):
    state["tally"] = state.pop("total")
    return state
"""
GAMES = "patched", "renamed", "gone"
PARKED = {"renamed": "rules have changed", "gone": "no longer served"}


def source(game):
    return GAME.format(name=game.title())


def replays(player, match):
    path = f"/api/matches/{match}/replay"
    return [player.get(path), player.get(path, seat=0), player.get(path, seat=1)]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    for game in GAMES:
        (folder / f"{game}.py").write_text(source(game))
    with Server(folder, *(folder / f"{game}.py" for game in GAMES)) as server:
        ada, ben = (Client.registered(server, name) for name in ("Ada", "Ben"))

        def played(game, *moves):
            table = start_match([ada, ben], game, rated=True)
            for player, move in zip((ada, ben), moves, strict=True):
                state = player.move(table, move)
            return state

        over = {game: played(game, 3, 2) for game in GAMES}
        site = SimpleNamespace(
            server=server,
            folder=folder,
            ada=ada,
            ben=ben,
            over=over,
            records={game: ada.get(f"/api/matches/{over[game]['match']}") for game in GAMES},
            replays={game: replays(ada, over[game]["match"]) for game in GAMES},
            running={game: played(game, 3, 1)["table"] for game in GAMES},
            to_end={game: played(game, 1, 1)["table"] for game in PARKED},
        )
        server.kill()
        patched = source("patched").replace("[1, 2, 3]", "[1, 2]")
        patched = patched.replace("total: int = 0", "total: int = 0\n    bonus: int = 7")
        (folder / "patched.py").write_text(patched)
        (folder / "renamed.py").write_text(source("renamed").replace("total", "tally"))
        server.args.remove(str(folder / "gone.py"))
        server.start()
        # Nobody asks for a table until the server has looked at them all by itself.
        parked = [*site.to_end.values(), *(site.running[game] for game in PARKED)]
        until(lambda: all(table in server.log for table in parked))
        yield site
        assert " ERROR " not in server.log


def test_a_match_goes_on_from_its_state_though_the_new_rules_forbid_its_moves(site):
    state = site.ada.state(site.running["patched"])
    assert (state["view"]["total"], state["view"]["bonus"], state["moves"]) == (4, 7, [1, 2])
    assert site.ada.move(site.running["patched"], 2)["outcome"]["places"] == [1, 2]
    assert site.running["patched"] not in site.server.log


def test_the_log_names_the_field_and_the_cure_and_a_metric_counts(site):
    renamed, gone = (
        next(line for line in site.server.log.splitlines() if site.running[game] in line)
        for game in PARKED
    )
    assert "has `total`, which Renamed no longer has" in renamed
    assert "@migration(Renamed, revision=1)" in renamed
    assert "'gone' is not being served" in gone
    until(lambda: "turnhall_parked 4" in site.ada.request("GET", "/metrics").text)


@pytest.mark.parametrize("game", PARKED)
def test_a_parked_table_is_listed_shown_as_it_was_and_says_why(site, game):
    table = site.running[game]
    [listed] = [each for each in site.ada.get("/api/me")["tables"] if each["id"] == table]
    assert PARKED[game] in listed["parked"]
    state = site.ada.state(table)
    assert (state["view"]["total"], state["active"], state["moves"]) == (4, [], [])
    move = {"turn": state["turn"], "move": 1}
    assert site.ada.request("POST", f"/api/tables/{table}/moves", json=move).is_error
    assert site.ada.request("GET", f"/t/{table}").is_success


@pytest.mark.parametrize("game", PARKED)
def test_a_player_ends_a_parked_match_and_no_rating_moves(site, game):
    table, before = site.to_end[game], site.ada.get("/api/users/Ben")["ratings"]
    stranger = Client.guest(site.server)
    assert stranger.request("POST", f"/api/tables/{table}/abort").is_error
    site.ben.do(table, "abort")
    state = site.ada.state(table)
    assert (state["status"], state["outcome"]["places"]) == ("over", [])
    assert site.ada.get("/api/users/Ben")["ratings"] == before
    frames = site.ada.get(f"/api/matches/{state['match']}/replay")["items"]
    assert [frame["view"]["total"] for frame in frames] == [0, 1, 2, 2]


@pytest.mark.parametrize("game", GAMES)
def test_the_replay_record_history_and_profile_are_as_they_were(site, game):
    ada, match = site.ada, site.over[game]["match"]
    assert replays(ada, match) == site.replays[game]
    assert site.replays[game][0]["items"][1]["events"] == [{"ply": 1, "event": {"added": 3}}]
    assert ada.get(f"/api/matches/{match}") == site.records[game]
    assert match in [each["id"] for each in ada.get("/api/users/Ada/matches", game=game)["items"]]
    assert ada.get("/api/users/Ada")["ratings"][game]["matches"] >= 1
    assert match in [each["id"] for each in ada.get("/api/me/export")["matches"]]
    for path in "/u/Ada", f"/u/Ada?game={game}":
        reply = ada.request("GET", path)
        assert (reply.status_code, match in reply.text) == (200, True), path
    assert ada.state(site.over[game]["table"])["view"] == site.over[game]["view"]


def test_a_migration_and_the_game_s_return_bring_the_parked_matches_back(site):
    mended = source("renamed").replace("total", "tally") + MIGRATION
    (site.folder / "renamed.py").write_text(mended)
    site.server.kill()
    site.server.args.append(str(site.folder / "gone.py"))
    site.server.start()
    for game, field in ("renamed", "tally"), ("gone", "total"):
        assert site.ada.move(site.running[game], 1)["view"][field] == 5
        assert site.ada.get(f"/api/tables/{site.running[game]}")["parked"] is None
        assert replays(site.ada, site.over[game]["match"]) == site.replays[game]
    until(lambda: "turnhall_parked 0" in site.ada.request("GET", "/metrics").text)
