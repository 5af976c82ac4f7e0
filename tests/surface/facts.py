"""The public surface as lines of `owner | fact`, and what counts as breaking it.

Most facts are offers, which may come but never go. One that starts with "needs" is a demand on the
caller, which may go but never come, unless its owner is new too.
"""

from itertools import groupby
from pathlib import Path

RELEASED = Path(__file__).with_name("released.txt")


def read_released():
    lines = (line.split(" | ") for line in RELEASED.read_text("utf-8").splitlines())
    return {f"{owner} | {fact}" for owner, *facts in lines for fact in facts}


def write_released(facts):
    """A line for each owner."""
    with RELEASED.open("w", encoding="utf-8", newline="\n") as file:
        for owner, same in groupby(sorted(facts), _owner):
            print(owner, *(fact.partition(" | ")[2] for fact in same), sep=" | ", file=file)


def breaks(released, today):
    owners = {_owner(fact) for fact in released}
    missing = [fact for fact in released - today if not _takes_more(fact, today)]
    gone = [f"gone: {fact}" for fact in missing if not _is_demand(fact)]
    new = [fact for fact in today - released if _is_demand(fact) and _owner(fact) in owners]
    return sorted(gone + [f"new: {fact}" for fact in new if not _raises_a_limit(fact, released)])


def _takes_more(fact, today):
    """Whether a parameter that took a sequence of some things still takes them all."""
    start, found, items = fact.partition(" as Sequence[")
    if not (found and " | takes " in start):
        return False
    now = (each.removeprefix(start + found) for each in today if each.startswith(start + found))
    return any(set(items[:-1].split(" or ")) <= set(each[:-1].split(" or ")) for each in now)


def _raises_a_limit(fact, released):
    demand, _, limit = fact.rpartition(" ")
    if not demand.endswith(("needs maximum", "needs exclusiveMaximum", "needs maxLength")):
        return False
    return any(float(old.split()[-1]) < float(limit) for old in released if old.startswith(demand))


def _owner(fact):
    return fact.partition(" | ")[0]


def _is_demand(fact):
    return fact.partition(" | ")[2].startswith("needs ")
