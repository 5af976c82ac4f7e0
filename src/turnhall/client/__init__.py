"""Play on a Turnhall server from Python."""

from turnhall.client.blocking import Client, Table
from turnhall.client.client import AsyncClient
from turnhall.client.messages import (
    Absence,
    Channel,
    Clock,
    Event,
    Frame,
    GameInfo,
    Invitation,
    Invited,
    Listing,
    Me,
    PastEvent,
    Player,
    Profile,
    Rating,
    Room,
    SeatName,
    Seeking,
    State,
    Stay,
    Summary,
    Timer,
)
from turnhall.client.refusal import Refusal
from turnhall.client.table import AsyncTable
from turnhall.client.tournaments import Tournament, TournamentListing
from turnhall.protocol.messages import Page
from turnhall.protocol.notices import Inbox, Notice
from turnhall.protocol.people import Online, Person, Stats, Totals
from turnhall.protocol.replies import Standing
from turnhall.protocol.tournaments import Bye, Pairing, Placing
from turnhall.protocol.user import User
from turnhall.protocol.vocabulary import ChatLine, Declined

__all__ = [
    "Absence",
    "AsyncClient",
    "AsyncTable",
    "Bye",
    "Channel",
    "ChatLine",
    "Client",
    "Clock",
    "Declined",
    "Event",
    "Frame",
    "GameInfo",
    "Inbox",
    "Invitation",
    "Invited",
    "Listing",
    "Me",
    "Notice",
    "Online",
    "Page",
    "Pairing",
    "PastEvent",
    "Person",
    "Placing",
    "Player",
    "Profile",
    "Rating",
    "Refusal",
    "Room",
    "SeatName",
    "Seeking",
    "Standing",
    "State",
    "Stats",
    "Stay",
    "Summary",
    "Table",
    "Timer",
    "Totals",
    "Tournament",
    "TournamentListing",
    "User",
]
