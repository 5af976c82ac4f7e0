"""`python -m tests.surface` adds today's surface to the released one. It never removes an offer."""

import sys

from tests.surface import commands, javascript, protocol, python
from tests.surface.facts import breaks, read_released, write_released


def today():
    return {fact for part in (python, commands, protocol, javascript) for fact in part.facts()}


if __name__ == "__main__":
    facts = today()
    if broken := breaks(read_released(), facts):
        sys.exit("\n".join(["These would break released programs:", *broken]))
    write_released(facts)
