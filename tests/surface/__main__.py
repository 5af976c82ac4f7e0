"""`python -m tests.surface` adds today's surface to the released one. It never removes an offer."""

import sys

from tests.surface import commands, games, javascript, protocol, python
from tests.surface.facts import breaks, read_released, write_released


def today():
    parts = python, commands, protocol, games, javascript
    return {fact for part in parts for fact in part.facts()}


if __name__ == "__main__":
    facts = today()
    if broken := breaks(read_released(), facts):
        sys.exit("\n".join(["These would break released programs:", *broken]))
    write_released(facts)
