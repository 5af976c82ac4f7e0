"""The running site: a hall, its store and its bots."""

import asyncio
from collections.abc import Collection
from typing import TYPE_CHECKING

from turnhall.accounts.accounts import Accounts
from turnhall.analysis.analyst import Analyst
from turnhall.bots.pool import Pool
from turnhall.server.announcer import Announcer
from turnhall.server.brand.gallery import Gallery
from turnhall.server.config import Config
from turnhall.server.guards import descriptors
from turnhall.server.guards.admission import Admission
from turnhall.server.inbox.feed import InboxFeed
from turnhall.server.inbox.pusher import Pusher
from turnhall.server.lobby import LobbyFeed
from turnhall.server.memo import Memo
from turnhall.server.metrics import Metrics
from turnhall.server.open_connections import OpenConnections
from turnhall.server.outbox import Outbox
from turnhall.server.router import Router
from turnhall.server.signin.mailer import Mailer
from turnhall.server.whereabouts import Whereabouts
from turnhall.store.accounts import DatabaseAccounts
from turnhall.store.database import Database
from turnhall.store.play import likenesses
from turnhall.tournaments.director import Director

if TYPE_CHECKING:
    from turnhall.server.signin.provider import Provider


class Site:
    # These are given once the site exists.
    connections: OpenConnections
    lobby: LobbyFeed
    director: Director
    inboxes: InboxFeed

    def __init__(self, config: Config, database: Database, router: Router, pool: Pool) -> None:
        self.config = config
        self.database = database
        self.router = router
        self.hall = hall = router.hall
        self.limits = hall.limits
        self.users = DatabaseAccounts(database)
        self.accounts = Accounts(
            self.users,
            hall.limits,
            hall.wall,
            has_guests=config.guests,
            has_registration=config.registration,
        )
        hall.tables.restrictions.has_guests = config.guests
        hall.tables.restrictions.has_chat = config.chat
        self.announcer = Announcer(database)
        smtp, about = config.smtp, (config.site_url, config.brand.name, config.languages)
        self.mailer = Mailer(smtp, *about, database, hall) if smtp else None
        self.provider = _provider(config)
        self.analyst = Analyst(pool)
        self.gallery = Gallery(config.brand.logo, config.games)
        self.metrics = Metrics(hall, lambda: self.is_ready, lambda: len(self.connections.open))
        self.admission = Admission(hall.limits.budgets)
        self.pusher = Pusher(config, database)
        self.outbox = Outbox()
        self.whereabouts = Whereabouts()
        self.memo = Memo()
        # Two who arrive together must not each open a table, or each take one code.
        self.quick_joining = asyncio.Lock()
        self.taking_code = asyncio.Lock()

    @property
    def is_working(self) -> bool:
        """Whether it can store moves, read, and take a connection."""
        return not (self.hall.commits.is_down or self.database.is_hung or descriptors.are_short)

    @property
    def is_ready(self) -> bool:
        """Whether it can take players: it is working, and is not about to stop."""
        return self.is_working and not self.connections.are_ending

    async def is_being_played(self, present: Collection[int], previous: Collection[int]) -> bool:
        """Whether a match on any node, awake or asleep, has one of these likenesses."""
        return await self.database.read(likenesses.any_stands_in, present, previous)


def _provider(config: Config) -> "Provider | None":
    if config.oidc is None:
        return None
    # Its libraries are slow to import.
    from turnhall.server.signin.provider import Provider

    return Provider(config.oidc, config.site_url)
