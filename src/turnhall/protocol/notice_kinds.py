"""The kinds of notice, and their wording.

To add a kind, add one function here, and a row to docs/notices.md. The function is given the
notice and its game's title, and returns a whole sentence. The inbox, the prompt on an open page and
Web Push all show that.
"""

from collections.abc import Callable
from typing import TypeAlias

from msgspec import Struct

from turnhall.language import tr, trn
from turnhall.protocol.moderation import Sanction
from turnhall.protocol.notices import Notice
from turnhall.protocol.settings import DAY

Wording: TypeAlias = Callable[[Notice, str], str]


class Kind(Struct, frozen=True):
    wording: Wording
    # It asks for something at its table. A newer one replaces it, and it goes stale when it is
    # withdrawn or the table closes.
    asks: bool = False
    # Once stale it is deleted, rather than kept as a record.
    fleeting: bool = False
    # An open page shows it in a prompt, and not just on the bell.
    prompts: bool = False
    # How long a push service may keep it for a device that is off. With 0 it is never pushed.
    push_seconds: int = DAY


KINDS: dict[str, Kind] = {}


def _kind(
    *, asks: bool = False, fleeting: bool = False, prompts: bool = False, push_seconds: int = DAY
) -> Callable[[Wording], Wording]:
    """Register a kind, named after the function that words it."""

    def register(wording: Wording) -> Wording:
        KINDS[wording.__name__] = Kind(wording, asks, fleeting, prompts, push_seconds)
        return wording

    return register


def _sender(notice: Notice) -> str:
    return notice.sender.name if notice.sender else tr("Someone")


@_kind(asks=True, fleeting=True, push_seconds=7 * DAY)
def turn(notice: Notice, game: str) -> str:
    if notice.sender:
        return tr("It is your turn against {name} in {game}.", name=notice.sender.name, game=game)
    return tr("It is your turn in {game}.", game=game)


@_kind(asks=True, fleeting=True)
def draw_offered(notice: Notice, game: str) -> str:
    return tr("{name} offers a draw in {game}.", name=_sender(notice), game=game)


@_kind(asks=True, fleeting=True)
def takeback_offered(notice: Notice, game: str) -> str:
    return tr("{name} asks to take back a move in {game}.", name=_sender(notice), game=game)


@_kind(asks=True, fleeting=True, prompts=True, push_seconds=3600)
def rematch_offered(notice: Notice, game: str) -> str:
    return tr("{name} offers a rematch of {game}.", name=_sender(notice), game=game)


@_kind(asks=True, fleeting=True, prompts=True)
def awaited(notice: Notice, game: str) -> str:
    if notice.sender:
        return tr("{name} is waiting for you to start {game}.", name=notice.sender.name, game=game)
    return tr("The other players are waiting for you to start {game}.", game=game)


@_kind(push_seconds=7 * DAY)
def finished(notice: Notice, game: str) -> str:
    name = notice.sender and notice.sender.name
    match notice.details.get("result"):
        case "won" if name:
            return tr("You won against {name} in {game}.", name=name, game=game)
        case "lost" if name:
            return tr("You lost against {name} in {game}.", name=name, game=game)
        case "drawn" if name:
            return tr("You drew against {name} in {game}.", name=name, game=game)
        case "won":
            return tr("You won your match of {game}.", game=game)
        case "lost":
            return tr("You lost your match of {game}.", game=game)
        case "aborted":
            return tr("Your match of {game} ended with no result.", game=game)
    return tr("Your match of {game} is over.", game=game)


@_kind(asks=True, prompts=True)
def invited(notice: Notice, game: str) -> str:
    return tr("{name} invites you to play {game}.", name=_sender(notice), game=game)


@_kind()
def declined(notice: Notice, game: str) -> str:
    return tr("{name} declined your invitation to {game}.", name=_sender(notice), game=game)


@_kind(asks=True, prompts=True)
def paired(notice: Notice, game: str) -> str:
    if notice.tournament:
        return tr("Your next {game} match in the tournament is ready.", game=game)
    return tr("You have been paired for a match of {game}.", game=game)


@_kind(prompts=True, push_seconds=3600)
def tournament_bye(notice: Notice, game: str) -> str:
    number = notice.details.get("round")
    return tr("You have a bye in round {round} of the {game} tournament.", round=number, game=game)


@_kind(prompts=True, push_seconds=3600)
def tournament_missed(notice: Notice, game: str) -> str:
    return tr("You missed your {game} match. Rejoin the tournament to be paired again.", game=game)


@_kind()
def tournament_over(notice: Notice, game: str) -> str:
    if notice.details.get("rank") == 1:
        return tr("You won the {game} tournament.", game=game)
    return tr(
        "The {game} tournament is over. Your place is {rank} of {entrants}.",
        game=game,
        rank=notice.details.get("rank"),
        entrants=notice.details.get("entrants"),
    )


@_kind()
def tournament_cancelled(notice: Notice, game: str) -> str:
    return tr("The {game} tournament has been cancelled.", game=game)


@_kind(asks=True, fleeting=True, prompts=True)
def low_clock(notice: Notice, game: str) -> str:
    return tr("Your clock is running low in {game}.", game=game)


@_kind()
def report_waiting(notice: Notice, game: str) -> str:
    return tr("A report is waiting for a moderator.")


@_kind(push_seconds=0)
def report_closed(notice: Notice, game: str) -> str:
    if notice.details.get("upheld"):
        return tr("A moderator has acted on your report. Thank you.")
    return tr("A moderator has looked at your report, and found no need to act.")


@_kind()
def silenced(notice: Notice, game: str) -> str:
    until, reason = notice.details.get("until"), notice.details.get("reason")
    return Sanction("silence", float(until or 0), str(reason)).explanation


@_kind()
def renamed(notice: Notice, game: str) -> str:
    name, reason = notice.details.get("name"), notice.details.get("reason")
    return tr("A moderator has renamed you {name}. The reason: {reason}", name=name, reason=reason)


@_kind()
def voided(notice: Notice, game: str) -> str:
    reason = notice.details.get("reason")
    return tr("A moderator has voided rated results of yours. The reason: {reason}", reason=reason)


@_kind(push_seconds=0)
def refunded(notice: Notice, game: str) -> str:
    return trn(
        "You get back {count} point in {game}, as an opponent broke the rules.",
        "You get back {count} points in {game}, as an opponent broke the rules.",
        int(notice.details.get("points") or 0),
        game=game,
    )


@_kind()
def table_ended(notice: Notice, game: str) -> str:
    return tr(
        "A moderator has ended your {game} table. The reason: {reason}",
        game=game,
        reason=notice.details.get("reason"),
    )


@_kind()
def tournament_ended(notice: Notice, game: str) -> str:
    return tr(
        "A moderator has ended your {game} tournament. The reason: {reason}",
        game=game,
        reason=notice.details.get("reason"),
    )
