"""The OpenAPI document, made from the same structs that read requests and write replies."""

import inspect
import re
from functools import cache
from typing import Any

import msgspec
from litestar import get

from turnhall.protocol.messages import ChatMessage, Error, Found, SeekEnded, TablePatch
from turnhall.protocol.socket_only import Ok, Pong
from turnhall.protocol.vocabulary import Reply
from turnhall.server.api import OPERATIONS, Operation
from turnhall.server.api.games import VERSION
from turnhall.server.http.routes import HttpRequest, base_of, site_of

_REF = "#/components/schemas/"
# No reply over HTTP holds these, but a generated client needs them for the socket.
_SOCKET_MESSAGES = Ok, Pong, Found, SeekEnded, TablePatch, ChatMessage
# A schema has its struct's name, unless Python already uses the public name for something else.
_NAMES = {
    "PastMatch": "Match",
    "Relayed": "Command",
    "ReviewCandidate": "Candidate",
    "ReviewJudgement": "Judgement",
    "ShownPosition": "Position",
    "TableMessage": "Table",
    "TimeControl": "Clock",
}


@get("/api/openapi.json")
async def openapi(request: HttpRequest) -> dict[str, Any]:
    info = {"title": site_of(request).config.brand.name, "version": VERSION}
    return document() | {"info": info, "servers": [{"url": base_of(request) or "/"}]}


@cache
def document() -> dict[str, Any]:
    operations = list(OPERATIONS.values())
    types = [Error, *(kind for op in operations for kind in (op.request, op.reply))]
    (error, *schemas), components = msgspec.json.schema_components(
        [*types, *_SOCKET_MESSAGES], ref_template=_REF + "{name}"
    )
    del schemas[-len(_SOCKET_MESSAGES) :]
    paths: dict[str, dict[str, Any]] = {}
    for operation, request, reply in zip(operations, schemas[::2], schemas[1::2], strict=True):
        fields = components.pop(request["$ref"].removeprefix(_REF))
        paths.setdefault(operation.path, {})[operation.method.lower()] = {
            "operationId": operation.name,
            "summary": inspect.getdoc(operation.request),
            **_inputs(operation, fields),
            "responses": {
                "200": {"description": "Done.", "content": _json(reply)},
                "default": {"description": "Refused.", "content": _json(error)},
            },
        }
    for shared in _kinds_of(Reply):
        if schema := components.get(shared.__name__):
            _require_all(schema)
    named = {_NAMES.get(name, name): schema for name, schema in components.items()}
    whole = {
        "openapi": "3.1.0",
        "paths": paths,
        "security": [{"token": []}, {}],
        "components": {
            "schemas": {name: named[name] | {"title": name} for name in sorted(named)},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }
    return _with_public_names(whole)


def _kinds_of(base: type) -> set[type]:
    return {base}.union(*map(_kinds_of, base.__subclasses__()))


def _require_all(schema: dict[str, Any]) -> None:
    """Say that every member is sent. The defaults of a `Reply` serve only the Python client."""
    schema["required"] = list(schema["properties"])
    for member in schema["properties"].values():
        member.pop("default", None)


def _with_public_names(document: dict[str, Any]) -> dict[str, Any]:
    text = msgspec.json.encode(document).decode()
    text = re.sub(f'(?<={_REF})[^"]+', lambda name: _NAMES.get(name[0], name[0]), text)
    return msgspec.json.decode(text, type=dict[str, Any])


def _inputs(operation: Operation, request: dict[str, Any]) -> dict[str, Any]:
    """Divide a request's fields between the path and the query or body."""
    fields = {name: f for name, f in request["properties"].items() if name not in ("type", "id")}
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": fields.pop(name)}
        for name in operation.path_fields
    ]
    if operation.method != "POST":
        query = [{"name": name, "in": "query", "schema": f} for name, f in fields.items()]
        return {"parameters": parameters + query}
    required = [name for name in request["required"] if name in fields]
    body = {"type": "object", "properties": fields, "required": required}
    return {
        "parameters": parameters,
        "requestBody": {"required": bool(required), "content": _json(body)},
    }


def _json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"application/json": {"schema": schema}}
