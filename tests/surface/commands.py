"""The commands, with their flags, variables and JSON."""

import ast
import inspect

from tests.surface.protocol import given_out, schema_of
from tests.surface.python import choices
from turnhall.analysis.report import as_json
from turnhall.bots.arena.report import Report
from turnhall.cli import app
from turnhall.cli.loadtest import _run
from turnhall.gateways import DEFAULT_PORTS


def facts():
    yield from of_command("turnhall", app)
    yield from (f"gateway {name} | listens on {port}" for name, port in DEFAULT_PORTS.items())
    for command, printer in ("analyse", as_json), ("loadtest", _run):
        yield from (f"turnhall {command} --json | has {key}" for key in _keys_written(printer))
    for fact in given_out("schema", "Report", *schema_of(Report)):
        yield fact.replace("schema", "turnhall arena --json", 1)


def _keys_written(function):
    nodes = ast.walk(ast.parse(inspect.getsource(function)))
    return [key.value for node in nodes if isinstance(node, ast.Dict) for key in node.keys]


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
