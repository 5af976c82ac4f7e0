"""Take a seat, give it up, and say whether you are ready."""

from msgspec.structs import replace

from turnhall.hall.table import abandoning, drop_in
from turnhall.hall.table.colours import coloured
from turnhall.hall.table.draft import Draft
from turnhall.hall.table.room import Chair
from turnhall.hall.table.starting import advance, clear_match, has_begun
from turnhall.hall.table.writes import Notify
from turnhall.language import tr
from turnhall.protocol import commands
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.settings import Settings
from turnhall.protocol.user import User
from turnhall.rules.entry import Entry
from turnhall.rules.outcome import Seat
from turnhall.rules.rulebook import Rulebook


def admit(settings: Settings, user: User) -> None:
    if settings.rated and user.guest:
        raise Refusal("forbidden", "Only registered users play rated. Register first.")


def admit_bots(rules: Rulebook) -> None:
    if not rules.game.refereed:
        raise Refusal(
            "bad_request", f"The rules of {rules.game.name} are not here: it has no bots."
        )
    if not rules.has_bots:
        raise Refusal("bad_request", f"{rules.game.title} has no bots: only people play it.")


def join(draft: Draft, user: User, command: commands.Join, gateway: str | None = None) -> None:
    """Take a free seat, or the one that was left. Someone who holds one changes nothing."""
    room = draft.room
    if room.held_by(user.id):
        return
    if user.id in room.barred:
        raise Refusal("forbidden", "You were removed from this table.")
    # A standing seek has no creator, who could remove someone that sits down and does no more.
    is_ready = room.is_standing_seek or (command.ready and command.terms in (None, room.terms))
    if seats := room.seats_of(user.id):
        # What a table offers is fixed for the match.
        chosen = {} if room.in_match else {"ready": is_ready, "without": command.without}
        for seat in seats:
            draft.change_chair(seat, left=False, gateway=gateway, **chosen)
    else:
        admit(room.settings, user)
        chair = Chair(user, ready=is_ready, without=command.without, gateway=gateway)
        _sit(draft, _chosen_seat(draft, user.id, command.seat), chair)
    draft.presence.linger(user.id, draft.now)
    advance(draft)
    if room.is_standing_seek and draft.room.in_match:
        _tell_paired(draft, room.members())


def _tell_paired(draft: Draft, seekers: frozenset[str]) -> None:
    """Put a notice in the inboxes of those whose standing seek has become a match."""
    room = draft.room
    draft.writes += [
        Notify(user, "paired", draft.wall, room.id, room.match, game=room.settings.game)
        for user in sorted(seekers)
    ]


def add_bot(draft: Draft, user: User, command: commands.AddBot) -> None:
    draft.seats_held(user.id)
    admit_bots(draft.before.game.rules)
    if draft.room.settings.rated:
        raise Refusal("forbidden", "A rated match needs a person in every seat.")
    _sit(draft, _free_seats(draft)[-1], Chair(bot=command.level, ready=True))
    advance(draft)


def leave(draft: Draft, user: User, command: commands.Leave) -> None:
    if not draft.room.seats_of(user.id):
        draft.seats_held(user.id)
    if draft.room.tournament:
        # A ban may reach its table before the match has begun, and must forfeit it.
        advance(draft)
    for seat in draft.room.held_by(user.id):
        if draft.room.in_match and _has_something_to_give_up(draft, seat):
            draft.enter(Entry("abandon", seat) if has_begun(draft) else Entry("abort"))
            abandoning.note(draft, seat)
        if draft.table.position and draft.room.chairs[seat]:
            draft.change_chair(seat, left=True, ready=False)
        else:
            draft.seat(seat, None)
    if draft.room.has_parted:
        draft.change(chairs=tuple(c and replace(c, ready=False) for c in draft.room.chairs))
    draft.set(closed=not (draft.table.position or draft.room.members() or draft.room.keeper))
    advance(draft)


def ready(draft: Draft, user: User, command: commands.Ready) -> None:
    seats = draft.seats_held(user.id)
    if draft.room.in_match:
        return
    if command.terms not in (None, draft.room.terms):
        raise Refusal("stale_turn", "The table has just changed. Say again if you are ready.")
    if draft.table.position:
        draft.require("rematch")
    for seat in seats:
        draft.change_chair(seat, ready=True)
    if any(chair and chair.left for chair in draft.room.chairs):
        clear_match(draft)
    advance(draft)


def unready(draft: Draft, user: User, command: commands.Unready) -> None:
    seats = draft.seats_held(user.id)
    if draft.room.in_match:
        raise Refusal("forbidden", "The match has already started.")
    for seat in seats:
        draft.change_chair(seat, ready=False)


def _has_something_to_give_up(draft: Draft, seat: Seat) -> bool:
    """Someone who is out of a `DropIn` match still has a chair."""
    position = draft.running()
    return position.is_taken(seat) if draft.room.is_drop_in else position.in_play(seat)


def _sit(draft: Draft, seat: Seat, chair: Chair) -> None:
    """Fill a free chair. In a running match, its occupant plays at once."""
    if not draft.room.in_match:
        draft.seat(seat, chair)
        return
    # What a table offers is fixed for the match.
    draft.seat(seat, replace(chair, ready=chair.bot is not None, without=()))
    draft.change(chairs=tuple(coloured([*draft.room.chairs], {})))
    drop_in.deal_in(draft, seat)


def _chosen_seat(draft: Draft, user: str, seat: Seat | None) -> Seat:
    """The seat that a newcomer asked for, or else the one kept for them, or the first free."""
    seats = len(draft.room.chairs)
    if seat is not None and not 0 <= seat < seats:
        raise Refusal("bad_request", f"The seats are 0 to {seats - 1}.")
    free = _free_seats(draft, user)
    if seat is not None and seat not in free:
        raise Refusal("table_full", "That seat is taken.")
    return free[0] if seat is None else seat


def _free_seats(draft: Draft, user: str = "") -> list[int]:
    """The seats that this user may take, starting with any that is kept for them."""
    if draft.room.tournament:
        raise Refusal("forbidden", tr("The seats at this table are for a tournament's entrants."))
    if draft.room.status == "over":
        draft.require("rematch")
        clear_match(draft)
    kept, free = draft.room.kept, draft.room.open_seats
    if user in kept:
        return [kept[user], *free]
    if kept and not free:
        raise Refusal("table_full", tr("The free seats here are kept for invited players."))
    if not free:
        raise Refusal("table_full", "Every seat at this table is taken.")
    return free
