"""What the protocol's pages list is what the server has, and no more."""

import json
import re
from typing import get_args

import msgspec
import pytest

from tests.support.pages import blocks, first_column, names, page, rows
from turnhall.protocol import socket_only
from turnhall.protocol.commands import Command, Create, Move, Request
from turnhall.protocol.messages import ChatMessage, State, TableMessage, TablePatch
from turnhall.protocol.notice_kinds import KINDS
from turnhall.protocol.notices import Notice
from turnhall.protocol.refusal import Code
from turnhall.protocol.replies import GameInfo
from turnhall.protocol.vocabulary import Offer, Status
from turnhall.server.api import OPERATIONS
from turnhall.server.http.openapi import document
from turnhall.server.http.routes import STATUS
from turnhall.server.wire import Close

PROTOCOL = page("protocol.md") + page("protocol-users.md")


def section(title):
    return re.search(rf"^#+ {title}\n(.*?)^#", PROTOCOL, re.MULTILINE | re.DOTALL)[1]


def fields(struct, inherited=None):
    return set(struct.__struct_fields__) - set(inherited.__struct_fields__ if inherited else ())


def test_the_requests_and_their_routes():
    text = PROTOCOL + page("analysis.md") + page("lockstep.md") + page("tournaments.md")
    text += page("study.md") + page("moderation.md")
    listed = [(name, route) for name, route, _ in rows(text, "request", "HTTP")]
    listed += [
        (f"`{name}`", f"POST `/api/tables/{{table}}/{name}`")
        for name in first_column(rows(PROTOCOL, "NAME"))
    ]
    served = [(f"`{op.name}`", f"{op.method} `{op.path}`") for op in OPERATIONS.values()]
    assert sorted(listed) == sorted(served)


def test_the_requests_that_only_the_socket_has():
    own = [kind for kind in Request.__subclasses__() if kind.__module__ == socket_only.__name__]
    assert first_column(rows(PROTOCOL, "only on the socket")) == {
        kind.__struct_config__.tag for kind in own
    }


def test_the_fields_of_create_and_of_each_command():
    assert first_column(rows(PROTOCOL, "setting")) | {"game"} == fields(Create, Request)
    listed = {
        name: set(re.findall(r"`(.+?)`", cell))
        for named, cell, _ in rows(PROTOCOL, "NAME")
        for name in names(named)
    }
    assert listed == {
        op.name: {
            field.name + ("" if field.required else "?")
            for field in msgspec.structs.fields(kind)
            if field.name in fields(kind, Command)
        }
        for kind, op in OPERATIONS.items()
        if issubclass(kind, Command) and kind is not Move
    }


def test_the_error_codes_and_their_statuses():
    listed = {code: int(row[1][:3]) for row in rows(PROTOCOL, "code") for code in names(row[0])}
    assert listed == STATUS
    assert listed.keys() == set(get_args(Code))


def test_the_close_codes():
    listed = [int(code) for row in rows(PROTOCOL, "close code") for code in row[0].split(",")]
    assert listed == sorted(Close)


@pytest.mark.parametrize(("heading", "words"), [("status", Status), ("without", Offer)])
def test_the_words(heading, words):
    assert first_column(rows(PROTOCOL, heading)) == set(get_args(words))


@pytest.mark.parametrize(
    ("title", "message"),
    [
        ("`state`", State),
        ("`table`", TableMessage),
        ("`table_patch`", TablePatch),
        ("`chat`", ChatMessage),
    ],
)
def test_a_message_is_shown_truly_and_wholly(title, message):
    (example,) = blocks(section(title), "json")
    msgspec.json.decode(example, type=message)
    told = json.loads(example).keys() | first_column(rows(section(title), "member"))
    assert told == fields(message) | {"type"}


def test_the_members_and_the_kinds_of_a_notice():
    assert first_column(rows(PROTOCOL, "a notice's member")) == fields(Notice)
    assert first_column(rows(page("notices.md"), "kind")) == KINDS.keys()


def test_the_members_of_a_game():
    assert first_column(rows(section("Games"), "member")) == fields(GameInfo)


def test_every_shape_in_a_reply_is_one_of_the_schemas():
    schemas = document()["components"]["schemas"].values()
    known = [set(schema["properties"]) for schema in schemas]
    replies = "\n".join(row[2] for row in rows(PROTOCOL, "request", "HTTP"))
    shapes = re.findall(r"`{(.*?)}`", replies)
    assert len(shapes) > 10
    for shape in shapes:
        members = {member.partition(":")[0] for member in shape.partition(": {")[0].split(", ")}
        assert members in known or members | {"board"} in known, shape


def test_the_schemas_are_all_there_under_names_fit_for_classes():
    schemas = document()["components"]["schemas"]
    assert set(re.findall(r'#/components/schemas/([^"]+)', json.dumps(document()))) <= set(schemas)
    assert [name for name in schemas if not re.fullmatch(r"([A-Z][a-z]+)+", name)] == []


def test_every_message_on_the_socket_has_a_schema():
    schemas = document()["components"]["schemas"].values()
    tags = {tag for s in schemas for tag in s["properties"].get("type", {}).get("enum", ())}
    assert tags >= {
        "ok",
        "error",
        "pong",
        "state",
        "table",
        "table_patch",
        "chat",
        "lobby",
        "inbox",
        "seeking",
        "found",
        "seek_ended",
    }
