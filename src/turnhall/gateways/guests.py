"""Make guests for clients that cannot reconnect, and free their seats when they disconnect."""

import asyncio
import re
from contextlib import suppress

from turnhall.accounts.accounts import Caller
from turnhall.protocol.commands import Leave
from turnhall.protocol.messages import Player
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.text import MAX_NAME, poses_as_site, random_code, read_line
from turnhall.server.api import Call
from turnhall.server.api.seeks import GetMe
from turnhall.server.site import Site

# How long a gateway waits before it repeats a request that was `unavailable`.
RETRY_SECONDS = 0.5
_TAG_LENGTH = 4
_TAG = re.compile(rf" #\w{{{_TAG_LENGTH}}}$")
MAX_NICKNAME = MAX_NAME - len(" #") - _TAG_LENGTH


class Guests:
    def __init__(self, site: Site, realm: str) -> None:
        self._site = site
        self._realm = realm
        self._accounts = site.accounts.within(realm)

    async def admit(self, nickname: str | None, address: str) -> Caller:
        """Make a guest. The nickname gets a tag, so it can be reused and takes nobody's name."""
        while True:
            name = None if nickname is None else _tagged(nickname)
            try:
                session = await self._accounts.new_guest(name, address)
            except Refusal as refusal:
                if refusal.code != "name_taken":
                    raise
            else:
                return await self._accounts.identify(session.token)

    async def dismiss(self, guest: Caller) -> None:
        """Give up all the guest's seats, as soon as that can be stored."""
        call = Call(self._site, guest, "")
        while True:
            try:
                for table in (await call.run(GetMe())).tables:
                    await _leave(call, table.id)
                await self._site.users.forget(guest.token)
                return
            except Refusal:
                await asyncio.sleep(RETRY_SECONDS)

    async def dismiss_stranded(self) -> None:
        """Free the seats of guests left over from a killed server, so nobody is seated with one."""
        # If the store is down, their tables expire like any others.
        with suppress(Refusal, TimeoutError):
            stranded = await self._site.users.guests_of(self._realm)
            await asyncio.wait_for(asyncio.gather(*map(self.dismiss, stranded)), 10)


def nickname_of(player: Player) -> str:
    if player.user is None:
        return f"Bot ({player.bot})"
    return _TAG.sub("", player.user.name) if player.user.guest else player.user.name


def _tagged(nickname: str) -> str:
    line = read_line(nickname, "A name", 200)
    name = f"{line[:MAX_NICKNAME]} #{random_code(_TAG_LENGTH)}"
    if poses_as_site(name):
        raise Refusal("name_taken", "That name is reserved. Choose another.")
    return name


async def _leave(call: Call, table: str) -> None:
    try:
        await call.run(Leave(table=table))
    except Refusal as refusal:
        if refusal.code == "unavailable":
            raise
