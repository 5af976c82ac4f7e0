"""`turnhall loadtest`"""

import asyncio
import gc
import json
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter, validators

from turnhall.cli.common import fail, plain

if TYPE_CHECKING:
    from turnhall.load import Crowd, Plan

_ABOVE_ZERO = Parameter(validator=validators.Number(gt=0))
_SHARES = {"p50": 0.5, "p90": 0.9, "p99": 0.99, "max": 1.0}
_WARM_UP_SECONDS = 1


def loadtest(
    url: str,
    /,
    *,
    game: str = "connect4",
    matches: Annotated[int, _ABOVE_ZERO] = 200,
    seconds: Annotated[float, _ABOVE_ZERO] = 20,
    rate: Annotated[float | None, _ABOVE_ZERO] = None,
    seats: int | None = None,
    spectators: Annotated[int, Parameter(validator=validators.Number(gte=0))] = 0,
    as_json: Annotated[bool, Parameter(name="--json", negative=())] = False,
) -> None:
    """Play many random matches on a server of yours, a socket for each player, and time the moves.

    Start the server with --no-rate-limits and a scratch database: the guests and matches stay.

    Parameters
    ----------
    url
        The site's address.
    matches
        How many run at once. Each is followed by a rematch.
    rate
        Moves a second, over all the matches. Without it, as many as the server can take.
    spectators
        How many watch the first match.
    """
    from turnhall.client.address import read_address, socket_address
    from turnhall.load import Crowd, LoadError, Plan
    from turnhall.server.process import allow_many_sockets, new_loop

    plan = Plan(game, matches, rate, {"seats": seats})
    allow_many_sockets()
    try:
        crowd = Crowd([socket_address(read_address(url))])
        with asyncio.Runner(loop_factory=new_loop) as runner:
            figures = runner.run(_run(crowd, plan, spectators, seconds))
    except (LoadError, ValueError) as error:
        fail(error)
    except TimeoutError:
        fail("The server stopped answering.")
    print(json.dumps(figures) if as_json else _in_words(figures))
    if not figures["moves"]:
        fail("No move was played.")


async def _run(crowd: "Crowd", plan: "Plan", spectators: int, seconds: float) -> dict[str, Any]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    try:
        with Progress(console=console, transient=True, disable=not console.is_terminal) as bars:
            bar = bars.add_task("Sitting down", total=plan.matches + spectators)
            await crowd.seat(plan, lambda: bars.advance(bar))
            await crowd.add_spectators(crowd.tables[0].id, spectators, lambda: bars.advance(bar))
            # A pause in this process would be blamed on the server.
            gc.freeze()
            crowd.play()
            await asyncio.sleep(_WARM_UP_SECONDS)
            crowd.play()
            tally = crowd.tally
            while (spent := tally.seconds) < seconds:
                speed = f"{tally.moves / max(spent, 0.1):,.0f} moves a second"
                bars.update(bar, description=speed, total=seconds, completed=spent)
                await asyncio.sleep(min(0.25, seconds - spent))
        delays = tally.percentiles(*_SHARES.values())
        figures = {
            "sockets": len(crowd.players),
            "moves": tally.moves,
            "moves_per_second": round(tally.moves / spent, 1),
            "matches_finished": tally.finished,
            "delay_ms": {
                name: ms and round(ms, 2) for name, ms in zip(_SHARES, delays, strict=True)
            },
            "errors": dict(tally.errors),
            "reconnections": tally.reconnections,
        }
        await crowd.tidy_up()
        return figures
    finally:
        crowd.leave()


def _in_words(figures: dict[str, Any]) -> str:
    delays = ", ".join(f"{name} {ms} ms" for name, ms in figures["delay_ms"].items() if ms)
    errors = ", ".join(f"{count:,} {code}" for code, count in figures["errors"].items())
    lines = {
        "sockets": f"{figures['sockets']:,}",
        "moves": f"{figures['moves']:,} ({figures['moves_per_second']:,.0f} a second)",
        "matches finished": f"{figures['matches_finished']:,}",
        "move to opponent": delays or "not measured",
        "refused": errors or "none",
        "reconnections": f"{figures['reconnections']:,}",
    }
    return plain("\n".join(f"{name:18}{value}" for name, value in lines.items()))
