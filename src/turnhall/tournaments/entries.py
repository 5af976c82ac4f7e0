"""Entering a tournament and leaving it. Each refuses before it changes anything."""

from msgspec.structs import replace

from turnhall.language import tr
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.tournaments import EntryStatus, System
from turnhall.protocol.user import User
from turnhall.tournaments.live import LiveTournament

MOST_ENTRANTS: dict[System, int] = {
    "arena": 5000,
    "swiss": 2000,
    "round_robin": 50,
    "knockout": 1024,
}


def join(user: User, rating: int, live: LiveTournament, now: float) -> None:
    """Enter, or come back. Someone who is in already changes nothing."""
    number = live.numbers.get(user.id)
    if number and live.is_in(number):
        return
    if why := why_not_join(live, user, now):
        raise Refusal("forbidden", why)
    # Their request shows that a ban has been lifted.
    live.people.gone.discard(user.id)
    if number:
        live.put_entrant(replace(live.entrants[number], status="in"))
    else:
        live.enter(user, rating)


def why_not_join(live: LiveTournament, user: User | None, now: float) -> str | None:
    """Why this user can neither enter nor come back. With no user, why nobody can enter."""
    header, terms = live.header, live.terms
    number = live.numbers.get(user.id) if user else None
    if header.status == "over":
        return tr("This tournament is over.")
    if number and live.entrants[number].status in ("removed", "barred"):
        return tr("The organiser has removed you from this tournament.")
    if user and user.bot and not terms.programs:
        return tr("This tournament does not take programs.")
    if user and user.guest and terms.settings.rated:
        return tr("Only registered users play rated. Register first.")
    if number:
        return None
    if header.status == "running" and not _takes_late_entries(live, now):
        return tr("It is too late to enter this tournament.")
    if header.entrants >= MOST_ENTRANTS[terms.system]:
        return tr("This tournament is full.")
    return None


def leave(user: str, live: LiveTournament, now: float) -> None:
    """Be paired no more. A match that has been paired is still played."""
    if number := live.numbers.get(user):
        take_out(live, number, "withdrawn")


def remove(organiser: str, user: str, live: LiveTournament, now: float) -> None:
    """Take someone out, so that they cannot come back."""
    check_organiser(live, organiser)
    if (number := live.numbers.get(user)) is None:
        raise Refusal("not_found", tr("That player has not entered this tournament."))
    entrant = live.entrants[number]
    if live.header.status == "over" or entrant.status in ("removed", "barred"):
        return
    if live.header.status == "open":
        live.put_entrant(replace(entrant, status="barred"))
        live.set(entrants=live.header.entrants - 1)
    else:
        live.put_entrant(replace(entrant, status="removed"))


def take_out(live: LiveTournament, number: int, status: EntryStatus) -> None:
    if live.header.status == "over" or not live.is_in(number):
        return
    if live.header.status == "open":
        live.drop_entrant(number)
    else:
        live.put_entrant(replace(live.entrants[number], status=status))


def check_organiser(live: LiveTournament, user: str) -> None:
    if user != live.people.organiser.id:
        raise Refusal("forbidden", tr("Only the tournament's organiser can do that."))


def _takes_late_entries(live: LiveTournament, now: float) -> bool:
    header = live.header
    if header.ends_at is not None:
        return now < header.ends_at
    return live.terms.system == "swiss" and header.round < (header.rounds or 0)
