"""Make the `table` message: who sits where, and what they have offered and said."""

from hashlib import sha256

from msgspec import Raw
from msgspec.structs import asdict, replace

from turnhall.hall.table.absence import claimable
from turnhall.hall.table.blocks import Blocks
from turnhall.hall.table.chat import heard_by, unmuted
from turnhall.hall.table.creator import acting_creator
from turnhall.hall.table.patches import Patches
from turnhall.hall.table.presence import Presence
from turnhall.hall.table.room import Chair
from turnhall.hall.table.series import points_of
from turnhall.hall.table.starting import is_at_hand
from turnhall.hall.table.table import Table
from turnhall.hall.table.teams import fixed_teams
from turnhall.protocol.messages import Invited, Listing, Player, TableMessage, encode, tag_of
from turnhall.protocol.vocabulary import ChatLine
from turnhall.records.ratings import Rating
from turnhall.rules.outcome import Seat


def listing(
    table: Table, presence: Presence, ratings: dict[str, Rating], spectators: int, now: float
) -> Listing:
    room = table.room
    gone, points = claimable(table, presence, now), points_of(room.chairs)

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
            points=points[seat],
            rating=rating.points if rating else None,
            provisional=rating.provisional if rating else None,
        )

    kept = room.kept if room.invited else {}
    return Listing(
        id=room.id,
        status=room.status,
        match=room.match,
        players=[player(seat, chair) if chair else None for seat, chair in enumerate(room.chairs)],
        spectators=spectators,
        invited=[Invited(i.user, kept.get(i.user.id), i.declined) for i in room.invited],
        without=room.without,
        paired=room.paired,
        tournament=room.tournament,
        creator=acting_creator(room, presence, now),
        terms=room.terms,
        most_seats=room.most_seats,
        teams=fixed_teams(table.game.rules, room.settings),
        parked=room.parked,
        move_limit=table.move_limit,
        **asdict(replace(room.settings, countdown=room.countdown)),
    )


class TableMessages:
    """Each viewer's `table` at one moment. What viewers share is made and encoded once."""

    def __init__(self, table: Table, public: Listing, blocks: Blocks) -> None:
        self._table, room = table, table.room
        self._blocks = blocks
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
        encoded = Raw(self.whole(shared))
        self._shared = shared
        # Of the part that is the same for everyone.
        self.shared_tag, self.shared_size = tag_of(encoded), len(encoded)
        # By the `id` of what was heard, and who is muted: the lines, and their tag.
        self._chats: dict[tuple[int, tuple[str, ...]], tuple[list[ChatLine], str]] = {}
        self._patches = Patches()

    def message_for(self, user: str | None) -> TableMessage:
        room = self._table.room
        yours, muted = room.held_by(user), room.mutes.get(user or "", ())
        offered = [offer for offer, seat in room.offered if seat in yours]
        chat, chat_tag = self._chat(user, muted)
        tag = f"{tag_of((self.shared_tag, yours, offered, muted))}-{chat_tag}"
        return replace(self._shared, yours=yours, offered=offered, chat=chat, muted=muted, tag=tag)

    def whole(self, message: TableMessage) -> bytes:
        """Encode one of these messages."""
        return encode(replace(message, players=self._players))

    def patched(self, old: TableMessage, message: TableMessage) -> bytes:
        """Encode one of these messages as a patch, for a viewer who was last sent `old`."""
        return encode(self._patches.between(old, message))

    def _chat(self, user: str | None, muted: tuple[str, ...]) -> tuple[list[ChatLine], str]:
        heard = heard_by(self._table, user)
        if blocked := self._blocks.blocked_by(user):
            muted += tuple(sorted({line.user.id for line in heard.lines} & blocked))
        if (key := (id(heard), muted)) not in self._chats:
            lines = unmuted(heard, muted)
            self._chats[key] = lines, tag_of(lines)
        return self._chats[key]


def differ_only_in_chat(tag: str, other: str) -> bool:
    """Compare two `table` messages by their tags."""
    return tag.partition("-")[0] == other.partition("-")[0]
