"""Every request of the protocol, each declared once for HTTP, the socket and OpenAPI."""

# Importing a module declares its requests.
from turnhall.server.api import (  # noqa: F401
    accounts,
    analysis,
    boards,
    emails,
    export,
    games,
    history,
    inbox,
    invitations,
    judging,
    lobby,
    lockstep,
    matches,
    moderating,
    moderation,
    oidc,
    online,
    opening,
    people,
    quick_join,
    renaming,
    reports,
    running,
    seeks,
    showreel,
    standing_seeks,
    studies,
    tables,
    times,
    tournaments,
)
from turnhall.server.api.operation import OPERATIONS, Call, Operation

__all__ = ["OPERATIONS", "Call", "Operation"]
