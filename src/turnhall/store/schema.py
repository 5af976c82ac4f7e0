"""The SQL tables. A change here needs a migration in `migrations/versions`."""

import re

import sqlalchemy
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    TypeDecorator,
    false,
    text,
)

metadata = MetaData()

_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")


class Text(TypeDecorator[str]):
    """A text column that replaces the characters which a database cannot take.

    PostgreSQL fails on a NUL, even to compare it, and both drivers on a lone surrogate.
    """

    # Sorted by bytes, as in SQLite. An index sorted by a locale breaks when that locale changes.
    impl = sqlalchemy.Text().with_variant(sqlalchemy.Text(collation="C"), "postgresql")
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and _UNSTORABLE.sub("\ufffd", value)


def _sparse_index(name: str, *columns: str) -> Index:
    """An index without the rows whose first column is null, so that writing those costs nothing."""
    where = text(f"{columns[0]} IS NOT NULL")
    return Index(name, *columns, sqlite_where=where, postgresql_where=where)


# In SQLite only a key declared as INTEGER is the row's own number, which needs no index.
Key = BigInteger().with_variant(Integer, "sqlite")

users = Table(
    "users",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    # The name without letter case or Unicode form. Null once it is deleted, or has an heir.
    Column("name_key", Text),
    # Null for a guest, and `NO_PASSWORD` for a user who logs in elsewhere.
    Column("password_hash", Text),
    Column("bot", Boolean, nullable=False),
    Column("banned", Boolean, nullable=False),
    Column("created", Double, nullable=False),
    # Numbers the accounts that were made while their names counted as different. Else 0.
    Column("namesake", Integer, nullable=False, server_default="0"),
    # The account that this guest logged in to, and that has their matches.
    Column("heir", Text),
    # Short hashes of the last few addresses that gave the right password, with spaces between.
    Column("places", Text),
    # The `name_key` that a moderator took away. Its user may still log in with it.
    Column("former_key", Text),
    Index("users_by_name", "name_key", "namesake", unique=True),
    _sparse_index("users_by_former_name", "former_key"),
    _sparse_index("users_by_heir", "heir"),
)

tokens = Table(
    "tokens",
    metadata,
    Column("hash", LargeBinary, primary_key=True),
    Column("id", Text, nullable=False),
    Column("user_id", Text, nullable=False),
    Column("label", Text, nullable=False),
    Column("program", Boolean, nullable=False),
    Column("created", Double, nullable=False),
    # The first User-Agent that was seen with it, and when it was last seen.
    Column("agent", Text),
    Column("used", Double),
    Index("tokens_by_user", "user_id"),
)

# Users whose accounts have changed, until the running server has acted on it. This is how a ban
# from the command line reaches it.
account_changes = Table(
    "account_changes",
    metadata,
    Column("id", Key, primary_key=True),
    Column("user_id", Text, nullable=False),
)

# Each user's notices. An id is never used twice, so a greater one is newer.
inbox = Table(
    "inbox",
    metadata,
    Column("id", Key, primary_key=True),
    Column("user_id", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("read", Boolean, nullable=False),
    # What it asked of its user can no longer be done.
    Column("stale", Boolean, nullable=False, server_default=false()),
    Column("sender", Text),
    Column("room_id", Text),
    Column("match", Text),
    Column("tournament", Text),
    Column("game", Text),
    # The values that its wording needs, as JSON.
    Column("details", Text, nullable=False),
    # When to push it, or to try again. Null once it has been pushed or read.
    Column("push_at", Double),
    Index("inbox_by_user", "user_id", "read", "id"),
    _sparse_index("inbox_by_sender", "sender"),
    _sparse_index("inbox_by_room", "room_id"),
    _sparse_index("inbox_by_push_at", "push_at"),
    sqlite_autoincrement=True,
)

# The browsers that take Web Push. Each belongs to a session, by its token's id.
push_subscriptions = Table(
    "push_subscriptions",
    metadata,
    Column("endpoint", Text, primary_key=True),
    Column("user_id", Text, nullable=False),
    Column("token_id", Text, nullable=False),
    Column("public_key", LargeBinary, nullable=False),
    Column("secret", LargeBinary, nullable=False),
    Column("language", Text, nullable=False),
    Column("host", Text, nullable=False),
    Column("renewed", Double, nullable=False),
    Index("push_subscriptions_by_user", "user_id"),
)

# One row: the private key by which push services know this site.
push_key = Table(
    "push_key",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("pem", Text, nullable=False),
)

# Users' email addresses, once they are confirmed.
emails = Table(
    "emails",
    metadata,
    Column("user_id", Text, primary_key=True),
    Column("address", Text, nullable=False),
    # The address without letter case.
    Column("address_key", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("reminders", Boolean, nullable=False),
    Index("emails_by_address", "address_key", unique=True),
)

# Each mail, from when it is asked for until its link has expired.
mails = Table(
    "mails",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("created", Double, nullable=False),
    # These four are null if it is for nobody, or its user has been deleted.
    Column("user_id", Text),
    Column("address", Text),
    Column("language", Text),
    Column("room_id", Text),
    # A hash of the address, if the mail counts toward that address's daily limit.
    Column("mailbox", LargeBinary),
    # When to try next. Null once it has been sent, or is not to be.
    Column("send_at", Double),
    Column("tries", Integer, nullable=False),
    # The hash of its link's secret, from when it is sent until the link is used or ended.
    Column("link", LargeBinary),
    Column("expires", Double, nullable=False),
    _sparse_index("mails_by_user", "user_id"),
    _sparse_index("mails_by_mailbox", "mailbox"),
    _sparse_index("mails_by_send_at", "send_at"),
    _sparse_index("mails_by_link", "link"),
)

# The seats that have been warned of a low clock, until the hall's time at which it would fall.
low_clocks = Table(
    "low_clocks",
    metadata,
    Column("match_id", BigInteger, primary_key=True),
    Column("seat", Integer, primary_key=True),
    Column("falls", Double, nullable=False),
)

# Who users are at an OpenID Connect provider.
identities = Table(
    "identities",
    metadata,
    Column("issuer", Text, primary_key=True),
    Column("subject", Text, primary_key=True),
    Column("user_id", Text, nullable=False),
    Column("created", Double, nullable=False),
    Index("identities_by_user", "user_id", "issuer", unique=True),
)

# Browsers that have been sent to the provider, by the hash of the secret in their cookie.
oidc_attempts = Table(
    "oidc_attempts",
    metadata,
    Column("hash", LargeBinary, primary_key=True),
    Column("expires", Double, nullable=False),
    # The account that is being linked or confirmed. Null when logging in.
    Column("user_id", Text),
    Column("next", Text, nullable=False),
    Column("keep_matches", Boolean, nullable=False),
    # What the provider has said: who this is, and a name to suggest.
    Column("subject", Text),
    Column("name", Text),
)

# In these two, `user_id` follows or has blocked `other_id`.
follows = Table(
    "follows",
    metadata,
    Column("user_id", Text, primary_key=True),
    Column("other_id", Text, primary_key=True),
    Index("follows_by_other", "other_id"),
    sqlite_with_rowid=False,
)

blocks = Table(
    "blocks",
    metadata,
    Column("user_id", Text, primary_key=True),
    Column("other_id", Text, primary_key=True),
    Index("blocks_by_other", "other_id"),
    sqlite_with_rowid=False,
)

# The open tables.
rooms = Table(
    "rooms",
    metadata,
    Column("id", Text, primary_key=True),
    Column("code", Text, nullable=False),
    Column("game", Text, nullable=False),
    Column("created", Double, nullable=False),
    Column("version", BigInteger, nullable=False),
    Column("match_id", BigInteger),
    # Where the lobby lists it, if it does.
    Column("shelf", Text),
    Column("room", Text, nullable=False),
    # The node that has it in memory. With none it is asleep, and the rest are as in `Rest`.
    Column("owner", Text),
    Column("wake_at", Double),
    Column("quiet_since", Double),
    # Of the rules that last had it. In a cluster, of the newest that have had it.
    Column("fingerprint", LargeBinary),
    Column("parked", Text),
    Index("rooms_by_code", "code", unique=True),
    _sparse_index("rooms_by_shelf", "shelf", "created", "id"),
    _sparse_index("rooms_by_wake_at", "wake_at"),
    _sparse_index("rooms_by_parked", "parked"),
)

# What has been said at the open tables, as JSON.
chat_lines = Table(
    "chat_lines",
    metadata,
    Column("room_id", Text, primary_key=True),
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("line", Text, nullable=False),
)

# The users whose names are on an open table's chairs or in its chat.
mentions = Table(
    "mentions",
    metadata,
    Column("user_id", Text, primary_key=True),
    Column("room_id", Text, primary_key=True),
    Column("seated", Boolean, nullable=False),
    sqlite_with_rowid=False,
)

# The running servers. Times are the database's, in seconds since 1970.
nodes = Table(
    "nodes",
    metadata,
    Column("id", Text, primary_key=True),
    Column("joined", Double, nullable=False),
    Column("lease_until", Double, nullable=False),
)

# In PostgreSQL, one row: when the server that has the database started. If it is new to the site,
# no node joins before `waits_until`, so that all can first put back the commits that it lacks.
database_server = Table(
    "database_server",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("started", Double, nullable=False),
    Column("waits_until", Double),
)

# In PostgreSQL, the number of each server process's last commit, apart from ordinary moves.
writers = Table(
    "writers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("number", BigInteger, nullable=False),
)

# Finished matches that the host application's hook has yet to accept.
unreported = Table(
    "unreported",
    metadata,
    Column("match_id", Key, primary_key=True, autoincrement=False),
)

# Where the link to a table that has closed should lead.
closed_rooms = Table(
    "closed_rooms",
    metadata,
    Column("id", Text, primary_key=True),
    Column("match_id", BigInteger, nullable=False),
)

matches = Table(
    "matches",
    metadata,
    Column("id", Key, primary_key=True, autoincrement=False),
    Column("room_id", Text, nullable=False),
    Column("settings", Text, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("open_record", Boolean, nullable=False),
    Column("seed", LargeBinary, nullable=False),
    Column("players", Text, nullable=False),
    Column("started", Double, nullable=False),
    Column("digest", LargeBinary, nullable=False),
    Column("version", BigInteger, nullable=False),
    Column("first_turn", BigInteger, nullable=False),
    Column("ended", Double),
    Column("outcome", Text),
)

# Who had each chair of a `DropIn` match, from the ply `joined` until the ply `vacated`.
stays = Table(
    "stays",
    metadata,
    Column("match_id", BigInteger, primary_key=True),
    Column("joined", Integer, primary_key=True),
    Column("vacated", Integer),
    Column("seat", Integer, nullable=False),
    Column("user_id", Text),
    Column("bot", Text),
    Column("colour", Integer),
    _sparse_index("stays_by_user", "user_id", "match_id"),
)

# The newest entries of running matches. This is the one write that an ordinary move makes.
entries = Table(
    "entries",
    metadata,
    Column("match_id", BigInteger, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("seat", Integer),
    Column("move", Text),
    Column("at", Double, nullable=False),
    Column("digest", LargeBinary, nullable=False),
    Column("version", BigInteger, nullable=False),
    Column("turn", BigInteger),
    Column("clocks", LargeBinary),
    Column("seen", LargeBinary),
    Column("kept", LargeBinary),
)

# The last two positions of each running match that could be analysed. They have no index, which
# every move would pay for: the rows are so small that reading them all is quick.
likenesses = Table(
    "likenesses",
    metadata,
    Column("match_id", Key, primary_key=True, autoincrement=False),
    Column("present", BigInteger),
    Column("previous", BigInteger),
)

# Older entries, compressed. A finished match has only these.
runs = Table(
    "runs",
    metadata,
    Column("match_id", BigInteger, primary_key=True),
    Column("last", Integer, primary_key=True),
    Column("lowest_ply", Integer, nullable=False),
    Column("highest_ply", Integer, nullable=False),
    Column("last_ply", Integer, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

# In a cluster, each version of a game's code that a node has run. Times are the database's.
editions = Table(
    "editions",
    metadata,
    Column("fingerprint", LargeBinary, primary_key=True),
    Column("game", Text, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("first_heard", Double, nullable=False),
    Column("lease_until", Double, nullable=False),
)

# A row for each user in each finished match, numbered in the order in which they finished.
results = Table(
    "results",
    metadata,
    Column("id", Key, primary_key=True),
    Column("user_id", Text, nullable=False),
    Column("game", Text, nullable=False),
    Column("match_id", BigInteger, nullable=False),
    Column("ended", Double, nullable=False),
    # After the match, if it was rated.
    Column("rating", Integer),
    # Null unless the user had exactly one of several seats.
    Column("place", Integer),
    # "won", "drawn", "lost" or just "played". Null if it was aborted.
    Column("verdict", Text),
    # Whether the match was public or rated, so that anyone may know of it.
    Column("listed", Boolean),
    # If the user finished a timed race.
    Column("course", Text),
    Column("seconds", Double),
    # If a moderator has voided it, the points that they added to the user's rating.
    Column("refund", Integer),
    # All that totals and scores read, so that they never visit the rows.
    Index("results_by_verdict", "user_id", "game", "verdict", "listed", "match_id", "place"),
    Index("results_by_user", "user_id", "id"),
    Index("results_by_game", "user_id", "game", "id", "rating"),
)

ratings = Table(
    "ratings",
    metadata,
    Column("user_id", Text, primary_key=True),
    Column("game", Text, primary_key=True),
    Column("skill", Double, nullable=False),
    Column("doubt", Double, nullable=False),
    Column("matches", Integer, nullable=False),
    # False for a banned user.
    Column("listed", Boolean, nullable=False),
    # Not provisional.
    Column("settled", Boolean, nullable=False, server_default=false()),
    Index("ratings_by_skill", "game", "listed", "settled", "skill", "user_id"),
)

# `header`, `entrant`, `meeting` and `scorecard` below are JSON.
tournaments = Table(
    "tournaments",
    metadata,
    Column("id", Text, primary_key=True),
    Column("organiser", Text, nullable=False),
    Column("name", Text),
    Column("game", Text, nullable=False),
    Column("created", Double, nullable=False),
    Column("version", BigInteger, nullable=False),
    Column("status", Text, nullable=False),
    # Its status again, if it is listed for everyone.
    Column("shelf", Text),
    # When it next has something to do, by the time of day.
    Column("due_at", Double),
    Column("header", Text, nullable=False),
    Index("tournaments_by_organiser", "organiser"),
    _sparse_index("tournaments_by_shelf", "shelf", "created", "id"),
    _sparse_index("tournaments_by_due_at", "due_at"),
)

# Meetings name entrants by number, so this is the only place that has their ids.
entrants = Table(
    "entrants",
    metadata,
    Column("tournament_id", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("user_id", Text, nullable=False),
    Column("entrant", Text, nullable=False),
    Index("entrants_by_user", "user_id", "tournament_id", unique=True),
)

# A tournament's pairings and byes.
meetings = Table(
    "meetings",
    metadata,
    Column("tournament_id", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("meeting", Text, nullable=False),
    # Its table, until the result is counted.
    Column("waits_for", Text),
    _sparse_index("meetings_by_table", "waits_for"),
)

# The results that tournaments have yet to count. Each is stored with its match's last move.
scorecards = Table(
    "scorecards",
    metadata,
    Column("room_id", Text, primary_key=True),
    Column("tournament_id", Text, nullable=False),
    Column("scorecard", Text, nullable=False),
)

studies = Table(
    "studies",
    metadata,
    Column("id", Text, primary_key=True),
    Column("user_id", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("game", Text, nullable=False),
    # Whether anyone who knows its id may read it.
    Column("shared", Boolean, nullable=False),
    # Counts the changes to `content`, which is JSON of `size` bytes.
    Column("version", BigInteger, nullable=False),
    Column("changed", Double, nullable=False),
    Column("size", Integer, nullable=False),
    Column("content", Text, nullable=False),
    Index("studies_by_user", "user_id"),
)

moderators = Table("moderators", metadata, Column("user_id", Text, primary_key=True))

# Silences and bans, until they end. A ban also sets `users.banned`.
sanctions = Table(
    "sanctions",
    metadata,
    Column("user_id", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("until", Double),
    Column("reason", Text, nullable=False),
    Index("sanctions_by_until", "until"),
)

# Players' reports of `user_id`. `evidence` is JSON.
reports = Table(
    "reports",
    metadata,
    Column("id", Text, primary_key=True),
    Column("created", Double, nullable=False),
    Column("user_id", Text, nullable=False),
    Column("reporter", Text),
    # What is reported, so that a repeat is known.
    Column("about", Text, nullable=False),
    # Where a reported line was said.
    Column("room_id", Text),
    Column("comment", Text, nullable=False),
    Column("evidence", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("closed", Double),
    Index("reports_by_status", "status", "created"),
    Index("reports_by_user", "user_id"),
    Index("reports_by_reporter", "reporter", "about"),
)

# The log of what moderators have done. The operator's acts have no `moderator`.
acts = Table(
    "acts",
    metadata,
    Column("id", Text, primary_key=True),
    Column("at", Double, nullable=False),
    Column("kind", Text, nullable=False),
    Column("moderator", Text),
    Column("user_id", Text),
    Column("reason", Text, nullable=False),
    Column("details", Text, nullable=False),
    Index("acts_by_time", "at"),
    Index("acts_by_user", "user_id"),
)

# The matches that users have walked out on in the last day.
abandonments = Table(
    "abandonments",
    metadata,
    Column("user_id", Text, primary_key=True),
    Column("match_id", BigInteger, primary_key=True),
    Column("at", Double, nullable=False),
)

# What every page shows, if anything.
announcements = Table(
    "announcements",
    metadata,
    Column("id", Text, primary_key=True),
    Column("text", Text, nullable=False),
    Column("at", Double, nullable=False),
)

# One row: the hall's own time.
uptime = Table(
    "uptime",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("seconds", Double, nullable=False),
)
