"""Make the `table` message: who sits where, and what they have offered and said."""

from hashlib import sha256

from msgspec.structs import asdict, replace

from turnhall.hall.table.absence import claimable
from turnhall.hall.table.chat import heard_by
from turnhall.hall.table.presence import Presence
from turnhall.hall.table.room import Chair
from turnhall.hall.table.seating import is_at_hand
from turnhall.hall.table.table import Table
from turnhall.protocol.messages import (
    Listing,
    Player,
    TableMessage,
    tag_of,
)
from turnhall.records.ratings import Rating
from turnhall.rules.outcome import Seat


def listing(
    table: Table, presence: Presence, ratings: dict[str, Rating], spectators: int, now: float
) -> Listing:
    room = table.room
    gone = claimable(table, presence, now)

    def player(seat: Seat, chair: Chair) -> Player:
        user = room.user_at(seat) or ""
        rating = ratings.get(user)
        return Player(
            seat=seat,
            user=chair.user,
            bot=chair.bot,
            colour=chair.colour,
            cursor=presence.cursors.get(user),
            ready=chair.ready and is_at_hand(room, chair, presence, now),
            present=chair.bot is not None or (not chair.left and presence.is_here(user, now)),
            left=chair.left,
            claimable=seat in gone,
            rating=rating.points if rating else None,
            provisional=rating.provisional if rating else None,
        )

    return Listing(
        id=room.id,
        status=room.status,
        match=room.match,
        players=[player(seat, chair) if chair else None for seat, chair in enumerate(room.chairs)],
        spectators=spectators,
        without=room.without,
        paired=room.paired,
        parked=room.parked,
        move_limit=table.move_limit,
        **asdict(replace(room.settings, countdown=room.countdown)),
    )


def table_message(table: Table, public: Listing, user: str | None) -> TableMessage:
    room = table.room
    muted = room.mutes.get(user or "", ())
    message = TableMessage(
        **asdict(public),
        table=room.id,
        code=room.code,
        edition=None if room.parked else table.game.edition,
        seed_hash=sha256(table.position.seed).hexdigest() if table.position else None,
        yours=room.held_by(user),
        draw_offers=room.draw_offers,
        takeback_offers=room.takeback_offers,
        offered=[offer for offer, seat in room.offered if seat in room.held_by(user)],
        declined=room.declined,
        chat=heard_by(room, is_player=bool(room.seats_of(user)), muted=muted),
        muted=muted,
    )
    message.tag = tag_of(message)
    return message
