"""Make the `table` message: who sits where, and what they have offered and said."""

from hashlib import sha256

from msgspec import Raw
from msgspec.structs import asdict, replace

from turnhall.hall.table.absence import claimable
from turnhall.hall.table.chat import heard_by
from turnhall.hall.table.patches import Patches
from turnhall.hall.table.presence import Presence
from turnhall.hall.table.room import Chair
from turnhall.hall.table.seating import is_at_hand
from turnhall.hall.table.table import Table
from turnhall.hall.table.teams import fixed_teams
from turnhall.protocol.messages import Listing, Player, TableMessage, encode, tag_of
from turnhall.records.ratings import Rating
from turnhall.rules.outcome import Seat


def listing(
    table: Table, presence: Presence, ratings: dict[str, Rating], spectators: int, now: float
) -> Listing:
    room = table.room
    gone = claimable(table, presence, now)

    def player(seat: Seat, chair: Chair) -> Player:
        user = chair.user.id if chair.user else ""
        rating = ratings.get(user) if room.settings.rated else None
        is_here = user in presence.connections or presence.is_here(user, now)
        return Player(
            seat=seat,
            user=chair.user,
            bot=chair.bot,
            colour=chair.colour,
            cursor=presence.cursors.get(user),
            ready=chair.ready and (is_here or is_at_hand(room, chair, presence, now)),
            present=chair.bot is not None or (is_here and not chair.left),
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
        creator=room.creator if room.held_by(room.creator) else None,
        most_seats=room.most_seats,
        teams=fixed_teams(table.game.rules, room.settings),
        parked=room.parked,
        move_limit=table.move_limit,
        **asdict(replace(room.settings, countdown=room.countdown)),
    )


class TableMessages:
    """Each viewer's `table` at one moment. What viewers share is made and encoded once."""

    def __init__(self, table: Table, public: Listing) -> None:
        self._room = room = table.room
        self._players = Raw(encode(public.players))
        shared = TableMessage(
            **asdict(public),
            table=room.id,
            code=room.code,
            edition=None if room.parked else table.game.edition,
            seed_hash=sha256(table.position.seed).hexdigest() if table.position else None,
            draw_offers=room.draw_offers,
            takeback_offers=room.takeback_offers,
            declined=room.declined,
            yours=(),
            offered=[],
            chat=[],
            muted=(),
        )
        self._shared = replace(shared, tag=tag_of(replace(shared, players=self._players)))
        self._by_hearing: dict[tuple[bool, tuple[str, ...]], TableMessage] = {}
        self._patches = Patches()

    def message_for(self, user: str | None) -> TableMessage:
        room, yours = self._room, self._room.held_by(user)
        heard = self._with_chat(bool(room.seats_of(user)), room.mutes.get(user or "", ()))
        offered = [offer for offer, seat in room.offered if seat in yours]
        return replace(heard, yours=yours, offered=offered, tag=tag_of((heard.tag, yours, offered)))

    def whole(self, message: TableMessage) -> bytes:
        """Encode one of these messages."""
        return encode(replace(message, players=self._players))

    def patched(self, old: TableMessage, message: TableMessage) -> bytes:
        """Encode one of these messages as a patch, for a viewer who was last sent `old`."""
        return encode(self._patches.between(old, message))

    def _with_chat(self, is_player: bool, muted: tuple[str, ...]) -> TableMessage:
        message = self._by_hearing.get((is_player, muted))
        if message is None:
            chat = heard_by(self._room, is_player=is_player, muted=muted)
            tag = tag_of((self._shared.tag, chat, muted))
            message = replace(self._shared, chat=chat, muted=muted, tag=tag)
            self._by_hearing[is_player, muted] = message
        return message
