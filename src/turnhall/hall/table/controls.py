"""What a table's creator can do before a match: start it, remove, move seats, change settings."""

from collections.abc import Iterable, Sequence

from msgspec import UNSET
from msgspec.structs import replace

from turnhall.hall.table.creator import acting_creator
from turnhall.hall.table.draft import Draft
from turnhall.hall.table.resizing import ask_again, resize
from turnhall.hall.table.room import Chair, Room
from turnhall.hall.table.seating import admit
from turnhall.hall.table.starting import advance, clear_match, start_match
from turnhall.language import tr
from turnhall.protocol import commands
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.settings import Settings, read_settings
from turnhall.protocol.user import User
from turnhall.rules.entry import Entry
from turnhall.rules.outcome import Seat

# How many removed users a table remembers. The room is stored whole, so it must stay small.
_MOST_BARRED = 100
_MOST_NAMED = 5


def start(draft: Draft, user: User, command: commands.Start) -> None:
    """Begin with those who are there."""
    _check_creator(draft, user, "start the match")
    if draft.room.in_match:
        return
    if draft.table.position:
        draft.require("rematch")
        if not all(chair and not chair.left for chair in draft.room.chairs) or _away(draft, user):
            clear_match(draft)
    if (away := _away(draft, user)) and not command.unseat_away:
        names = _names(map(draft.chair, away))
        raise Refusal("forbidden", f"Away just now: {names}. Wait, or start without them.")
    for seat in away:
        draft.seat(seat, None)
    is_cut = _cut_seats(draft)
    if draft.room.settings.rated:
        _start_rated(draft, user, is_cut=is_cut)
    else:
        start_match(draft)


def remove(draft: Draft, user: User, command: commands.Remove) -> None:
    """Free a seat, and every other that its player holds."""
    if draft.room.is_drop_in and draft.room.in_match:
        _remove_bot(draft, user, command)
        return
    _check_private(draft, user, "remove a player")
    seat = _read_seat(draft.room, command.seat)
    removed = draft.room.user_at(seat)
    if command.user not in (None, removed):
        raise Refusal("stale_turn", "That player is no longer in that seat.")
    if draft.room.chairs[seat] is None:
        raise Refusal("bad_request", f"Nobody sits in seat {seat}.")
    if removed == user.id:
        raise Refusal("bad_request", "That seat is your own. Leave, to give it up.")
    _check_between_matches(draft)
    for each in draft.room.seats_of(removed) or (seat,):
        draft.seat(each, None)
    # Someone who stands in for the creator cannot keep them out.
    if removed and command.bar and removed != draft.room.creator:
        draft.change(barred=(*draft.room.barred, removed)[-_MOST_BARRED:])
    _gather(draft)
    advance(draft)


def move_seat(draft: Draft, user: User, command: commands.MoveSeat) -> None:
    """Swap two seats. Any player may move to a free seat, or a bot's."""
    room, mine = draft.room, draft.seats_held(user.id)
    seat, to = _read_seat(room, command.seat), _read_seat(room, command.to)
    mover, other = room.chairs[seat], room.chairs[to]
    if seat not in mine or (other and other.user and not other.left and to not in mine):
        _check_private(draft, user, "move another player")
    if mover is None:
        raise Refusal("bad_request", f"Nobody sits in seat {seat}.")
    if draft.table.position and not is_creator(draft, user) and not room.in_match:
        raise Refusal("forbidden", "Seats can change once the table is back in its waiting room.")
    _check_between_matches(draft)
    draft.seat(seat, other)
    draft.seat(to, mover)
    if room.settings.rated and seat != to:
        ask_again(draft, but=user.id)
    _gather(draft)
    advance(draft)


def configure(draft: Draft, user: User, command: commands.Configure) -> None:
    """Change the settings that are given, and ask the others to agree to them."""
    _check_private(draft, user, "change the settings")
    _check_between_matches(draft)
    _gather(draft)
    room = draft.room
    settings = _read_changes(draft, command)
    _check_all_fit(room, settings)
    if replace(settings, countdown=room.settings.countdown) != room.settings:
        _check_others_can_agree(room, user)
        ask_again(draft, but=user.id)
    if command.seats is not None:
        draft.change(most_seats=None)
    resize(draft, settings)
    advance(draft)


def _remove_bot(draft: Draft, user: User, command: commands.Remove) -> None:
    """Make room for a person in a running match. Where a seek made the table, any player can."""
    room = draft.room
    if room.creator:
        _check_creator(draft, user, "remove a bot")
    draft.seats_held(user.id)
    chair = room.chairs[_read_seat(room, command.seat)]
    if command.user or not (chair and chair.bot):
        raise Refusal("forbidden", "Only a bot can be removed from a running match.")
    draft.enter(Entry("abandon", command.seat))


def is_creator(draft: Draft, user: User) -> bool:
    # A request over HTTP shows that the creator is back, if nothing else has.
    creators = draft.room.creator, acting_creator(draft.room, draft.presence, draft.now)
    return user.id in creators and user.id in draft.room.held


def _check_creator(draft: Draft, user: User, what: str) -> None:
    if not is_creator(draft, user):
        raise Refusal("forbidden", f"Only the table's creator can {what}.")


def _check_private(draft: Draft, user: User, what: str) -> None:
    _check_creator(draft, user, what)
    if draft.room.settings.public:
        raise Refusal("forbidden", f"At a public table, nobody can {what}.")


def _check_between_matches(draft: Draft) -> None:
    if draft.room.in_match:
        raise Refusal("forbidden", "The match has already started.")
    if draft.table.position:
        draft.require("rematch")


def _gather(draft: Draft) -> None:
    """Go back to the waiting room, so that nobody is shown the secrets of another's old seat."""
    if draft.table.position:
        clear_match(draft)


def _read_seat(room: Room, seat: Seat) -> Seat:
    if not 0 <= seat < len(room.chairs):
        raise Refusal("bad_request", f"The seats are 0 to {len(room.chairs) - 1}, not {seat}.")
    return seat


def _away(draft: Draft, creator: User) -> list[Seat]:
    """The seats whose players would not know of a start. By days, Ready is enough."""
    room = draft.room
    return [
        seat
        for seat, chair in enumerate(room.chairs)
        if chair and chair.user and chair.user.id != creator.id
        if not draft.presence.is_here(chair.user.id, draft.now)
        if not (chair.ready and room.settings.is_correspondence)
    ]


def _cut_seats(draft: Draft) -> bool:
    """Take the free seats away, and say whether there were any. A `DropIn` table keeps them."""
    room, game = draft.room, draft.before.game
    count, fewest = sum(map(bool, room.chairs)), room.settings.fewest_players
    allowed = [n for n in game.rules.game.seat_counts if n > 1 or not room.settings.rated]
    if count < fewest if fewest else count not in allowed:
        raise _wrong_count(game.title, count, fewest, allowed)
    if fewest or count == len(room.chairs):
        return False
    draft.change(most_seats=room.most_seats or len(room.chairs))
    resize(draft, replace(room.settings, seats=count))
    return True


def _start_rated(draft: Draft, creator: User, *, is_cut: bool) -> None:
    """Ratings are at stake, so each player agrees to the terms, and the seats are one of them."""
    if is_cut:
        _check_others_can_agree(draft.room, creator)
        ask_again(draft)
    elif unready := [chair for chair in _others(draft.room, creator) if not chair.ready]:
        raise Refusal("forbidden", f"A rated match waits for Ready from {_names(unready)}.")
    for seat in draft.room.held_by(creator.id):
        draft.change_chair(seat, ready=True)
    advance(draft)


def _read_changes(draft: Draft, command: commands.Configure) -> Settings:
    old = draft.room.settings
    terms = read_settings(
        draft.before.game.rules,
        old.options | (command.options or {}),
        old.seats if command.seats is None else command.seats,
        old.clock if command.clock is UNSET else command.clock,
        rated=old.rated if command.rated is None else command.rated,
    )
    countdown = old.countdown if command.countdown is None else command.countdown
    return replace(terms, public=bool(command.public), countdown=countdown)


def _check_all_fit(room: Room, settings: Settings) -> None:
    seated = [chair for chair in room.chairs if chair]
    if len(seated) > settings.seats:
        why = f"{len(seated)} players do not fit in {settings.seats} seats. Remove someone first."
        raise Refusal("bad_request", why)
    if len(seated) + len(room.pending) > settings.seats:
        why = tr("Those you have invited would not fit. Withdraw an invitation first.")
        raise Refusal("bad_request", why)
    if settings.rated and any(each.user.guest for each in room.pending.values()):
        why = tr("A guest is invited, and only registered users play rated.")
        raise Refusal("forbidden", why)
    if settings.rated and len(room.held) < len(seated):
        raise Refusal("bad_request", "A rated match needs a different person in every seat.")
    for chair in seated:
        if chair.user:
            admit(settings, chair.user)


def _check_others_can_agree(room: Room, creator: User) -> None:
    """A gateway's client is not shown the terms, and with no colours nobody is asked for Ready."""
    if unasked := [c for c in _others(room, creator) if c.gateway or "colours" in room.without]:
        raise Refusal("forbidden", f"This table cannot ask {_names(unasked)} to agree to a change.")


def _others(room: Room, creator: User) -> list[Chair]:
    return [chair for chair in room.chairs if chair and chair.user and chair.user.id != creator.id]


def _names(chairs: Iterable[Chair]) -> str:
    names = list(dict.fromkeys(chair.user.name for chair in chairs if chair.user))
    more = ", …" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _wrong_count(game: str, count: int, fewest: int | None, allowed: Sequence[int]) -> Refusal:
    if fewest:
        return Refusal("bad_request", f"{game} takes {fewest} or more players, not {count}.")
    *others, most = sorted(set(allowed))
    if not others:
        return Refusal("bad_request", f"{game} takes {most} players, not {count}.")
    if len(others) > 1 and most - (least := others[0]) == len(others):
        return Refusal("bad_request", f"{game} takes {least} to {most} players, not {count}.")
    fewer = ", ".join(map(str, others))
    return Refusal("bad_request", f"{game} takes {fewer} or {most} players, not {count}.")
