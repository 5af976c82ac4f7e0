"""`check` finds each broken game's one fault, and nothing in a sound game."""

import re
from itertools import accumulate, count, permutations
from random import Random

import pytest

from tests.kit.checking import (
    broken_games,
    broken_secret_games,
    broken_timed_games,
    sound_games,
    sound_secret_games,
    sound_timed_games,
)
from tests.support.timed_games import Builder, Cafe, Fuse, Plot
from turnhall import Game, IllegalMove, Match, RulesError
from turnhall.kit import check
from turnhall.kit.checking.faults.reproduction import reproduction
from turnhall.kit.checking.matches.players import Players
from turnhall.kit.checking.matches.scenes import Scene, Setup, is_between_timers
from turnhall.kit.checking.run import run_check
from turnhall.rules.loading import installed_games
from turnhall.rules.rulebook import rulebook


def games_in(module):
    classes = (value for value in vars(module).values() if isinstance(value, type))
    return [cls for cls in classes if issubclass(cls, Game) and cls.__module__ == module.__name__]


def only_fault(game):
    """From as few matches as will show it."""
    for matches in (1, 4, 12):
        if faults := run_check(game, matches=matches).faults:
            [fault] = faults
            return fault
    pytest.fail("no fault was found")


@pytest.mark.parametrize(
    "game", games_in(broken_games) + games_in(broken_timed_games) + games_in(broken_secret_games)
)
def test_a_fault_is_found_at_its_line_and_can_be_reproduced(game, request, monkeypatch):
    if game not in (broken_games.UsesSetOrder, broken_timed_games.ChannelsInSetOrder):
        request.getfixturevalue("_in_one_process")
    monkeypatch.setattr("turnhall.kit.checking.faults.shrinking._NEAREST_SCENES", 10)
    monkeypatch.setattr("turnhall.kit.checking.faults.shrinking._OTHER_SEEDS", 1)
    monkeypatch.setattr("turnhall.rules.self_play._MOST_AT_ONE_INSTANT", 100)
    fault = only_fault(game)
    assert fault.line.text.endswith(f"# {fault.kind}"), fault
    assert fault.cure
    with pytest.raises((AssertionError, IllegalMove, RulesError)) as again:
        exec(fault.reproduction, {})
    if fault.reproduction.endswith("check(match)"):
        assert [other.kind for other in again.value.report.faults] == [fault.kind]


@pytest.mark.parametrize(
    ("game", "moves"),
    [
        (broken_games.OffTheEnd, 1),
        (broken_games.PlayRefuses, 5),
        (broken_games.CheckRefuses, 4),
        (broken_games.ViewSortsTheState, 2),
    ],
)
@pytest.mark.usefixtures("_in_one_process")
def test_the_reproduction_is_as_short_as_can_be(game, moves):
    scope = {}
    with pytest.raises((AssertionError, IllegalMove, RulesError)) as error:
        exec(only_fault(game).reproduction, scope)
    assert len(scope["match"].log) + (not error.errisinstance(AssertionError)) <= moves


@pytest.mark.parametrize("game", games_in(sound_games))
def test_a_sound_game_raises_no_alarm(game):
    assert not any("second process" in note for note in check(game, matches=3).notes)


@pytest.mark.parametrize("game", games_in(sound_secret_games))
@pytest.mark.usefixtures("_in_one_process")
def test_a_clue_a_typed_answer_or_a_known_bag_raises_no_alarm(game):
    assert check(game, matches=3).ended


@pytest.mark.parametrize("game", [*games_in(sound_timed_games), Builder, Cafe, Fuse, Plot])
def test_a_sound_game_with_timers_undos_or_chairs_raises_no_alarm(game, request):
    if game not in (sound_timed_games.Blitz, sound_timed_games.Saloon):
        request.getfixturevalue("_in_one_process")
    assert not any("second process" in note for note in check(game, matches=5).notes)


@pytest.mark.parametrize("game", [sound_timed_games.Blitz, sound_timed_games.Saloon, Builder, Fuse])
@pytest.mark.parametrize("style", ["habit", "quitter"])
def test_a_reproduction_plays_the_very_same_match(game, style):
    rules = rulebook(game)
    for seed in range(10):
        scene = Setup(rules, rules.default_options, game.seat_counts[0], seed).start()
        players, scope = Players(Random(seed), style), {}
        while (scene.length < 60 or is_between_timers(scene.position)) and (
            step := players.choose(scene.position)
        ):
            scene = scene.after(*step)
        exec(reproduction(scene.setup, scene, [], fails_alone=True), scope)
        assert scope["match"].log == [step.entry for step in scene.steps]
        assert scope["match"]._position.snapshot == scene.position.snapshot


@pytest.mark.usefixtures("_in_one_process")
def test_a_replayed_log_is_reproduced_though_its_waits_are_lost():
    played = Match(broken_timed_games.TimerFails, seed=1)
    for seconds in 9, 9, 9:
        played.wait(seconds)
        played.play(played.active[0], 2)
    match = Match(played.game, seed=1)
    match.replay(played.log)
    start = Setup(rulebook(match.game), match.options, 2, 1).start()
    *_, scene = accumulate(match.log, Scene.after, initial=start)
    # In the replay no time has passed, so the bell is not the timer that is due first.
    bell = scene.position.arranged.timers[-1].entry
    exec(reproduction(scene.setup, scene.after(bell), [], fails_alone=True), scope := {})
    assert scope["match"].log == [*match.log, bell]


@pytest.mark.parametrize("name", installed_games())
def test_a_shipped_game_raises_no_alarm(name):
    assert check(name, seconds=0.3).matches


@pytest.mark.usefixtures("_in_one_process")
def test_every_seat_count_and_option_is_played_and_tallied():
    report = check(sound_games.Nim, matches=30)
    assert sorted(report.tallies) == [2, 3, 4]
    lengths = [length for tally in report.tallies.values() for length in tally.lengths]
    assert (min(lengths), max(lengths) > 13) == (1, True)  # Only the ends of `stones` give these.
    for seats, tally in report.tallies.items():
        assert (len(tally.wins), sum(tally.wins)) == (seats, len(tally.lengths))


@pytest.mark.usefixtures("_in_one_process")
def test_matches_with_no_probes_add_to_the_figures_and_still_meet_failures(monkeypatch):
    looks = count()
    monkeypatch.setattr("turnhall.kit.checking.run.perf_counter", lambda: next(looks))
    monkeypatch.setattr("turnhall.kit.checking.checker.perf_counter", lambda: 0)
    monkeypatch.setattr("turnhall.kit.checking.run._PROBING_SHARE", 0)
    probed = []
    monkeypatch.setattr(
        "turnhall.kit.checking.probing.ALL", [lambda s: probed.append(s.setup.seed)]
    )
    report = check(sound_games.Noughts, seconds=200)
    assert (len(set(probed)), len(report.tallies[2].lengths)) == (1, report.matches)
    assert report.matches > 50
    assert [f.kind for f in run_check(broken_games.FailsOnADraw, seconds=200).faults] == [
        "exception"
    ]


def test_a_leak_is_blamed_on_the_one_secret_that_shows(monkeypatch):
    class HighSix(sound_games.Bluff):
        def view(self, seat):
            return super().view(seat) | {"hint": self.dice[0][0] > 3}

    monkeypatch.setattr("turnhall.kit.checking.secrets.twins.Twins.change_one", lambda *_: {})
    assert re.search(r"Change dice\[0\]\[0\] from \d to \d, and view", only_fault(HighSix).what)


def test_two_faults_are_both_reported():
    class Both(broken_games.HalvesAnInt):
        view = broken_games.ViewSortsTheState.view

    assert {fault.kind for fault in run_check(Both, matches=12).faults} == {"encoding", "mutation"}


@pytest.mark.usefixtures("_in_one_process")
def test_a_match_played_by_hand_is_examined():
    match = Match(broken_games.ViewSortsTheState)
    match.play(0, 2)
    assert not check(match).faults
    match.play(1, 1)
    with pytest.raises(AssertionError, match=r"view changes the state: taken\[0\] from 2 to 1"):
        check(match)


def test_what_was_not_tested_is_said():
    class Unmarked(sound_games.Nim):
        def view(self, seat):
            return self.left

    assert check(Unmarked, matches=1).notes == [
        "The game was not replayed in a second process: "
        "its class is not at the top level of a file.",
        "No field is marked Secret, Private or TeamPrivate, so leaks were not looked for.",
    ]


@pytest.mark.parametrize("game", [sound_games.Towers, sound_games.Relay, sound_timed_games.Saloon])
@pytest.mark.usefixtures("_in_one_process")
def test_a_check_in_which_no_match_ended_passes_but_says_what_it_left_out(game):
    report = check(game, matches=5)  # In the fifth, a player gives up.
    assert report.ended == 0
    assert "No faults" not in str(report)
    assert "Not covered: later play, the ending" in str(report)


@pytest.mark.usefixtures("_in_one_process")
def test_a_match_played_by_hand_is_checked_in_part_until_it_has_ended():
    match = Match(sound_games.Nim, options={"stones": 2})
    match.play(0, 1)
    assert "Checked in part" in str(check(match))
    match.play(1, 1)
    assert str(check(match)).endswith("No faults found.")


def test_an_event_with_the_same_digits_in_another_order_does_not_repeat():
    numbers = permutations("123456789")

    class Anagrams(sound_games.Nim):
        def play(self, seat, move, ref):
            ref.announce({"at": int("".join(next(numbers)))})
            super().play(seat, move, ref)

    assert only_fault(Anagrams).kind == "replay"
