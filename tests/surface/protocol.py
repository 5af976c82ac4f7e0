"""The routes, messages, errors and metrics."""

import json
import re

import msgspec

from turnhall.protocol import messages
from turnhall.protocol.socket_only import Ok, Pong
from turnhall.server import pages
from turnhall.server.api import OPERATIONS
from turnhall.server.http.monitoring import metrics
from turnhall.server.http.openapi import document, openapi
from turnhall.server.http.routes import STATUS
from turnhall.server.metrics import Metrics
from turnhall.server.sockets.connection import REQUESTS
from turnhall.server.wire import Close

_BOUNDS = re.compile(r"(exclusive)?(min|max).*|pattern|multipleOf", re.IGNORECASE)


def facts():
    yield from _of_routes()
    yield from _of_socket()
    yield from (f"error {code} | has status {status}" for code, status in STATUS.items())
    yield from (f"socket | closes with {code.value}" for code in Close)
    for page in (*pages.ROUTES, openapi, metrics):
        yield from (f"GET {re.sub(r'{[^}]*}', '{}', path)} | is served" for path in page.paths)
    for name in Metrics(None, bool, int).registry._names_to_collectors:
        if name.startswith("turnhall_") and not name.endswith("_created"):
            yield f"GET /metrics | has {name}"


def _of_routes():
    components = document()["components"]["schemas"]
    for path, methods in document()["paths"].items():
        for method, route in methods.items():
            owner = f"{method.upper()} {path}"
            yield f"{owner} | is the request {route['operationId']}"
            for given in route["parameters"]:
                yield from taken(owner, f"?{given['name']}", given["schema"], components)
            if "requestBody" in route:
                yield from taken(owner, "", _json_in(route["requestBody"]), components)
            yield from given_out(owner, "", _json_in(route["responses"]["200"]), components)


def _json_in(part):
    return part["content"]["application/json"]["schema"]


def _of_socket():
    for kind in REQUESTS:
        owner = f"socket {kind.__struct_config__.tag}"
        if kind in OPERATIONS:
            yield f"{owner} | takes an id, and what its route does"
        else:
            yield from taken(owner, "", *schema_of(kind))
    ours = {thing for thing in vars(messages).values() if isinstance(thing, type)}
    for kind in ours - {messages.Message} | {Ok, Pong}:
        if issubclass(kind, msgspec.Struct) and (tag := kind.__struct_config__.tag):
            yield from given_out(f"message {tag}", "", *schema_of(kind))


def schema_of(kind):
    (schema,), components = msgspec.json.schema_components([kind])
    return schema, components


def taken(owner, path, schema, components):
    """What a client may send. Each object is an owner, so a new one may demand its own fields."""
    here = f"{owner} {path}".strip()
    if "default" in schema:
        yield f"{here} | defaults to {json.dumps(schema['default'])}"
    for choice in _choices(schema, components):
        fields = choice.get("properties", {})
        if tags := [f["enum"][0] for f in fields.values() if len(f.get("enum", ())) == 1]:
            yield from taken(owner, f"{path}<{tags[0]}>", _untagged(choice), components)
            continue
        yield from (f"{here} | takes {kind}" for kind in _kinds(choice))
        yield from (f"{here} | needs {k} {v}" for k, v in choice.items() if _BOUNDS.fullmatch(k))
        yield from (f"{here} | needs {name}" for name in choice.get("required", ()))
        for step, inner in _inside(choice):
            yield from taken(owner, path + step, inner, components)


def _untagged(schema):
    fields = {n: f for n, f in schema["properties"].items() if len(f.get("enum", ())) != 1}
    return schema | {"properties": fields}


def given_out(owner, path, schema, components):
    """What a client may rely on. An object is described once, under its name in OpenAPI."""
    here, choices = f"{owner} {path}".strip(), _choices(schema, components)
    kinds = {choice.get("title") or choice.get("type", "a word") for choice in choices if choice}
    yield f"{here} | gives {' or '.join(sorted(kinds)) or 'anything'}"
    for choice in choices:
        yield from (f"{here} | may give {json.dumps(value)}" for value in choice.get("enum", ()))
        at = (f"schema {choice['title']}", "") if "title" in choice else (owner, path)
        yield from (f"{' '.join(at).strip()} | always has {n}" for n in choice.get("required", ()))
        for step, inner in _inside(choice):
            yield from given_out(at[0], at[1] + step, inner, components)


def _choices(schema, components):
    if "$ref" in schema:
        return [components[schema["$ref"].rpartition("/")[2]]]
    if "anyOf" in schema:
        return [choice for each in schema["anyOf"] for choice in _choices(each, components)]
    return [schema]


def _kinds(schema):
    return map(json.dumps, schema["enum"]) if "enum" in schema else [schema.get("type", "anything")]


def _inside(schema):
    yield from ((f".{name}", field) for name, field in schema.get("properties", {}).items())
    yield from ((f"[{n}]", item) for n, item in enumerate(schema.get("prefixItems", ())))
    for key in "items", "additionalProperties":
        if isinstance(schema.get(key), dict):
            yield "[]", schema[key]
