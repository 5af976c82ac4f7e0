"""`turnhall dev`"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from turnhall.cli.common import fail, plain


def dev(
    game: str,
    /,
    *,
    port: Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65535))] = 8001,
    browser: bool = True,
) -> None:
    """Open a workbench: every seat side by side, reloaded whenever you save.

    Parameters
    ----------
    game
        The game's Python file, or an installed game's name.
    port
        The port to listen on, for this machine alone. 0 picks a free one.
    browser
        Open the page.
    """
    import signal
    import socket
    import webbrowser

    from turnhall.kit.workbench.app import serve
    from turnhall.kit.workbench.runner import Runner
    from turnhall.server.process import stop_on_hangup

    runner = Runner(_find(game.strip()))
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        fail(f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}. Try --port 0.")
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    stop_on_hangup()
    with listener, suppress(KeyboardInterrupt):
        print(plain(f"The workbench for {game} is at {url}. Ctrl-C stops it."), flush=True)
        if browser and _has_screen():
            webbrowser.open(url)
        serve(runner, listener)


def _find(game: str) -> str:
    """Resolve a game's path or name without loading it, since the workbench shows its errors."""
    from turnhall.rules.loading import installed_games

    path = Path(game).expanduser()
    if os.path.isfile(path):  # noqa: PTH113  (Path's raises for a name that is too long.)
        return str(path.resolve())
    if game.casefold() not in map(str.casefold, installed_games()):
        fail(
            f"There is no file or installed game called {game!r}. Give the path of the game's "
            ".py file. `turnhall new NAME` writes one to start from."
        )
    return game


def _has_screen() -> bool:
    """Whether a graphical browser can open. If not, `webbrowser` would start a text one here."""
    has_display = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    return sys.stdout.isatty() and (sys.platform in ("win32", "darwin") or has_display)
