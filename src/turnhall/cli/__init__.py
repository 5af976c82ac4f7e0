"""The `turnhall` command. Each subcommand imports what it needs only when it is run."""

import os
import sys
from importlib.metadata import version

from cyclopts import App

from turnhall.cli.analyse import analyse
from turnhall.cli.arena import arena
from turnhall.cli.backup import backup
from turnhall.cli.check import check
from turnhall.cli.copy import copy
from turnhall.cli.dev import dev
from turnhall.cli.loadtest import loadtest
from turnhall.cli.map import map_command
from turnhall.cli.new import new
from turnhall.cli.play import play
from turnhall.cli.preflight import preflight
from turnhall.cli.rollback import rollback
from turnhall.cli.serve import serve
from turnhall.cli.translate import translate
from turnhall.cli.users import users
from turnhall.cli.verify import verify

app = App(name="turnhall", help="Host games online.", version=lambda: version("turnhall"))
app.command(users)
app.command(rollback)
app.command(translate)
app.command(map_command, name="map")
_COMMANDS = analyse, arena, backup, check, copy, dev, loadtest, new, play, preflight, serve, verify
for command in _COMMANDS:
    app.command(command)


def main() -> None:
    try:
        try:
            app()
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        # As after `| head`. Python would otherwise try the flush again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
