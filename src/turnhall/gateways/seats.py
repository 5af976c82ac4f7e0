"""Helpers that the gateways share, for finding seats and opponents."""

from contextlib import suppress
from typing import get_args

from turnhall.gateways.client import Client
from turnhall.hall.table.room import Room
from turnhall.protocol.commands import Claim
from turnhall.protocol.messages import Player, TableMessage
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.vocabulary import Offer
from turnhall.store.play import directory

# The `without` of a client that can only move.
NO_OFFERS: tuple[Offer, ...] = get_args(Offer)


def opponent_at(table: TableMessage) -> Player | None:
    return next((p for p in table.players if p and p.seat not in table.yours), None)


async def own_tables(client: Client) -> list[Room]:
    """The tables where the user took a seat through this gateway, oldest first."""
    if client.caller is None:
        return []
    user, gateway = client.caller.user.id, client.gateway.name
    rooms = await client.gateway.site.database.read(directory.tables_of, user)
    return [
        room
        for room in rooms
        if any(c and c.user and (c.user.id, c.gateway) == (user, gateway) for c in room.chairs)
    ]


def can_claim(table: TableMessage) -> bool:
    others = (player for player in table.players if player and player.seat not in table.yours)
    return bool(table.yours) and any(player.claimable for player in others)


def claim_if_vanished(client: Client, table: TableMessage) -> None:
    """Claim the match if the opponent has gone. The client cannot, and would wait for ever."""

    async def claim() -> None:
        # They may have come back since.
        with suppress(Refusal):
            await client.insist(Claim(table=table.id, match=table.match))

    if can_claim(table):
        client.later(claim)
