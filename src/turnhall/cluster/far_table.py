"""A table on another node, as this node's clients see it. It follows the table when that moves."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from operator import attrgetter

from msgspec import Struct

from turnhall.cluster.guest import Guest, lost_touch, numbers
from turnhall.cluster.messages import Bounced, Closed, Done, Look, Obey, Refused, Show, ToGuest
from turnhall.hall.hall import Hall
from turnhall.hall.live import LiveTable, Viewer
from turnhall.hall.storage.commit_queue import Reply
from turnhall.hall.storage.interface import Elsewhere
from turnhall.protocol.commands import Command
from turnhall.protocol.messages import Error, encode
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.user import User
from turnhall.server.router import FOLLOW_SECONDS, RETRY_SECONDS, Answer


class _Order(Struct):
    n: int
    user: User
    command: Command
    reply: Reply
    lag: float
    since: float


class _Watcher(Struct):
    viewer: Viewer
    user: str | None
    # The last version that it was sent, from which its events carry on at the next node.
    version: int | None
    reply: Reply | None
    since: float
    n: int = -1

    def answer(self, refusal: Refusal | None) -> None:
        reply, self.reply = self.reply, None
        if reply:
            reply(refusal)


class FarTable:
    def __init__(
        self,
        hall: Hall,
        place: Elsewhere,
        reach: Callable[[str], Guest],
        done: Callable[[], object],
    ) -> None:
        self.id, self.game = place.table, hall.games.get(place.game)
        self._hall = hall
        self._reach = reach
        self._done = done
        self._watchers: dict[Viewer, _Watcher] = {}
        self._waiting: list[_Order] = []
        self._in_flight = 0
        self._search: asyncio.Task[None] | None = None
        # The line to its node, while that is known.
        self.guest = reach(place.node) if place.node else None
        if self.guest is None:
            self._search = asyncio.create_task(self._find())

    @property
    def is_idle(self) -> bool:
        return not (self._watchers or self._waiting or self._in_flight or self._search)

    def command(self, user: User, command: Command, reply: Reply, lag: float) -> None:
        self._send(_Order(next(numbers), user, command, reply, lag, time.monotonic()))

    def watch(
        self, viewer: Viewer, user: str | None, after: int | None, reply: Reply | None
    ) -> None:
        old = self._watchers.get(viewer)
        watcher = self._watchers[viewer] = _Watcher(viewer, user, after, reply, time.monotonic())
        self._look(watcher)
        if old:
            self._drop(old)

    def unwatch(self, viewer: Viewer) -> None:
        if watcher := self._watchers.pop(viewer, None):
            self._drop(watcher)

    def lose(self, guest: Guest | None) -> None:
        """It is no longer at the end of this line."""
        if guest and guest is self.guest:
            self.guest = None
            for watcher in self._watchers.values():
                guest.hang_up(watcher.n)
            self._search = asyncio.create_task(self._find())

    def close(self) -> None:
        if self._search:
            self._search.cancel()

    def line(self) -> Guest | None:
        if self.guest and self.guest.line.is_broken:
            self.lose(self.guest)
        return self.guest

    def _send(self, order: _Order) -> None:
        if guest := self.line():
            self._in_flight += 1
            obey = Obey(order.n, self.id, order.user, encode(order.command), order.lag)
            guest.send(obey, partial(self._obeyed, guest, order))
        else:
            self._waiting.append(order)

    def _obeyed(self, guest: Guest, order: _Order, message: ToGuest) -> None:
        guest.listeners.pop(order.n, None)
        self._in_flight -= 1
        if type(message) is Done:
            order.reply(None)
        elif type(message) is Refused:
            order.reply(Refusal(message.code, message.message))
        else:
            self.lose(guest)
            if type(message) is Bounced:
                self._waiting.append(order)
            else:
                order.reply(lost_touch())

    def _look(self, watcher: _Watcher) -> None:
        if guest := self.line():
            watcher.n = next(numbers)
            look = Look(watcher.n, self.id, watcher.user, watcher.version)
            guest.send(look, partial(self._shown, guest, watcher))

    def _shown(self, guest: Guest, watcher: _Watcher, message: ToGuest) -> None:
        if type(message) is Show:
            watcher.version = message.version
            watcher.viewer.send(message.text)
        elif type(message) is Done:
            watcher.answer(None)
        elif type(message) is Closed or type(message) is Refused:
            if type(message) is Refused:
                watcher.answer(Refusal(message.code, message.message))
            self.unwatch(watcher.viewer)
            watcher.viewer.table_closed(self.id)
        else:
            self.lose(guest)

    def _drop(self, watcher: _Watcher) -> None:
        watcher.answer(None)
        if self.guest:
            self.guest.hang_up(watcher.n)

    async def _find(self) -> None:
        """Commands are sent again only when all have come back, so that they keep their order."""
        while True:
            await asyncio.sleep(RETRY_SECONDS / 2)
            self._give_up_on_old()
            if self._in_flight:
                continue
            found = Answer[LiveTable | Elsewhere]()
            self._hall.loader.fetch(self.id, found.set)
            try:
                place = await asyncio.wait_for(found.get(), FOLLOW_SECONDS / 4)
            except (Refusal, TimeoutError) as why:
                is_final = isinstance(why, Refusal) and why.code == "not_found"
                if isinstance(why, Refusal) and (is_final or self.id in self._hall.loader.damaged):
                    return self._dismiss(why)
                await asyncio.sleep(2 * RETRY_SECONDS)
                continue
            if isinstance(place, LiveTable):
                if not place.is_gone:
                    return self._hand_to(place)
            elif place.node:
                return self._resume(self._reach(place.node))

    def _give_up_on_old(self) -> None:
        too_old = time.monotonic() - FOLLOW_SECONDS
        late = [order for order in self._waiting if order.since < too_old]
        self._waiting = [order for order in self._waiting if order.since >= too_old]
        for order in late:
            order.reply(lost_touch())
        for watcher in [w for w in self._watchers.values() if w.reply and w.since < too_old]:
            watcher.answer(lost_touch())

    def _take_waiting(self) -> list[_Order]:
        waiting, self._waiting, self._search = self._waiting, [], None
        return sorted(waiting, key=attrgetter("n"))

    def _resume(self, guest: Guest) -> None:
        self.guest = guest
        for watcher in self._watchers.values():
            self._look(watcher)
        for order in self._take_waiting():
            self._send(order)

    def _hand_to(self, live: LiveTable) -> None:
        """It has come to this node."""
        self._done()
        for watcher in list(self._watchers.values()):
            self._hall.attendance.watch(live, watcher.viewer, watcher.user, watcher.version)
            watcher.answer(None)
        for order in self._take_waiting():
            self._hall.command(live, order.user, order.command, order.reply, order.lag)

    def _dismiss(self, why: Refusal) -> None:
        self._done()
        for watcher in list(self._watchers.values()):
            if watcher.reply:
                watcher.answer(why)
            else:
                watcher.viewer.send(encode(Error.of(why, self.id)))
            watcher.viewer.table_closed(self.id)
        for order in self._take_waiting():
            order.reply(why)
