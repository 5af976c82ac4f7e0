"""Put results, players and clocks into words, for the pages, the terminal and the command line.

Each page hands `RESULTS` to its scripts, so the browser says the same sentences.
"""

from collections.abc import Sequence
from typing import Protocol

from msgspec import UnsetType

from turnhall.rules.outcome import EVERYONE_LEFT, Outcome, Seat

# A headline counts any more than this, and names none.
_MOST_WINNERS = 4
# `{}` stands for a name, a list of names or a place.
RESULTS = {
    # Headlines.
    "aborted": "Match aborted",
    "deserted": "Match over",
    "solo_won": "Done!",
    "solo_lost": "Not this time",
    "nobody_wins": "Nobody wins",
    "draw": "Draw",
    "you_win": "You win!",
    "you_share": "You share the win",
    "one_wins": "{} wins",
    "several_win": "{} win",
    # What follows a headline.
    "uncounted": "It counts for nobody.",
    "everyone_left": "Everyone has left.",
    "you": "You",
    "you_came": "You came {}.",
    "you_lost": "You lost.",
    # An outcome's `reason`, when there is one loser and when there is not.
    "reason_resigned_one": "{} resigned.",
    "reason_resigned_other": "By resignation.",
    "reason_timeout_one": "{} ran out of time.",
    "reason_timeout_other": "On time.",
    "reason_abandoned_one": "{} left the match.",
    "reason_abandoned_other": "The others left.",
    "reason_agreed_one": "By agreement.",
    "reason_agreed_other": "By agreement.",
    # One word, for a row in a list.
    "row_aborted": "Aborted",
    "row_played": "Played",
    "row_done": "Done",
    "row_won": "Won",
    "row_lost": "Lost",
}


def result(
    outcome: Outcome, names: Sequence[str | None], me: Seat | None = None
) -> tuple[str, str]:
    """Word a result as a headline and the sentences after it. `me` is the reader's seat.

    An empty chair has no name, and goes unmentioned.
    """
    places = outcome.places
    if _is_deserted(outcome):
        return RESULTS["deserted"], RESULTS["everyone_left"]
    if not places:
        return RESULTS["aborted"], RESULTS["uncounted"]
    named = [(seat, name) for seat, name in enumerate(names[: len(places)]) if name is not None]
    winners = [name for seat, name in named if places[seat] == 1]
    losers = [RESULTS["you"] if seat == me else name for seat, name in named if places[seat] != 1]
    why = _reason(outcome.reason, losers)
    if len(places) == 1:
        return RESULTS["solo_won" if winners else "solo_lost"], why
    if not winners or max(places) == 1:
        return RESULTS["draw" if winners else "nobody_wins"], why
    if me is not None and places[me] == 1:
        return RESULTS["you_share" if len(winners) > 1 else "you_win"], why
    if me is not None and len(places) > 2:
        mine = RESULTS["you_came" if _is_ranked(places) else "you_lost"]
        why = f"{why} {mine.format(_ordinal(places[me]))}".strip()
    who = f"{len(winners)} players" if len(winners) > _MOST_WINNERS else listed(winners)
    return RESULTS["several_win" if len(winners) > 1 else "one_wins"].format(who), why


def result_in_full(outcome: Outcome, names: Sequence[str | None], me: Seat | None = None) -> str:
    """The headline and what follows it, as one line of text."""
    headline, detail = result(outcome, names, me)
    return f"{_sentence(headline)} {detail}".strip()


def result_in_a_word(outcome: Outcome, seats: Sequence[Seat]) -> str:
    """How a match went for the user who held these seats at its end."""
    places = outcome.places
    if not seats or _is_deserted(outcome):
        return RESULTS["row_played"]
    if not places:
        return RESULTS["row_aborted"]
    if len(seats) > 1:
        return RESULTS["row_played"]
    place = places[seats[0]]
    if place == 1:
        return RESULTS["row_done" if len(places) == 1 else "row_won" if max(places) > 1 else "draw"]
    return _ordinal(place) if _is_ranked(places) and 1 in places else RESULTS["row_lost"]


def bot_name(level: str, has_levels: bool = True) -> str:
    """What one of the server's bots is called. A game that offers one level names none."""
    return f"{capital(level)} bot" if has_levels else "Bot"


class _Clock(Protocol):
    """A `TimeControl`, or the Python client's `Clock`."""

    @property
    def initial(self) -> float | UnsetType | None: ...
    @property
    def increment(self) -> float | UnsetType | None: ...
    @property
    def days(self) -> int | UnsetType | None: ...
    @property
    def per_turn(self) -> float | UnsetType | None: ...


def clock_name(clock: _Clock | None) -> str:
    """Name a clock, such as "3+2" for three minutes and two seconds a move."""
    if clock and clock.days:
        return f"{plural(clock.days, 'day')} a move"
    if clock and (seconds := clock.per_turn):
        return f"{seconds:g}s a turn" if seconds % 60 else f"{seconds / 60:g} min a turn"
    if not (clock and clock.initial):
        return "No clock"
    start = f"{clock.initial:g}s" if clock.initial % 30 else f"{clock.initial / 60:g}"
    return f"{start}+{clock.increment or 0:g}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def _is_deserted(outcome: Outcome) -> bool:
    return not outcome.places and outcome.reason == EVERYONE_LEFT


def _reason(reason: str | None, losers: list[str]) -> str:
    if not reason:
        return ""
    known = RESULTS.get(f"reason_{reason}_{'one' if len(losers) == 1 else 'other'}")
    return known.format(*losers) if known else _sentence(capital(reason))


def _sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."


def _is_ranked(places: Sequence[int]) -> bool:
    """Whether there is more to tell than who won and who lost."""
    return len(set(places)) > 2


def _ordinal(place: int) -> str:
    return {1: "1st", 2: "2nd", 3: "3rd"}.get(place, f"{place}th")
