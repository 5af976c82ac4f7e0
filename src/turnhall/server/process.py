"""Set this process up to hold many sockets, and to stop cleanly."""

import asyncio
import gc
import os
import signal
import sys
from contextlib import suppress


def new_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop

    return uvloop.new_event_loop()


def calm_the_collector() -> None:
    """A move leaves no cycles behind, and a full collection would hold up every table."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(5000, 5, 1000)


def allow_many_sockets() -> None:
    """The usual soft limit of 1,024 open files is a few hundred matches."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 1 << 20 if hard == resource.RLIM_INFINITY else hard
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def stop_on_hangup() -> None:
    """Treat SIGHUP, which a closing terminal sends, as SIGTERM. Under nohup it stays ignored."""
    if sys.platform == "win32" or signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        return
    terminals = [stream for stream in (1, 2) if os.isatty(stream)]
    # Opened now, since there may be no descriptor to spare later.
    nowhere = os.open(os.devnull, os.O_WRONLY)

    def hang_up(*_: object) -> None:
        # The shell and the kernel may each send one.
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        # Writing to a terminal that has gone is an error.
        for stream in terminals:
            os.dup2(nowhere, stream)
        signal.raise_signal(signal.SIGTERM)

    signal.signal(signal.SIGHUP, hang_up)
