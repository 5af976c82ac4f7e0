"""Put results, players and clocks into words, for the pages, the terminal and the command line.

The browser tells results in the same sentences, from site/words.js. Only what pages show is marked.
"""

from collections.abc import Sequence
from typing import Protocol

from msgspec import UnsetType

from turnhall.language import tr, trc, trn
from turnhall.rules.outcome import EVERYONE_LEFT, Outcome, Seat

# A headline counts any more than this, and names none.
_MOST_WINNERS = 4
# An outcome's `reason`, when there is one loser and when there is not.
_REASONS = {
    "resigned": ("{} resigned.", "By resignation."),
    "timeout": ("{} ran out of time.", "On time."),
    "abandoned": ("{} left the match.", "The others left."),
    "agreed": ("By agreement.", "By agreement."),
}


def result(
    outcome: Outcome, names: Sequence[str | None], me: Seat | None = None
) -> tuple[str, str]:
    """Word a result as a headline and the sentences after it. `me` is the reader's seat.

    An empty chair has no name, and goes unmentioned.
    """
    places = outcome.places
    if _is_deserted(outcome):
        return "Match over", "Everyone has left."
    if not places:
        return "Match aborted", "It counts for nobody."
    named = [(seat, name) for seat, name in enumerate(names[: len(places)]) if name is not None]
    winners = [name for seat, name in named if places[seat] == 1]
    losers = ["You" if seat == me else name for seat, name in named if places[seat] != 1]
    why = _reason(outcome.reason, losers)
    if len(places) == 1:
        return "Done!" if winners else "Not this time", why
    if not winners or max(places) == 1:
        return "Draw" if winners else "Nobody wins", why
    if me is not None and places[me] == 1:
        return "You share the win" if len(winners) > 1 else "You win!", why
    if me is not None and len(places) > 2:
        mine = f"You came {_ordinal(places[me])}." if _is_ranked(places) else "You lost."
        why = f"{why} {mine}".strip()
    who = f"{len(winners)} players" if len(winners) > _MOST_WINNERS else listed(winners)
    return f"{who} win" if len(winners) > 1 else f"{who} wins", why


def result_in_full(outcome: Outcome, names: Sequence[str | None], me: Seat | None = None) -> str:
    """The headline and what follows it, as one line of text."""
    headline, detail = result(outcome, names, me)
    return f"{_sentence(headline)} {detail}".strip()


def result_in_a_word(outcome: Outcome, seats: Sequence[Seat]) -> str:
    """How a match went for the user who held these seats at its end."""
    places = outcome.places
    if not seats or _is_deserted(outcome):
        return trc("result", "Played")
    if not places:
        return trc("result", "Aborted")
    if len(seats) > 1:
        return trc("result", "Played")
    place = places[seats[0]]
    if place == 1 and len(places) == 1:
        return trc("result", "Done")
    if place == 1:
        return trc("result", "Won") if max(places) > 1 else trc("result", "Draw")
    return _ordinal(place) if _is_ranked(places) and 1 in places else trc("result", "Lost")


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
        return trn("{count} day a move", "{count} days a move", clock.days)
    if clock and (seconds := clock.per_turn):
        if seconds % 60:
            return tr("{seconds}s a turn", seconds=f"{seconds:g}")
        return tr("{minutes} min a turn", minutes=f"{seconds / 60:g}")
    if not (clock and clock.initial):
        return tr("No clock")
    in_seconds = tr("{seconds}s", seconds=f"{clock.initial:g}")
    start = in_seconds if clock.initial % 30 else f"{clock.initial / 60:g}"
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
    if reason not in _REASONS:
        return _sentence(capital(reason))
    of_one, otherwise = _REASONS[reason]
    return of_one.format(*losers) if len(losers) == 1 else otherwise


def _sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."


def _is_ranked(places: Sequence[int]) -> bool:
    """Whether there is more to tell than who won and who lost."""
    return len(set(places)) > 2


def _ordinal(place: int) -> str:
    if place <= 3:
        return (tr("1st"), tr("2nd"), tr("3rd"))[place - 1]
    odd = {
        1: tr("{place}st", place=place),
        2: tr("{place}nd", place=place),
        3: tr("{place}rd", place=place),
    }
    return odd.get(0 if place % 100 in (11, 12, 13) else place % 10, tr("{place}th", place=place))
