"""In a cluster, forward one relay client's messages to and from its mailbox at the leader."""

import asyncio
import itertools
import secrets
import time
from contextlib import suppress
from typing import Any

from turnhall.accounts.accounts import Caller
from turnhall.gateways.client import Client
from turnhall.gateways.gateway import Gateway
from turnhall.gateways.relay.mailboxes import ABANDONED_SECONDS, Collect, Mail, OpenMailbox, Post
from turnhall.protocol.commands import Request
from turnhall.protocol.refusal import Refusal
from turnhall.server.api.operation import Call
from turnhall.server.router import RETRY_SECONDS
from turnhall.server.wire import Close, Wire


class Forwarder(Client):
    # The member at the other end keeps the client to its rate.
    cost = 0.0

    def __init__(self, gateway: Gateway, wire: Wire, address: str, caller: Caller | None) -> None:
        super().__init__(gateway, wire, address, caller)
        self._mailbox = secrets.token_hex(12)
        self._numbers = itertools.count()
        self._delivering: asyncio.Task[None] | None = None

    async def begin(self) -> None:
        await self._ask(OpenMailbox(mailbox=self._mailbox))
        self._delivering = asyncio.create_task(self._deliver())

    async def obey(self, data: bytes | None) -> None:
        await self._ask(Post(mailbox=self._mailbox, number=next(self._numbers), message=data))

    def refuse(self, refusal: Refusal) -> None:
        self.hang_up(Close.RESTARTING, refusal.message)

    async def finish(self) -> None:
        if self._delivering:
            self._delivering.cancel()
            with suppress(Refusal):
                await self.obey(None)

    async def _deliver(self) -> None:
        mail, count = Mail([], None), 0
        try:
            while mail.farewell is None:
                mail = await self._ask(Collect(mailbox=self._mailbox, after=count))
                count += len(mail.messages)
                for message in mail.messages:
                    self.wire.send(message)
        except Refusal as refusal:
            self.refuse(refusal)
        else:
            self.hang_up(*mail.farewell)

    async def _ask(self, request: Request) -> Any:
        give_up_at = time.monotonic() + ABANDONED_SECONDS
        while True:
            try:
                return await Call(self.gateway.site, None, self.address).run(request)
            except Refusal as refusal:
                if refusal.code != "unavailable" or time.monotonic() > give_up_at:
                    raise
            await asyncio.sleep(RETRY_SECONDS)
