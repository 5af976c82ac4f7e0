"""Give a table with no match other settings, and so perhaps another number of seats."""

from msgspec.structs import replace

from turnhall.hall.table.draft import Draft
from turnhall.hall.table.teams import fixed_teams, regrouped
from turnhall.protocol.settings import Settings


def resize(draft: Draft, settings: Settings) -> None:
    """Take on settings that have a seat for everyone. The last free seats are the first to go."""
    rules, chairs = draft.before.game.rules, list(draft.room.chairs)
    old, new = fixed_teams(rules, draft.room.settings), fixed_teams(rules, settings)
    if old and new and old != new:
        chairs = regrouped(chairs, old, new)
    free = [seat for seat, chair in enumerate(chairs) if chair is None]
    while len(chairs) > settings.seats:
        del chairs[free.pop()]
    chairs += [None] * (settings.seats - len(chairs))
    draft.change(settings=settings, chairs=tuple(chairs))


def restore_seats(draft: Draft) -> None:
    """Bring back the seats that `start` took away."""
    room = draft.room
    if room.most_seats in draft.before.game.rules.game.seat_counts:
        resize(draft, replace(room.settings, seats=room.most_seats))
        if room.settings.rated:
            ask_again(draft)
    draft.change(most_seats=None)


def ask_again(draft: Draft, but: str | None = None) -> None:
    """Take back every person's Ready but one's, since it was given for other terms."""
    chairs = (
        replace(chair, ready=False) if chair and chair.user and chair.user.id != but else chair
        for chair in draft.room.chairs
    )
    draft.change(chairs=tuple(chairs), terms=draft.room.terms + 1)
