"""Tell whether today's board.js would understand the views that a finished match stored.

A board that is given a view of another shape may draw nonsense without failing. So the match's
last view is compared with what today's rules show for the same state.
"""

from collections.abc import Iterator
from typing import Any

import msgspec

from turnhall.hall.catalogue import Offered
from turnhall.records.log import Logged, read_kept, read_seen, shown_snapshot
from turnhall.records.record import Archived
from turnhall.rules.errors import Disagreement
from turnhall.rules.migrations import carry_on
from turnhall.rules.outcome import Seat
from turnhall.rules.position import view_of
from turnhall.rules.replay import start


def drawable_revisions(
    game: Offered, match: Archived, last: Logged, seat: Seat | None
) -> list[int]:
    """The revisions whose views, of this match and for this seat, the board may be given."""
    kept, today = read_kept(last.kept or b""), game.rules.game.revision
    is_same_revision = kept.revision == today
    others = [] if is_same_revision else [today]
    try:
        position = carry_on(game.rules, match.seed, shown_snapshot(kept), kept.revision)
    except Disagreement:
        if not is_same_revision:
            return others
        # No migration is needed for a match that is over. A new match shows the shape too.
        try:
            position = start(game.rules, {}, match.summary.seats, match.seed, None)
        except Disagreement:
            return others
    old = msgspec.json.decode(view_of(read_seen(last.seen or b"").views, seat))
    pairs = _side_by_side(old, msgspec.json.decode(position.view(seat)))
    # A migration may change what a value means, and leave its shape alone.
    agree = _is_alike if is_same_revision else _is_unchanged
    return [*others, kept.revision] if all(agree(*pair) for pair in pairs) else others


def _side_by_side(old: Any, new: Any) -> Iterator[tuple[Any, Any]]:
    """Yield the two values, and then each pair of parts that both have."""
    yield old, new
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old.keys() & new.keys():
            yield from _side_by_side(old[name], new[name])
    elif isinstance(old, list) and isinstance(new, list):
        for pair in zip(old, new, strict=False):
            yield from _side_by_side(*pair)


def _is_alike(old: Any, new: Any) -> bool:
    """Whether two values have the same shape.

    Fields may have been added or removed, but not both, since that is how a rename looks.
    """
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() <= new.keys() or old.keys() >= new.keys()
    kinds = {type(old), type(new)} - {type(None)}
    return len(kinds) < 2 or kinds == {int, float}


def _is_unchanged(old: Any, new: Any) -> bool:
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new)
    return _is_alike(old, new) and (isinstance(old, dict) or old == new)
