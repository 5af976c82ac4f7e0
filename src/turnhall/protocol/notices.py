"""What a user's inbox holds."""

from typing import TypeAlias

from msgspec import Struct

from turnhall.protocol.messages import Message
from turnhall.protocol.user import User

Details: TypeAlias = dict[str, str | int | float | bool | None]


class Notice(Struct, frozen=True, omit_defaults=True):
    """Something that happened to a user. A greater `id` is newer."""

    id: int
    kind: str
    at: float
    read: bool
    # The notice as a sentence, and the site's page for it, if there is one.
    text: str = ""
    path: str = ""
    # It is unread, and someone is waiting for an answer now.
    prompt: bool = False
    # What it asked for can no longer be done, as when an invitation was withdrawn.
    stale: bool = False
    sender: User | None = None
    table: str | None = None
    match: str | None = None
    tournament: str | None = None
    game: str | None = None
    details: Details = {}


class Inbox(Message, tag="inbox", kw_only=True):
    items: list[Notice]
    next: str | None = None
    unread: int
    tag: str
