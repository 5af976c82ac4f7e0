"""Which invitations still stand after a change to a room, and who must be told of that."""

from collections.abc import Iterator

from turnhall.hall.table.room import Invitation, Room
from turnhall.hall.table.writes import Notify, Withdraw


def standing(room: Room) -> tuple[Invitation, ...]:
    """An invitation ends when its user sits, its sender goes, or no seat is left for it."""
    if room.match and not room.is_drop_in:
        return ()
    kept = [
        each
        for each in room.invited
        if each.user.id not in room.held
        if each.inviter in room.held or each.inviter == room.keeper
    ]
    unseated = [each for each in kept if not each.declined][len(room.free_seats) :]
    return tuple(each for each in kept if each not in unseated)


def notices(old: Room | None, new: Room | None, wall: float) -> Iterator[Notify | Withdraw]:
    """The notices that a change calls for. A table has no room before it opens, or once closed."""
    before = old.pending if old else {}
    if old:
        answered = before.keys() - (new.pending if new else ())
        yield from (Withdraw(old.id, "invited", user) for user in sorted(answered))
    if new:
        table, game = new.id, new.settings.game
        for each in new.invited:
            user, inviter = each.user.id, each.inviter
            if each.declined and user in before:
                yield Notify(inviter, "declined", wall, table, game=game, sender=user)
            elif not each.declined and user not in before:
                yield Notify(user, "invited", wall, table, game=game, sender=inviter)
