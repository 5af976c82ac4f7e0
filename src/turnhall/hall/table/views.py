"""Turn a committed table into what one viewer may see. All game state leaves through here."""

import math
from hashlib import sha256

from msgspec import UNSET, Raw
from msgspec.structs import asdict, replace

from turnhall.hall.table.absence import claimable
from turnhall.hall.table.chat import heard_by
from turnhall.hall.table.clocks import Clocks
from turnhall.hall.table.moves import may_abort, seat_to_move
from turnhall.hall.table.play import Play
from turnhall.hall.table.presence import Presence
from turnhall.hall.table.room import Chair, Seats
from turnhall.hall.table.seating import is_at_hand
from turnhall.hall.table.table import Table
from turnhall.protocol.messages import (
    NO_MOVES,
    NOTHING,
    Event,
    Listing,
    Player,
    State,
    TableMessage,
    tag_of,
)
from turnhall.records.ratings import Rating
from turnhall.rules.drawing import drawing
from turnhall.rules.outcome import Seat

EVENTS_PER_STATE = 200


def state(table: Table, seats: Seats, after: int, now: float, *, stopped: bool) -> State:
    """The `state` for whoever has these seats, with the events since version `after`."""
    room, play = table.room, table.play
    seat = seats[0] if seats else None
    shown = State(room.id, room.match, table.version, room.status, seat, NOTHING, NO_MOVES)
    if play is None:
        return shown
    position = play.position
    if seats:
        shown.turn = play.turns[seats[0]]
        if len(seats) > 1:
            shown.seat = seat = seat_to_move(position, seats)
        if (play.last_moves[seats[0]] is None or room.parked) and may_abort(table, seats):
            shown.can_abort = "abort" not in room.without or bool(room.parked)
    shown.ply = position.snapshot.ply
    shown.view = position.view(seat)
    shown.events = events(play, seat, after, EVENTS_PER_STATE)
    shown.outcome = position.outcome
    if position.gone:
        shown.out = sorted(set(position.gone))
        if table.game.rules.game.refereed and not position.outcome:
            shown.stand_ins = [seat for seat in shown.out if seat not in position.out] or UNSET
    if room.status == "playing":
        shown.active = position.active
        if seat is not None and seat not in position.gone:
            shown.moves = position.moves.get(seat, NO_MOVES)
            if position.snapshot.undo and "takeback" not in room.without:
                shown.can_take_back = position.last_mover(seats) is not None
    elif room.status == "countdown" and table.next_at < math.inf:
        shown.starts_in = round(max(0.0, table.next_at - now), 3)
    if table.game.draws:
        shown.board = drawing(position, seat, may_move=shown.moves is not NO_MOVES)
    if play.clocks:
        _show_clocks(shown, table, play.clocks, now, stopped=stopped)
    return shown


def events(play: Play, seat: Seat | None, after: int, most: int) -> list[Event]:
    heard: list[Event] = []
    for version, ply, hearer, event in reversed(play.events):
        if version <= after or len(heard) == most:
            break
        if hearer is None or hearer == seat:
            heard.append(Event(version, ply, Raw(event)))
    heard.reverse()
    return heard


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
        seed_hash=sha256(table.play.position.seed).hexdigest() if table.play else None,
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


def _show_clocks(shown: State, table: Table, clocks: Clocks, now: float, *, stopped: bool) -> None:
    room = table.room
    if room.settings.allowance < math.inf:
        shown.clocks = [round(clock.reading(now), 3) for clock in clocks]
        shown.running = [s for s, clock in enumerate(clocks) if clock.is_running and not stopped]
    firsts = zip(clocks, room.first_move_seconds, strict=True)
    due = min((c.deadline(first, 0.0) for c, first in firsts if not c.has_moved), default=math.inf)
    if due < math.inf and not stopped:
        shown.first_move_in = round(max(0.0, due - now), 3)
