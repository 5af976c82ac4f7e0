"""Reports, sanctions and the log of what moderators do."""

from datetime import UTC, datetime
from typing import Literal, TypeAlias

from msgspec import Struct

from turnhall.language import tr
from turnhall.protocol.messages import Message
from turnhall.protocol.notices import Details
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.user import User

MAX_REASON = 200
MAX_COMMENT = 500
MAX_ANNOUNCEMENT = 300

SanctionKind: TypeAlias = Literal["silence", "ban"]
ReportStatus: TypeAlias = Literal["open", "upheld", "dismissed"]
ActKind: TypeAlias = Literal[
    "silence",
    "unsilence",
    "ban",
    "unban",
    "rename",
    "void",
    "end_table",
    "end_tournament",
    "announce",
    "withdraw_announcement",
    "uphold",
    "dismiss",
    "add",
    "reset_password",
    "promote",
    "demote",
]


class Sanction(Struct, frozen=True):
    """A silence or a ban. One with no `until` lasts until it is lifted."""

    kind: SanctionKind
    until: float | None = None
    reason: str = ""

    @property
    def explanation(self) -> str:
        """What its user is told. A page rewrites the time for its own zone, in `dates.js`."""
        reason = self.reason
        if self.until is None:
            if reason:
                return tr("This account has been banned. The reason: {reason}", reason=reason)
            return tr("This account has been banned.")
        # Rounded up, so that it has ended by the minute that is named.
        time = f"{datetime.fromtimestamp(self.until + 59, UTC):%Y-%m-%d %H:%M} UTC"
        if self.kind == "silence":
            return tr(
                "You cannot chat until {time}. The reason: {reason}", time=time, reason=reason
            )
        return tr("You are banned until {time}. The reason: {reason}", time=time, reason=reason)

    def refusal(self) -> Refusal:
        return Refusal("forbidden", self.explanation)


class QuotedLine(Struct, frozen=True):
    """A line of chat or a study's comment, with its speaker's name as it was."""

    user: User
    text: str
    reported: bool


class Evidence(Struct, frozen=True, omit_defaults=True):
    """What the server saw when a report was made. `name` is the reported user's, as it was."""

    kind: Literal["name", "chat", "match", "tournament", "study"]
    name: str
    game: str | None = None
    table: str | None = None
    channel: str | None = None
    lines: list[QuotedLine] = []
    match: str | None = None
    tournament: str | None = None
    title: str | None = None
    study: str | None = None


class AbuseReport(Struct, frozen=True):
    id: str
    created: float
    status: ReportStatus
    user: User
    # None once their account has gone.
    reporter: User | None
    comment: str
    evidence: Evidence


class LoggedAct(Struct, frozen=True):
    id: str
    at: float
    kind: ActKind
    # None if it was done from the command line.
    moderator: User | None
    user: User | None
    reason: str
    details: Details


class UserStatus(Struct, frozen=True):
    """A user, as a moderator sees them."""

    user: User
    created: float
    deleted: bool
    moderator: bool
    sanctions: list[Sanction]


class Announcement(Struct, frozen=True):
    id: str
    text: str
    at: float


class Announced(Message, tag="announcement"):
    """What is announced to the whole site just now, if anything."""

    announcement: Announcement | None
