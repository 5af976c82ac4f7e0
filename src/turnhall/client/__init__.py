"""Play on a Turnhall server from Python."""

from turnhall.client.blocking import Client, Table
from turnhall.client.client import AsyncClient
from turnhall.client.messages import Event, State
from turnhall.client.refusal import Refusal
from turnhall.client.table import AsyncTable
from turnhall.protocol.messages import Listing, Page, Player, Seeking
from turnhall.protocol.messages import TableMessage as Room
from turnhall.protocol.replies import GameInfo, MatchPlayer, Me, MyTable, Profile, Standing
from turnhall.protocol.replies import GameRating as Rating
from turnhall.protocol.replies import MatchSummary as Summary
from turnhall.protocol.settings import TimeControl as Clock
from turnhall.protocol.user import User
from turnhall.protocol.vocabulary import ChatLine, Declined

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
    "MatchPlayer",
    "Me",
    "MyTable",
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
