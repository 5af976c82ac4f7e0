"""The probe of `imagine`: the state that it makes up must look the same to the seat."""

from typing import Any

from turnhall.kit.checking.faults.findings import Finding, quote
from turnhall.kit.checking.matches.scenes import Scene
from turnhall.kit.checking.matches.stepping import clone, through_json
from turnhall.kit.checking.source_lines import FAULTS, source
from turnhall.kit.checking.values import differences, path_text
from turnhall.rules.game import OpenGame
from turnhall.rules.referee import Referee
from turnhall.rules.vetting import overrides
from turnhall.rules.watchdog import watched


def imagined_states_fit(scene: Scene) -> None:
    game, active = scene.rules.game, scene.position.active
    if not (active and overrides(game, "imagine", OpenGame)):
        return
    random, code = scene.random(), source(game)
    seat = random.choice(active)
    line = None
    try:
        misfit = watched(_misfit, scene, seat, Referee(random.randbytes(16), 0))
    except FAULTS as error:
        misfit, line = f"fails. {type(error).__name__}: {error}", code.raised(error)
    if misfit:
        raise Finding(
            "imagine",
            None,
            f"For seat {seat}, imagine {misfit}",
            "Copy all that the view shows into the state, `seats` included, and make up only the "
            "rest. Bots plan from this state.",
            lambda: line or code.definition("imagine"),
        )


def _misfit(scene: Scene, seat: int, ref: Referee) -> str | None:
    """Say how an imagined state differs from what the seat sees, or return None."""
    rules, position = scene.rules, scene.position
    made: Any = rules.game.imagine(scene.state().view(seat), seat, ref)
    if not isinstance(made, rules.game):
        return f"returns {made!r:.80}, which is not a {rules.game.__name__}."
    if hasattr(made, "options"):
        made.options = scene.setup.options
    state = clone(rules, made)
    if state.seats != position.seats:
        return f"gives a state with {state.seats} seats, and not {position.seats}."
    if state.outcome or seat not in state.active():
        return "gives a state in which that seat may not move."
    for path, real, imagined in differences(
        through_json(position.view(seat)), through_json(state.view(seat))
    ):
        where = f"view{path_text(path)}"
        return f"gives a state whose {where} is {quote(imagined)}, and not {quote(real)}."
    real, imagined = through_json(position.moves[seat]), through_json(list(state.moves(seat)))
    if rules.game.lists_all_moves and sorted(real, key=repr) != sorted(imagined, key=repr):
        return f"gives a state whose moves are {quote(imagined)}, and not {quote(real)}."
    return None
