"""The rate limits and caps.

All are well above what real play needs, because a whole classroom may share one address.
"""

from msgspec import Struct

from turnhall.protocol.refusal import Refusal


class Rate(Struct, frozen=True):
    per_second: float
    burst: float
    what: str

    def refusal(self) -> Refusal:
        return Refusal("rate_limited", f"Too many {self.what}. Wait a little, then try again.")


TABLES_PER_USER = 200
# Public tables with a free seat, so that one user cannot fill the lobby.
LISTED_PER_USER = 20
# Unfinished tournaments: those that a user holds, and those that they have entered.
TOURNAMENTS_PER_USER = 20
PUBLIC_TOURNAMENTS_PER_USER = 10
ENTRIES_PER_USER = 50
TABLES_PER_SOCKET = 1000
# On all of a user's sockets, and on all those of an address that have no user.
WATCHES_PER_USER = 2000
WATCHES_PER_ADDRESS = 10_000
FOLLOWS_PER_USER = 500
BLOCKS_PER_USER = 1000
TOKENS_PER_USER = 100
# Of a user's notices that are read, and as many again that are not.
KEPT_NOTICES = 100
SUBSCRIPTIONS_PER_USER = 10
# Saved studies, and the bytes of all of a user's together.
STUDIES_PER_USER = 100
STUDIES_PER_GUEST = 10
STUDY_BYTES_PER_USER = 2 << 20
# How many of the newest lines a `table` holds.
CHAT_LINES = 50
# Sockets and long polls.
CONNECTIONS_PER_USER = 300
CONNECTIONS_PER_ADDRESS = 3000
MESSAGES = Rate(30, 200, "requests")
ANONYMOUS = Rate(100, 1000, "requests from this address")
NEW_USERS = Rate(2, 300, "new players from this address")
NEW_TABLES = Rate(5, 200, "new tables")
NEW_TOURNAMENTS = Rate(1 / 300, 30, "new tournaments")
ENTRIES = Rate(0.2, 60, "entries in tournaments")
ARRIVALS = Rate(0.2, 60, "seats taken in running matches")
CHAT = Rate(1, 10, "chat messages")
INVITATIONS = Rate(1 / 10, 200, "invitations")
# One that is accepted is given back.
INVITATIONS_TO_ONE = Rate(1 / 1800, 10, "invitations to that player")
# Or new guests could pester in turn.
INVITATIONS_TO_ONE_BY_ADDRESS = Rate(1 / 300, 40, "invitations to that player")
NEW_TIES = Rate(1 / 2, 500, "follows and blocks from this address")
NEW_STUDIES = Rate(1 / 120, 200, "new studies from this address")
SAVES = Rate(1 / 2, 100, "changes to studies")
REPORTS = Rate(1 / 600, 10, "reports")
REPORTS_BY_ADDRESS = Rate(1 / 120, 40, "reports from this address")
SUBSCRIBING = Rate(0.1, 30, "changes to notifications")
MAILS = Rate(1 / 30, 100, "mails asked for from this address")
GUESSES = Rate(1 / 30, 5, "wrong passwords")
GUESSES_AT_NAME = Rate(1 / 10, 50, "wrong passwords for this name")
GUESSES_BY_ADDRESS = Rate(1, 100, "wrong passwords from this address")


def message_cost(tick_seconds: float | None) -> float:
    """How much of the `MESSAGES` limit one message to a table uses.

    In a game that ticks, two messages a tick use at most a third of the limit.
    """
    return 1.0 if tick_seconds is None else min(1.0, tick_seconds * MESSAGES.per_second / 6)
