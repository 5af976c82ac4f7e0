"""Name the device behind a User-Agent, such as "Firefox on Windows"."""

from functools import lru_cache

from turnhall.protocol.text import tidy

_LONGEST = 40


@lru_cache(1024)
def device_name(agent: str) -> str | None:
    """Name the device. This is slow, above all the first time, so call it on a thread."""
    import ua_parser

    program, system = ua_parser.parse_user_agent(agent), ua_parser.parse_os(agent)
    name = tidy((program.family if program else agent.partition("/")[0])[:_LONGEST])
    return f"{name} on {tidy(system.family[:_LONGEST])}" if system else name or None
