"""What a player can do at a table besides moving: each key, its words, and when it is offered."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

from turnhall.bots import LADDER, Level
from turnhall.client import AsyncTable
from turnhall.client.terminal.scene import Scene


class Choice(NamedTuple):
    key: str
    label: str
    do: Callable[[AsyncTable], Awaitable[object]]
    when: Callable[[Scene], object]
    # What is asked first, if it can end the match.
    question: str | None = None


def _may_add(scene: Scene, level: Level) -> object:
    return level == scene.bot_level and scene.mine and scene.free_seats and not scene.room.rated


def _may_offer(scene: Scene, what: str) -> bool:
    is_playing = scene.is_in_play and scene.state.status == "playing"
    return is_playing and scene.offers(what) and what not in scene.room.offered


def _may_draw(scene: Scene) -> bool:
    people = len(scene.room.players) > 1 and not any(rival.bot for rival in scene.rivals)
    return people and scene.is_drawable and _may_offer(scene, "draw") and not scene.room.draw_offers


def _may_take_back(scene: Scene) -> bool:
    is_new = not scene.room.takeback_offers
    is_asked_for = scene.state.can_take_back and not scene.state.can_undo
    return is_new and is_asked_for and _may_offer(scene, "takeback")


def _may_abort(scene: Scene) -> bool:
    return scene.state.can_abort and scene.offers("abort")


def _may_resign(scene: Scene) -> bool:
    return scene.may_act and not (_may_abort(scene) or scene.room.fewest_players)


def _may_get_up(scene: Scene) -> bool:
    is_open = scene.room.fewest_players and scene.state.in_match and not scene.is_parked
    return bool(is_open and scene.mine)


def _may_start(scene: Scene, *, with_all: bool) -> bool:
    return scene.may_start and with_all == all(p.present for p in scene.rivals if p.user)


def _may_end_unrated(scene: Scene) -> bool:
    return scene.is_in_play and scene.is_parked


def _may_get_ready(scene: Scene) -> bool:
    return bool(scene.mine) and scene.is_gathering and not (scene.is_ready or scene.is_parked)


def _may_unready(scene: Scene) -> bool:
    return scene.is_ready and not (scene.state.in_match or scene.room.parked)


def _may_rematch(scene: Scene) -> bool:
    return bool(scene.mine and scene.state.outcome) and scene.offers("rematch")


async def _decline(table: AsyncTable) -> None:
    await (table.draw if table.room.draw_offers else table.takeback)(accept=False)


def _has_offer(scene: Scene) -> bool:
    return scene.may_act and bool(scene.room.draw_offers or scene.room.takeback_offers)


def _is_asked(scene: Scene) -> bool:
    room = scene.room
    return _has_offer(scene) and scene.is_asked(room.draw_offers or room.takeback_offers)


def _is_asked_to_draw(scene: Scene) -> bool:
    return _is_asked(scene) and bool(scene.room.draw_offers)


CHOICES = (
    Choice("j", "Join", AsyncTable.sit, lambda s: s.free_seats and not s.mine),
    Choice("g", "Start", AsyncTable.start, partial(_may_start, with_all=True)),
    Choice(
        "g",
        "Start",
        partial(AsyncTable.start, unseat_away=True),
        partial(_may_start, with_all=False),
        "Start without those who are away?",
    ),
    Choice("u", "Undo", AsyncTable.undo, lambda s: s.state.can_undo and not s.is_parked),
    Choice("r", "Ready", AsyncTable.ready, _may_get_ready),
    Choice("r", "Rematch", AsyncTable.ready, lambda s: _may_rematch(s) and not s.is_ready),
    Choice("u", "Not ready", AsyncTable.unready, _may_unready),
    *(
        Choice("b", "Add a bot", partial(AsyncTable.add_bot, level=it), partial(_may_add, level=it))
        for it in LADDER
    ),
    Choice("y", "Accept", AsyncTable.draw, _is_asked_to_draw, "Agree to a draw?"),
    Choice("y", "Accept", AsyncTable.takeback, lambda s: _is_asked(s) and not s.room.draw_offers),
    Choice("n", "Decline", _decline, _is_asked),
    Choice("n", "Withdraw", _decline, lambda s: _has_offer(s) and not _is_asked(s)),
    Choice("w", "Claim", AsyncTable.claim, lambda s: s.vanished, "Make them forfeit?"),
    Choice("d", "Draw", AsyncTable.draw, _may_draw, "Offer a draw?"),
    Choice("t", "Take back", AsyncTable.takeback, _may_take_back),
    Choice("x", "Get up", AsyncTable.stand, _may_get_up, "Give up your chair?"),
    Choice("x", "Abort", AsyncTable.abort, _may_abort, "Abort this match?"),
    Choice("x", "End unrated", AsyncTable.abort, _may_end_unrated, "End this match unrated?"),
    Choice("x", "Resign", AsyncTable.resign, _may_resign, "Resign this match?"),
    Choice("m", "Mute", AsyncTable.mute, lambda s: s.room.chat),
    Choice("m", "Unmute", partial(AsyncTable.mute, muted=False), lambda s: "*" in s.room.muted),
)
