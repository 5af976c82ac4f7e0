"""Open new tables."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from turnhall.hall.catalogue import Catalogue
from turnhall.hall.changes import Changes
from turnhall.hall.directory import Directory
from turnhall.hall.live import LiveTable
from turnhall.hall.table import invitations, seating, starting
from turnhall.hall.table.first_chairs import first_chairs
from turnhall.hall.table.room import BOTH, Chair, Room
from turnhall.hall.table.table import Table
from turnhall.hall.timekeeper import Timekeeper
from turnhall.limits.limiter import Limits
from turnhall.protocol import commands
from turnhall.protocol.limits import LISTED_PER_USER, NEW_TABLES, TABLES_PER_USER
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.settings import Settings, read_settings
from turnhall.protocol.user import User


class Opener:
    def __init__(
        self,
        games: Catalogue,
        tables: Directory,
        changes: Changes,
        limits: Limits,
        time: Timekeeper,
    ) -> None:
        self._games = games
        self._tables = tables
        self._changes = changes
        self._limits = limits
        self._time = time

    def create(
        self,
        user: User,
        create: commands.Create,
        code: str,
        done: Callable[[LiveTable | Refusal], None],
        gateway: str | None = None,
        invitees: Sequence[User] = (),
    ) -> None:
        """Open a table for a user. Raises a `Refusal` of the request itself."""
        game = self._games.find(create.game)
        terms = read_settings(
            game.rules, create.options, create.seats, create.clock, rated=create.rated
        )
        if create.one_screen and game.tick_seconds:
            raise Refusal("bad_request", "A realtime game needs a screen for each player.")
        if create.bots:
            seating.admit_bots(game.rules)
        settings = replace(terms, public=create.public, countdown=create.countdown)
        chairs = first_chairs(settings, user, create, gateway)
        self.check_room_for(user)
        if settings.public and None in chairs:
            self.check_listed(user)
        self._limits.spend(NEW_TABLES, user.id)
        self.open_table(settings, chairs, code, done, creator=user, invitees=invitees)

    def open_table(
        self,
        settings: Settings,
        chairs: Sequence[Chair | None],
        code: str | None,
        done: Callable[[LiveTable | Refusal], None],
        *,
        creator: User | None = None,
        invitees: Sequence[User] = (),
        paired: bool = False,
    ) -> None:
        """Open a table with these chairs. `done` is called once it is stored, or refused."""
        table_id, code = self._tables.new_names(code)
        room = Room(
            id=table_id,
            code=code,
            created=self._time.wall(),
            settings=settings,
            chairs=tuple(chairs),
            creator=creator.id if creator else None,
            keeper=creator.id if creator and not any(c and c.user for c in chairs) else None,
            paired=paired,
        )
        now = self._time.now()
        if creator and invitees:
            room = invitations.with_invited(room, creator, invitees, self._tables.blocks, now)
        table = Table(self._games.find(settings.game), room, 0, now)
        live = LiveTable(table, now, self._tables.blocks, is_stored=False)
        self._tables.add(live)
        for user in room.members():
            live.presence.linger(user, now)

        def opened(refusal: Refusal | None) -> None:
            if refusal and live.working is table and not live.is_gone:
                self._tables.remove(live)
            done(refusal or live)

        self._changes.act(live, starting.open_up, opened)

    def check_listed(self, user: User) -> None:
        """Refuse another table in the lobby, if the user has too many there."""
        rooms = (live.working.room for live in self._tables.tables_of(user.id))
        listed = sum(room.shelf in ("waiting", BOTH) for room in rooms)
        self._limits.cap(listed, LISTED_PER_USER, "public tables that wait for players")

    def check_room_for(self, user: User) -> None:
        """Refuse another match if the server is overloaded, or the user may have no more."""
        self._tables.restrictions.check_player(user)
        if self._limits.enabled:
            self._limits.check_capacity()
            tables = self._tables.tables_of(user.id)
            unfinished = sum(live.committed.room.status != "over" for live in tables)
            self._limits.cap(unfinished, TABLES_PER_USER, "tables")
