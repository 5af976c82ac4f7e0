"""Play on a Turnhall server from Python."""

from turnhall.client.blocking import Client, Table
from turnhall.client.client import AsyncClient
from turnhall.client.messages import (
    ChatLine,
    Clock,
    Declined,
    Event,
    GameInfo,
    Listing,
    Me,
    Page,
    Player,
    Profile,
    Rating,
    Room,
    Seeking,
    Standing,
    State,
    Summary,
    User,
)
from turnhall.client.refusal import Refusal
from turnhall.client.table import AsyncTable

__all__ = [
    "AsyncClient",
    "AsyncTable",
    "ChatLine",
    "Client",
    "Clock",
    "Declined",
    "Event",
    "GameInfo",
    "Listing",
    "Me",
    "Page",
    "Player",
    "Profile",
    "Rating",
    "Refusal",
    "Room",
    "Seeking",
    "Standing",
    "State",
    "Summary",
    "Table",
    "User",
]
