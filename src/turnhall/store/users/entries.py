"""What becomes of a user's tournaments when their account ends."""

from sqlalchemy import Connection, select, update

from turnhall.store.schema import entrants, tournaments


def reassign(db: Connection, old: str, new: str) -> None:
    """Give a user's tournaments and entries to another, except where both have entered."""
    theirs = select(entrants.c.tournament_id).where(entrants.c.user_id == new).correlate(None)
    movable = (entrants.c.user_id == old) & entrants.c.tournament_id.not_in(theirs)
    db.execute(update(entrants).where(movable).values(user_id=new))
    db.execute(update(tournaments).where(tournaments.c.organiser == old).values(organiser=new))


def erase(db: Connection, user: str) -> None:
    """Erase the names that a deleted user gave their tournaments, and wake those to be called off.

    Their entries stay, under no name, since their opponents' results depend on them.
    """
    held = update(tournaments).where(tournaments.c.organiser == user)
    db.execute(held.values(name=None))
    db.execute(held.where(tournaments.c.status == "open").values(due_at=0))
