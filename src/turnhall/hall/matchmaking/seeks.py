"""Keep the seeks: one ticket for each user who is looking for a match."""

import random
from collections.abc import Callable
from functools import partial

import msgspec
from msgspec.structs import replace

from turnhall.hall.catalogue import Catalogue
from turnhall.hall.directory import Directory
from turnhall.hall.live import LiveTable
from turnhall.hall.matchmaking.demand import Demand
from turnhall.hall.matchmaking.pairing import wave
from turnhall.hall.matchmaking.ticket import Pool, Send, Ticket, pool_of
from turnhall.hall.opener import Opener
from turnhall.hall.storage.commit_queue import CommitQueue
from turnhall.hall.storage.loader import Loader
from turnhall.hall.table.room import Chair
from turnhall.hall.table.seating import admit
from turnhall.hall.timekeeper import Timekeeper
from turnhall.limits.limiter import Limits
from turnhall.protocol import commands
from turnhall.protocol.limits import NEW_TABLES
from turnhall.protocol.messages import Error, Found, SeekEnded, Seeking, encode
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.settings import Settings, read_settings
from turnhall.protocol.user import User
from turnhall.protocol.vocabulary import Offer
from turnhall.records.ratings import Rating

WAVE_SECONDS = 1.0
# A newcomer brings the next wave forward, but not to sooner than this.
_QUICK_WAVE_SECONDS = 0.1
_NEWS_SECONDS = 2.0
POLL_SECONDS = 90.0

_lot = random.SystemRandom()


class Matchmaker:
    def __init__(
        self,
        games: Catalogue,
        tables: Directory,
        opener: Opener,
        loader: Loader,
        commits: CommitQueue,
        limits: Limits,
        time: Timekeeper,
    ) -> None:
        self._games = games
        self._tables = tables
        self._opener = opener
        self._loader = loader
        self._commits = commits
        self._limits = limits
        self._time = time
        self._tickets: dict[str, Ticket] = {}
        self._pools: dict[Pool, dict[Ticket, None]] = {}
        # For those who seek by polling: the table that their last seek found.
        self._found: dict[str, str] = {}
        self._wave_at: float | None = None
        self.demand = Demand(time, tables.lobby_changed, self._tickets)

    def __len__(self) -> int:
        return len(self._tickets)

    def seek(
        self,
        user: User,
        rating: Rating,
        seek: commands.Seek,
        send: Send | None,
        gateway: str | None = None,
    ) -> Seeking:
        now = self._time.now()
        rules = self._games.find(seek.game).rules
        settings = read_settings(rules, seek.options, seek.seats, seek.clock, rated=seek.rated)
        admit(settings, user)
        self._opener.check_room_for(user)
        named = {name: v for name, v in settings.options.items() if name in (seek.options or ())}
        needed = named if seek.any_options else settings.options
        wants = frozenset((name, encode(value)) for name, value in needed.items())
        ticket = self._tickets.get(user.id)
        is_same = ticket and (ticket.settings, ticket.wants) == (settings, wants)
        if ticket is None or not ((is_same and ticket.gateway == gateway) or ticket.is_paired):
            self.unseek(user.id, send)
            ticket = Ticket(rating.points, now, wants, user, settings, named, seek.any_options)
            ticket.gateway = gateway
            self._tickets[user.id] = ticket
            self._enter(ticket)
        ticket.without = seek.without
        self._found.pop(user.id, None)
        if send:
            ticket.sockets.add(send)
        else:
            ticket.polled_at = now
        ticket.told_at = now
        self._plan_wave(now + _QUICK_WAVE_SECONDS)
        self._tables.tell_user(user.id)
        return self._seeking(ticket, now)

    def stand(
        self,
        user: User,
        settings: Settings,
        without: tuple[Offer, ...],
        gateway: str | None,
        done: Callable[[LiveTable | Refusal], None],
    ) -> None:
        """Open the table of a standing seek. Seekers who can fill it are seated at once."""
        admit(settings, user)
        self._opener.check_listed(user)
        self._limits.spend(NEW_TABLES, user.id)
        given = {(name, encode(value)) for name, value in settings.options.items()}
        blocks, willing = self._tables.blocks, list[Ticket]()
        for ticket in self._pools.get(pool_of(settings), ()):
            is_barred = ticket.user.id == user.id or blocks.between(user.id, ticket.user.id)
            if ticket.wants <= given and not (is_barred or self._is_blocked(ticket, willing)):
                willing.append(ticket)
        lacking = (settings.fewest_players or settings.seats) - 1
        tickets = willing[:lacking] if len(willing) >= lacking else []
        chairs: list[Chair | None] = [Chair(user, ready=True, without=without, gateway=gateway)]
        chairs += map(self._take, tickets)
        chairs += [None] * (settings.seats - len(chairs))

        def opened(live: LiveTable | Refusal) -> None:
            self._tell_seated(tickets, live)
            done(live)

        self._opener.open_table(replace(settings, public=True), chairs, None, opened, paired=True)

    def unseek(self, user: str, asker: Send | None = None) -> None:
        """Withdraw a user's seek.

        If they are already paired, they will hear `found` and can abort.
        """
        ticket = self._tickets.get(user)
        if ticket and not ticket.is_paired:
            self._withdraw(ticket)
            ticket.sockets -= {asker}
            self._end(ticket, SeekEnded())

    def end_at(self, user: str, table: str) -> None:
        """End a seek, whose owner has been given a chair at this running table."""
        ticket = self._tickets.get(user)
        if ticket and not ticket.is_paired:
            self._withdraw(ticket)
            self._remember(user, table)
            self._end(ticket, Found(table))

    def socket_closed(self, user: str, send: Send) -> None:
        ticket = self._tickets.get(user)
        if ticket and send in ticket.sockets:
            ticket.sockets.remove(send)
            if not ticket.is_heard_from(POLL_SECONDS, self._time.now()):
                self.unseek(user)

    def poll(self, user: str) -> tuple[Seeking | None, str | None]:
        """Keep the user's seek alive. Return it, and the table that their last seek found."""
        ticket, now = self._tickets.get(user), self._time.now()
        if ticket and ticket.polled_at is not None:
            ticket.polled_at = now
        return self._seeking(ticket, now) if ticket else None, self._found.get(user)

    def forget(self) -> None:
        """Drop every seek without telling its owner, because another node now pairs players."""
        self._tickets.clear()
        self._pools.clear()
        self.demand.clear()

    def rename(self, user: User) -> None:
        if ticket := self._tickets.get(user.id):
            ticket.user = user

    def _plan_wave(self, when: float) -> None:
        if self._wave_at is None or when < self._wave_at:
            self._wave_at = when
            self._time.call_at(when, partial(self._wave, when))

    def _wave(self, planned: float) -> None:
        if planned != self._wave_at:
            return
        self._wave_at, now = None, self._time.now()
        for ticket in [t for t in self._tickets.values() if not t.is_heard_from(POLL_SECONDS, now)]:
            self.unseek(ticket.user.id)
        if not (self._commits.is_down or self._limits.is_overloaded):
            for (game, seats, _, _), pool in list(self._pools.items()):
                needed = self._games.find(game).rules.fewest_players or seats
                for tickets in wave(
                    [t for t in pool if t.is_at_hand(now)], needed, now, self._is_blocked
                ):
                    self._seat(_lot.sample(tickets, needed))
        for ticket in self._tickets.values():
            if not ticket.is_paired and now - ticket.told_at >= _NEWS_SECONDS:
                ticket.told_at = now
                ticket.tell(self._seeking(ticket, now))
                self._tables.tell_user(ticket.user.id)
        if self._tickets:
            self._plan_wave(now + WAVE_SECONDS)

    def _is_blocked(self, ticket: Ticket, others: list[Ticket]) -> bool:
        return self._tables.blocks.keep_from(ticket.user.id, (other.user.id for other in others))

    def _seat(self, tickets: list[Ticket]) -> None:
        first = tickets[0].settings
        wanted = {name: msgspec.json.decode(value) for t in tickets for name, value in t.wants}
        settings = replace(first, options=first.options | wanted, public=True)
        chairs = [self._take(ticket) for ticket in tickets]
        free = [None] * (settings.seats - len(chairs))
        seated = partial(self._seated, tickets)
        self._opener.open_table(settings, [*chairs, *free], None, seated, paired=True)

    def _take(self, ticket: Ticket) -> Chair:
        """Take a ticket out of its pool, and make its owner's chair."""
        self._withdraw(ticket)
        ticket.is_paired = True
        return Chair(ticket.user, ready=True, without=ticket.without, gateway=ticket.gateway)

    def _seated(self, tickets: list[Ticket], live: LiveTable | Refusal) -> None:
        if isinstance(live, LiveTable):
            self._loader.pass_on(live)
        self._tell_seated(tickets, live)

    def _tell_seated(self, tickets: list[Ticket], live: LiveTable | Refusal) -> None:
        for ticket in tickets:
            if self._tickets.get(ticket.user.id) is not ticket:
                continue
            if isinstance(live, LiveTable):
                self._remember(ticket.user.id, live.id)
                self._end(ticket, Found(live.id))
            elif live.code == "unavailable":
                ticket.is_paired = False
                self._enter(ticket)
            else:
                ticket.tell(Error.of(live))
                self._end(ticket, SeekEnded())

    def _remember(self, user: str, table: str) -> None:
        def forget() -> None:
            if self._found.get(user) == table:
                del self._found[user]

        self._found[user] = table
        self._time.call_at(self._time.now() + 2 * POLL_SECONDS, forget)

    def _enter(self, ticket: Ticket) -> None:
        self._pools.setdefault(ticket.pool, {})[ticket] = None
        self.demand.add(ticket)

    def _withdraw(self, ticket: Ticket) -> None:
        self.demand.remove(ticket)
        pool = self._pools[ticket.pool]
        del pool[ticket]
        if not pool:
            del self._pools[ticket.pool]

    def _end(self, ticket: Ticket, message: Found | SeekEnded) -> None:
        del self._tickets[ticket.user.id]
        ticket.tell(message)
        self._tables.tell_user(ticket.user.id)

    def _seeking(self, ticket: Ticket, now: float) -> Seeking:
        settings, window = ticket.settings, ticket.window(now)
        return Seeking(
            game=settings.game,
            options=ticket.options,
            any_options=ticket.any_options,
            seats=settings.seats,
            rated=settings.rated,
            clock=settings.clock,
            players=len(self._pools.get(ticket.pool) or (ticket,)),
            rating_range=(ticket.rating - window, ticket.rating + window),
        )
