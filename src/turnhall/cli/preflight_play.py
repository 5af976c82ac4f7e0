"""Play on from some of the running matches whose state a deploy would change."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from turnhall.kit.checking.faults.report import relative_path
from turnhall.kit.checking.migrations.playing_on import CURE, PLAYED_ON, play_on
from turnhall.kit.checking.source_lines import source
from turnhall.rules.errors import IllegalMove, RulesError
from turnhall.rules.position import Position
from turnhall.store.forecast import Forecast


def played_on(forecasts: Iterable[Forecast]) -> Iterator[Forecast]:
    """The same forecasts, but "failing" for each table on which the rules then fail."""
    tried: Counter[tuple[str, int | None]] = Counter()
    for one in forecasts:
        fault = None
        if one.changed and tried[one.game, one.changed_from] < PLAYED_ON:
            tried[one.game, one.changed_from] += 1
            fault = _fault_after(one.changed)
        yield replace(one, fate="failing", fault=fault) if fault else one


def _fault_after(position: Position) -> str | None:
    try:
        play_on(position)
    except (IllegalMove, RulesError) as error:
        cause = error.__cause__ or error
        line = source(position.rules.game).raised(cause)
        where = f"{relative_path(line.path)}, line {line.number}: " if line else ""
        return f"{where}{cause!r}. {CURE}"
    return None
