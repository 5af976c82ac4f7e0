"""The commands, with their flags and variables."""

import inspect

from tests.surface.python import choices
from turnhall.cli import app
from turnhall.gateways import DEFAULT_PORTS


def facts():
    yield from of_command("turnhall", app)
    yield from (f"gateway {name} | listens on {port}" for name, port in DEFAULT_PORTS.items())


def of_command(owner, command):
    yield f"{owner} | is a command"
    for name in command:
        if not name.startswith("-"):
            yield from of_command(f"{owner} {name}", command[name])
    if command.default_command:
        for argument in command.assemble_argument_collection():
            yield from _of_argument(owner, argument)


def _of_argument(owner, argument):
    name, default = argument.name, argument.field_info.default
    yield from (f"{owner} | takes {flag}" for flag in argument.names if flag.startswith("-"))
    yield from (f"{owner} | takes {name} as {kind}" for kind in choices(argument.hint))
    yield from (f"{owner} | reads {name} from {v}" for v in argument.parameter.env_var or ())
    if argument.index is not None:
        yield f"{owner} | takes {name} in place {argument.index}"
    if argument.required:
        yield f"{owner} | needs {name}"
    elif default is not inspect.Parameter.empty:
        yield f"{owner} | defaults {name} to {default}"
