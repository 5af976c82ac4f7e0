"""Notice when file descriptors run out, and keep a few in reserve for reporting it."""

import asyncio
import logging
import os

_RESERVE = 16
_LOOK_SECONDS = 0.25

log = logging.getLogger(__name__)

# The limit is the process's, and so is this.
are_short = False


async def watch() -> None:
    """Watch for a shortage. During one, the reserve is freed for the database and for refusals."""
    global are_short
    reserve: list[int] = []
    try:
        while True:
            try:
                # Twice the reserve must be free before it is taken back, or this would flap.
                _check_room_for(1 if reserve else 2 * _RESERVE)
                while len(reserve) < _RESERVE:
                    reserve.append(os.open(os.devnull, os.O_RDONLY))
            except OSError as error:
                _close(reserve)
                if not are_short:
                    log.error(
                        "File descriptors have run out (%s), so new connections are refused. "
                        "Raise the limit on open files.",
                        error.strerror,
                    )
                are_short = True
            else:
                if are_short:
                    log.warning("There are file descriptors again, and new connections are taken.")
                are_short = False
            await asyncio.sleep(_LOOK_SECONDS)
    finally:
        _close(reserve)
        are_short = False


def _check_room_for(count: int) -> None:
    opened: list[int] = []
    try:
        while len(opened) < count:
            opened.append(os.open(os.devnull, os.O_RDONLY))
    finally:
        _close(opened)


def _close(descriptors: list[int]) -> None:
    while descriptors:
        os.close(descriptors.pop())
