"""Make a helper process end with the one that started it, however that ends."""

import ctypes
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

_PR_SET_PDEATHSIG = 1


def environment() -> dict[str, str]:
    """For a helper: it imports what this process can, and computes on one core."""
    one_thread = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    return one_thread | dict(os.environ, PYTHONPATH=os.pathsep.join(map(str, sys.path)))


def tether() -> None:
    """Call this first in a helper, which must also exit when its standard input ends."""
    # These are for the parent, which then ends its helpers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    if sys.platform == "linux":
        # Standard input cannot be watched while a call into C holds the interpreter.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        # If memory runs out, the kernel should end a helper and not the server.
        with suppress(OSError):
            Path("/proc/self/oom_score_adj").write_text("1000")
