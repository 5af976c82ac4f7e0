"""Who sits where at a table that a user opens."""

import secrets

from turnhall.hall.table.room import Chair
from turnhall.hall.table.seating import admit
from turnhall.protocol import commands
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.settings import Settings
from turnhall.protocol.user import User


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
