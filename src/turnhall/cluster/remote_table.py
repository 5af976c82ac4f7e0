"""Forwards this node's clients to a table on another node, and follows it when it moves."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from operator import attrgetter

from msgspec import Struct

from turnhall.cluster.messages import (
    Closed,
    Deliver,
    Done,
    NotHere,
    Refused,
    RunCommand,
    ToRequester,
    Watch,
)
from turnhall.cluster.requester import Requester, no_answer, numbers
from turnhall.hall.hall import Hall
from turnhall.hall.live import LiveTable, Reply, Viewer
from turnhall.hall.storage.interface import Elsewhere
from turnhall.protocol.commands import Command
from turnhall.protocol.messages import Error, encode
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.user import User
from turnhall.server.router import FOLLOW_SECONDS, RETRY_SECONDS, Answer


class _PendingCommand(Struct):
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
    patches: bool
    lines: bool
    reply: Reply | None
    since: float
    n: int = -1

    def answer(self, refusal: Refusal | None) -> None:
        reply, self.reply = self.reply, None
        if reply:
            reply(refusal)


class RemoteTable:
    def __init__(
        self,
        hall: Hall,
        place: Elsewhere,
        reach: Callable[[str], Requester],
        done: Callable[[], object],
    ) -> None:
        self.id, self.game = place.table, hall.games.get(place.game)
        self._hall = hall
        self._reach = reach
        self._done = done
        self._watchers: dict[Viewer, _Watcher] = {}
        self._waiting: list[_PendingCommand] = []
        self._in_flight = 0
        self._search: asyncio.Task[None] | None = None
        # Our end of the stream to its node, while that is known.
        self.requester = reach(place.node) if place.node else None
        if self.requester is None:
            self._search = asyncio.create_task(self._find())

    @property
    def is_idle(self) -> bool:
        return not (self._watchers or self._waiting or self._in_flight or self._search)

    def command(self, user: User, command: Command, reply: Reply, lag: float) -> None:
        self._send(_PendingCommand(next(numbers), user, command, reply, lag, time.monotonic()))

    def watch(
        self,
        viewer: Viewer,
        user: str | None,
        after: int | None,
        patches: bool,
        lines: bool,
        reply: Reply | None,
    ) -> None:
        old = self._watchers.get(viewer)
        watcher = self._watchers[viewer] = _Watcher(
            viewer, user, after, patches, lines, reply, time.monotonic()
        )
        self._send_watch(watcher)
        if old:
            self._drop(old)

    def unwatch(self, viewer: Viewer) -> None:
        if watcher := self._watchers.pop(viewer, None):
            self._drop(watcher)

    def lose(self, requester: Requester | None) -> None:
        """Look for the table again, since it is no longer at the end of this stream."""
        if requester and requester is self.requester:
            self.requester = None
            for watcher in self._watchers.values():
                requester.cancel(watcher.n)
            self._search = asyncio.create_task(self._find())

    def close(self) -> None:
        if self._search:
            self._search.cancel()

    def current_requester(self) -> Requester | None:
        if self.requester and self.requester.stream.is_broken:
            self.lose(self.requester)
        return self.requester

    def _send(self, pending: _PendingCommand) -> None:
        if requester := self.current_requester():
            self._in_flight += 1
            message = RunCommand(
                pending.n, self.id, pending.user, encode(pending.command), pending.lag
            )
            requester.send(message, partial(self._command_answered, requester, pending))
        else:
            self._waiting.append(pending)

    def _command_answered(
        self, requester: Requester, pending: _PendingCommand, message: ToRequester
    ) -> None:
        requester.listeners.pop(pending.n, None)
        self._in_flight -= 1
        if type(message) is Done:
            pending.reply(None)
        elif type(message) is Refused:
            pending.reply(Refusal(message.code, message.message))
        else:
            self.lose(requester)
            if type(message) is NotHere:
                self._waiting.append(pending)
            else:
                pending.reply(no_answer())

    def _send_watch(self, watcher: _Watcher) -> None:
        if requester := self.current_requester():
            watcher.n = next(numbers)
            message = Watch(
                watcher.n, self.id, watcher.user, watcher.version, watcher.patches, watcher.lines
            )
            requester.send(message, partial(self._watch_answered, requester, watcher))

    def _watch_answered(
        self, requester: Requester, watcher: _Watcher, message: ToRequester
    ) -> None:
        if type(message) is Deliver:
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
            self.lose(requester)

    def _drop(self, watcher: _Watcher) -> None:
        watcher.answer(None)
        if self.requester:
            self.requester.cancel(watcher.n)

    async def _find(self) -> None:
        """Find the table's node, once no command is in flight, so that commands stay in order."""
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
                    return self._give_up(why)
                await asyncio.sleep(2 * RETRY_SECONDS)
                continue
            if isinstance(place, LiveTable):
                if not place.is_gone:
                    return self._hand_to(place)
            elif place.node:
                return self._resume(self._reach(place.node))

    def _give_up_on_old(self) -> None:
        too_old = time.monotonic() - FOLLOW_SECONDS
        late = [pending for pending in self._waiting if pending.since < too_old]
        self._waiting = [pending for pending in self._waiting if pending.since >= too_old]
        for pending in late:
            pending.reply(no_answer())
        for watcher in [w for w in self._watchers.values() if w.reply and w.since < too_old]:
            watcher.answer(no_answer())

    def _take_waiting(self) -> list[_PendingCommand]:
        waiting, self._waiting, self._search = self._waiting, [], None
        return sorted(waiting, key=attrgetter("n"))

    def _resume(self, requester: Requester) -> None:
        self.requester = requester
        for watcher in self._watchers.values():
            self._send_watch(watcher)
        for pending in self._take_waiting():
            self._send(pending)

    def _hand_to(self, live: LiveTable) -> None:
        """Pass the watchers and commands to the table, which has come to this node."""
        self._done()
        for watcher in list(self._watchers.values()):
            self._hall.attendance.watch(
                live, watcher.viewer, watcher.user, watcher.version, watcher.patches, watcher.lines
            )
            watcher.answer(None)
        for pending in self._take_waiting():
            self._hall.command(live, pending.user, pending.command, pending.reply, pending.lag)

    def _give_up(self, why: Refusal) -> None:
        self._done()
        for watcher in list(self._watchers.values()):
            if watcher.reply:
                watcher.answer(why)
            else:
                watcher.viewer.send(encode(Error.of(why, self.id)))
            watcher.viewer.table_closed(self.id)
        for pending in self._take_waiting():
            pending.reply(why)
