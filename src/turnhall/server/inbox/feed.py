"""Read inboxes, and show each change to the sockets and long polls that follow one."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from msgspec.structs import replace
from sqlalchemy import Connection

from turnhall.hall.matchmaking.ticket import Send
from turnhall.hall.signal import Signal
from turnhall.language.phrases import speaking
from turnhall.protocol.messages import encode, tag_of
from turnhall.protocol.notice_kinds import KINDS
from turnhall.protocol.notices import Inbox, Notice
from turnhall.protocol.refusal import Refusal
from turnhall.server.config import Config
from turnhall.store.database import Database
from turnhall.store.users import inboxes

# How many notices a socket is sent.
NEWEST = 20
_USERS_AT_ONCE = 20
# Changes that come meanwhile share one round of reads, and one message to each other node.
_REST_SECONDS = 0.1
_RETRY_SECONDS = 1.0

log = logging.getLogger(__name__)


def worded(notice: Notice, language: str, config: Config) -> Notice:
    """Add what comes from the notice's kind: its text, and whether it is worth a prompt."""
    kind, title, languages = KINDS[notice.kind], notice.game or "", config.languages
    if game := config.games.get(title):
        title = languages.phrasebook(language, game.name).message(game.title)
    with speaking(languages.phrasebook(language)):
        text = kind.wording(notice, title)
    return replace(notice, text=text, prompt=kind.prompts and not notice.read)


class InboxFeed:
    def __init__(
        self, config: Config, database: Database, tell_others: Callable[[list[str]], None]
    ) -> None:
        self._database = database
        self._config = config
        self._tell_others = tell_others
        # By user, their sockets and the tag that each was last sent.
        self._watchers: dict[str, dict[Send, str | None]] = {}
        # By socket, its user and its language.
        self._readers: dict[Send, tuple[str, str]] = {}
        self._polls: dict[str, list[Signal]] = {}
        self._unshown: set[str] = set()
        self._untold: set[str] = set()
        self._has_work = asyncio.Event()
        database.on_inboxes_changed = self._committed

    async def page(
        self, user: str, language: str, size: int = NEWEST, before: int | None = None
    ) -> Inbox:
        return self._page(*await self._database.read(_read, user, size, before), size, language)

    async def watch(self, send: Send, user: str, language: str) -> None:
        self._add(send, user, language)
        try:
            page = await self.page(user, language)
        except BaseException:
            self.unwatch(send)
            raise
        # A change during the read may have been shown already.
        if self._watchers.get(user, {}).get(send, "") is None:
            self._watchers[user][send] = page.tag
            send(encode(page))

    def unwatch(self, send: Send) -> None:
        if send in self._readers:
            user, _ = self._readers.pop(send)
            del self._watchers[user][send]
            if not self._watchers[user]:
                del self._watchers[user]

    def change_user(self, send: Send, user: str) -> None:
        if send in self._readers:
            self._add(send, user, self._readers[send][1])
            self.changed([user])

    @contextmanager
    def signal_of(self, user: str) -> Iterator[Signal]:
        """A signal that fires at each change to this inbox, for one long poll."""
        signal = Signal()
        self._polls.setdefault(user, []).append(signal)
        try:
            yield signal
        finally:
            if others := [other for other in self._polls.pop(user) if other is not signal]:
                self._polls[user] = others

    def changed(self, users: Iterable[str]) -> None:
        """Show these inboxes again, to whoever follows them on this node."""
        for user in users:
            for signal in self._polls.get(user, ()):
                signal.fire()
            if user in self._watchers:
                self._unshown.add(user)
                self._has_work.set()

    async def feed(self) -> None:
        while True:
            await self._has_work.wait()
            self._has_work.clear()
            untold, self._untold = list(self._untold), set()
            if untold:
                self._tell_others(untold)
            users, self._unshown = list(self._unshown), set()
            try:
                for at in range(0, len(users), _USERS_AT_ONCE):
                    await self._show(users[at : at + _USERS_AT_ONCE])
            except Refusal:
                await asyncio.sleep(_RETRY_SECONDS)
                self.changed(users)
            except Exception:
                log.exception("Inboxes could not be shown")
            await asyncio.sleep(_REST_SECONDS)

    def _add(self, send: Send, user: str, language: str) -> None:
        self.unwatch(send)
        self._readers[send] = user, language
        self._watchers.setdefault(user, {})[send] = None

    def _committed(self, users: set[str]) -> None:
        self.changed(users)
        self._untold |= users
        self._has_work.set()

    async def _show(self, users: Sequence[str]) -> None:
        found = await self._database.read(lambda db: [_read(db, u, NEWEST, None) for u in users])
        for user, (notices, unread) in zip(users, found, strict=True):
            sockets = self._watchers.get(user, {})
            languages = {self._readers[send][1] for send in sockets}
            pages = {tag: self._page(notices, unread, NEWEST, tag) for tag in languages}
            for send, seen in list(sockets.items()):
                if send in sockets and (page := pages[self._readers[send][1]]).tag != seen:
                    sockets[send] = page.tag
                    send(encode(page))

    def _page(self, notices: list[Notice], unread: int, size: int, language: str) -> Inbox:
        items = [worded(notice, language, self._config) for notice in notices[:size]]
        more = str(items[-1].id) if len(notices) > size else None
        return Inbox(items=items, next=more, unread=unread, tag=tag_of([notices[:size], unread]))


def _read(db: Connection, user: str, size: int, before: int | None) -> tuple[list[Notice], int]:
    notices = inboxes.newest(db, user, size + 1, before)
    return notices, inboxes.count_unread(db, user) if notices or before is not None else 0
