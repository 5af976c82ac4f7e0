"""The requests for the server's health and its list of games."""

from functools import cache
from importlib.metadata import version
from typing import Literal

import msgspec
from msgspec import Struct

from turnhall.bots.levels import distinct_levels
from turnhall.hall.catalogue import Offered
from turnhall.protocol.commands import Request
from turnhall.protocol.options import options_schema
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.replies import GameInfo
from turnhall.protocol.settings import TimeControl
from turnhall.server.api.operation import Call, operation
from turnhall.server.boards import find_file

PROTOCOL = 1
VERSION = version("turnhall")


class GetHealth(Request, tag="health"):
    """Whether the server is up. `status` is `unavailable` while it cannot store moves."""


class GetReady(Request, tag="readiness"):
    """As `health`, but `unavailable` unless the server can take players. For a load balancer."""


class ListGames(Request, tag="games"):
    """The games on offer."""


class Health(Struct):
    protocol: int
    version: str
    status: Literal["ok", "unavailable"]
    tables: int
    connections: int


@operation("GET", "/api/health")
async def health(call: Call, request: GetHealth) -> Health:
    status: Literal["ok", "unavailable"] = "ok" if call.site.is_working else "unavailable"
    return Health(PROTOCOL, VERSION, status, len(call.hall.tables), len(call.site.connections.open))


@operation("GET", "/api/ready")
async def readiness(call: Call, request: GetReady) -> Health:
    if not call.site.is_ready:
        raise Refusal("unavailable", "This server cannot take players just now.")
    return await health(call, GetHealth())


@operation("GET", "/api/games")
async def games(call: Call, request: ListGames) -> list[GameInfo]:
    return [describe(game) for game in call.hall.games]


@cache
def describe(game: Offered) -> GameInfo:
    rules = game.rules
    return GameInfo(
        name=game.name,
        title=game.title,
        summary=game.summary,
        how_to_play=game.how_to_play,
        seat_counts=list(rules.game.seat_counts),
        fewest_players=rules.fewest_players,
        revision=rules.game.revision,
        edition=game.edition,
        tick_seconds=game.tick_seconds,
        open=rules.is_open,
        refereed=rules.game.refereed,
        drawable=game.is_drawable,
        has_board=find_file(game, "board.js") is not None,
        has_icon=find_file(game, "icon.svg") is not None,
        options=options_schema(rules),
        moves=msgspec.json.schema(rules.move_type),
        clocks=sorted(filter(None, game.clocks), key=_by_kind_and_length),
        usual_clock=game.clocks[0],
        bot_levels=list(distinct_levels(rules)),
    )


def _by_kind_and_length(clock: TimeControl) -> tuple[bool, bool, float]:
    return bool(clock.days), bool(clock.per_turn), clock.expected_seconds
