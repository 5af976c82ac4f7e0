"""Give each HTTP request and socket upgrade its turn, before any work is done for it."""

from collections.abc import Mapping
from typing import Any

from turnhall.accounts.accounts import Caller
from turnhall.limits.budgets import Budget, Budgets
from turnhall.server.guards.billing import Bill

_ENTRANCES = frozenset(("/api/guests", "/api/logins", "/api/users", "/api/health", "/api/ready"))
# These never ask who is there.
_FILES = (
    "/static/",
    "/assets/",
    "/boards/",
    "/brand/",
    "/pictures/",
    "/manifest.",
    "/metrics",
    "/api/openapi.json",
)
_REMEMBERED = 20_000


class Admission:
    """Makes each request wait for its turn.

    Checking a token is work too, so the first turn is charged to the token's last known user.
    """

    def __init__(self, budgets: Budgets | None) -> None:
        self._budgets = budgets
        self._users: dict[int, str] = {}

    def open_bill(self, scope: Mapping[str, Any], address: str) -> Bill:
        if self._budgets is None:
            return Bill()
        credentials = None if scope["path"].startswith(_FILES) else _credentials(scope)
        user = self._users.get(credentials) if credentials else None
        is_entering = credentials is not None or scope["path"] in _ENTRANCES
        return Bill(self._budgets.of(user, address, is_entering=is_entering))

    def budget_of(
        self, scope: Mapping[str, Any], address: str, caller: Caller | None
    ) -> Budget | None:
        """The budget that pays, once the token has been checked."""
        if self._budgets is None:
            return None
        user = caller.user.id if caller else None
        if user and (credentials := _credentials(scope)):
            self._users[credentials] = user
            if len(self._users) > _REMEMBERED:
                del self._users[next(iter(self._users))]
        return self._budgets.of(user, address, is_entering=scope["path"] in _ENTRANCES)


def _credentials(scope: Mapping[str, Any]) -> int | None:
    """A hash of the request's credentials, so that no token is kept."""
    given = tuple(v for name, v in scope["headers"] if name in (b"authorization", b"cookie"))
    return hash(given) if given else None
