"""From sitting down to the first move: joining, leaving, colours, the ready check, rematches."""

import secrets

from msgspec import UNSET
from msgspec.structs import replace

from turnhall.hall.table import abandoning, drop_in
from turnhall.hall.table.clocks import new_clocks
from turnhall.hall.table.draft import Draft
from turnhall.hall.table.entries import log_entry
from turnhall.hall.table.presence import Presence
from turnhall.hall.table.resizing import restore_seats
from turnhall.hall.table.room import Chair, Room
from turnhall.hall.table.teams import fixed_teams, rotated
from turnhall.hall.table.ticks import first_tick
from turnhall.hall.table.writes import Notify, Opening
from turnhall.language import tr
from turnhall.protocol import commands
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.settings import Settings
from turnhall.protocol.user import User
from turnhall.protocol.vocabulary import COLOURS
from turnhall.rules.entry import Entry
from turnhall.rules.match import SEED_BYTES
from turnhall.rules.outcome import Seat
from turnhall.rules.position import Position
from turnhall.rules.rulebook import Rulebook

# How long a first move waits to be timed, for a player whose client cannot show its deadline.
ARRIVAL_SECONDS = 120


def first_chairs(
    settings: Settings, user: User, create: commands.Create, gateway: str | None
) -> list[Chair | None]:
    seats = settings.seats
    if create.seat is None:
        return _chairs_for_others(settings, create)
    if len(create.bots) >= seats:
        raise Refusal("bad_request", f"With you seated, the most bots that fit is {seats - 1}.")
    if settings.rated and (create.bots or create.one_screen):
        raise Refusal("bad_request", "A rated match needs a different person in every seat.")
    admit(settings, user)
    seat = secrets.randbelow(seats) if create.seat == "random" else create.seat
    if not 0 <= seat < seats:
        raise Refusal("bad_request", f"The seats are 0 to {seats - 1}, or 'random'.")
    mine = Chair(user, ready=create.ready, without=create.without, gateway=gateway)
    chairs = [mine if create.one_screen else None] * (seats - 1 - len(create.bots))
    chairs += [Chair(bot=level, ready=True) for level in create.bots]
    chairs.insert(seat, mine)
    return chairs


def _chairs_for_others(settings: Settings, create: commands.Create) -> list[Chair | None]:
    """The chairs of a table that a shared screen opens, and does not sit at."""
    free = settings.seats - len(create.bots)
    if settings.public or settings.rated or create.one_screen:
        raise Refusal(
            "bad_request", "A table that you do not sit at cannot be public, rated or one_screen."
        )
    if free < 1:
        raise Refusal("bad_request", f"The most bots that fit is {settings.seats - 1}.")
    return [*[None] * free, *(Chair(bot=level, ready=True) for level in create.bots)]


def open_up(draft: Draft) -> None:
    """A new table's first version."""
    draft.shown = True
    advance(draft)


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


def colour(draft: Draft, user: User, command: commands.Colour) -> None:
    seats = draft.seats_held(user.id)
    seat = seats[0] if command.seat is None else command.seat
    if seat not in seats:
        raise Refusal("forbidden", "That seat is not yours.")
    if command.colour is UNSET and command.cursor is UNSET:
        raise Refusal("bad_request", "Give `cursor` or `colour`.")
    draft.require("colours")
    if draft.room.in_match:
        raise Refusal("forbidden", "Colours are fixed while a match is played.")
    if command.colour is not UNSET:
        others = [c for at, c in enumerate(draft.room.chairs) if c and at != seat]
        if command.colour is not None and any(c.colour == command.colour for c in others):
            raise Refusal("colour_taken", "Another player has that colour.")
        draft.change_chair(seat, colour=command.colour)
    if command.cursor is not UNSET:
        draft.presence.cursors[user.id] = command.cursor


def advance(draft: Draft) -> None:
    """Move the table on to the status that its chairs call for."""
    room = draft.room
    if room.in_match:
        return
    if can_start(room, draft.presence, draft.now):
        start_match(draft)
    elif draft.table.position is None:
        draft.change(status="choosing" if all(room.chairs) else "waiting")


def can_start(room: Room, presence: Presence, now: float) -> bool:
    fewest = room.settings.fewest_players
    if room.parked or not (fewest or all(room.chairs)):
        return False
    if room.tournament:
        return room.match is None and all(room.chairs)
    # With no colours to choose, there is nothing to get ready for but a rematch.
    skips_choosing = room.match is None and "colours" in room.without
    ready = [
        chair
        for chair in room.chairs
        if chair and (chair.ready or skips_choosing) and is_at_hand(room, chair, presence, now)
    ]
    if fewest:
        return len(ready) >= fewest and any(chair.user for chair in ready)
    return len(ready) == len(room.chairs)


def is_at_hand(room: Room, chair: Chair, presence: Presence, now: float) -> bool:
    """Whether this chair's player would know that a match had started, in time to play it."""
    if chair.user is None or room.settings.is_correspondence:
        return True
    return presence.is_here(chair.user.id, now)


def begin(draft: Draft) -> None:
    """End the countdown."""
    draft.change(status="playing")
    draft.set(next_at=first_tick(draft.now, draft.before.game.tick_seconds))
    unwarned = tuple(
        seat
        for seat, chair in enumerate(draft.room.chairs)
        if chair and "deadline" in chair.without
        if not draft.presence.has_come(draft.room.user_at(seat), draft.now)
    )
    if unwarned and draft.table.clocks:
        draft.set(awaited=tuple({*draft.table.awaited, *unwarned}))
        draft.set(awaited_until=draft.now + ARRIVAL_SECONDS)
    draft.run_clocks()
    draft.run_timers()


def look(user: str, draft: Draft) -> None:
    """A player has come to see their deal. It shows nowhere, so it is no new version."""
    others = tuple(other for other in draft.room.yet_to_look if other != user)
    draft.set(room=replace(draft.room, yet_to_look=others))


def has_begun(draft: Draft) -> bool:
    """A realtime match counts down again after a restart, and has begun all the same."""
    has_entries = draft.running().length > 0
    is_binding = draft.before.is_binding or bool(draft.room.tournament)
    return draft.room.status == "playing" or has_entries or is_binding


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
    draft.change(chairs=tuple(_coloured([*draft.room.chairs], {})))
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


def clear_match(draft: Draft) -> None:
    """Put the finished match away, so that no newcomer is shown a seat's secrets."""
    draft.table = draft.table.without_match()
    chairs = tuple(None if chair and chair.left else chair for chair in draft.room.chairs)
    draft.change(chairs=chairs, match=None, status="waiting")
    restore_seats(draft)


def start_match(draft: Draft) -> None:
    """Begin with those who are seated, ready or not. Only a `DropIn` can have empty chairs."""
    room, game = draft.room, draft.before.game
    settings = room.settings
    chairs = [None if chair and chair.left else chair for chair in room.chairs]
    if draft.table.position:
        chairs = rotated(chairs, fixed_teams(game.rules, settings))
    chairs = _coloured(chairs, draft.presence.cursors)
    seed, match = secrets.token_bytes(SEED_BYTES), _new_match_id()
    options = game.rules.read_options(settings.options)
    position = Position.start(game.rules, options, settings.seats, seed)
    away = [user for user in room.members() if user not in draft.presence.connections]
    draft.change(
        chairs=tuple(c and replace(c, ready=c.bot is not None, joined=None) for c in chairs),
        match=match,
        yet_to_look=tuple(sorted(away)) if draft.before.is_binding else (),
        status="countdown",
    )
    clocks = new_clocks(draft.room, game.tick_seconds)
    draft.table = draft.table.with_match(position, draft.version, room.next_turn, clocks, draft.now)
    draft.writes.append(
        Opening(
            match,
            room.id,
            settings,
            game.rules.game.revision,
            game.rules.game.open_record,
            seed,
            draft.players(),
            draft.wall,
            position.digest,
            draft.version,
            room.next_turn,
        )
    )
    draft.writes.append(log_entry(draft.table, draft.wall, None))
    if position.outcome:
        draft.end()
    elif room.is_drop_in:
        drop_in.deal_in_everyone(draft)
    if not draft.room.in_match:
        return
    if room.countdown:
        draft.set(next_at=draft.now + room.countdown)
    else:
        begin(draft)


def _coloured(chairs: list[Chair | None], cursors: dict[str, int]) -> list[Chair | None]:
    """Give those who confirmed no colour their cursor's if it is free, then the first free."""
    colours = [chair.colour if chair else None for chair in chairs]
    for seat, chair in enumerate(chairs):
        cursor = cursors.get(chair.user.id) if chair and chair.user else None
        if colours[seat] is None and cursor not in colours:
            colours[seat] = cursor
    for seat, chair in enumerate(chairs):
        if chair and colours[seat] is None:
            colours[seat] = min(range(COLOURS), key=colours.count)
    return [chair and replace(chair, colour=c) for chair, c in zip(chairs, colours, strict=True)]


def _new_match_id() -> str:
    """63 random bits in hex. Whoever has a match's id can read it, so it must not be guessed."""
    return f"{secrets.randbits(63):016x}"
