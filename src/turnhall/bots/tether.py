"""Make a helper process end with the one that started it, however that ends."""

import ctypes
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

_PR_SET_PDEATHSIG = 1
_SMALL_FOOTPRINT = {
    # numpy would start a thread for each core that it sees.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    # glibc would keep the memory of a search that has ended.
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": str(1 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(4 << 20),
}


def environment() -> dict[str, str]:
    """The environment for a helper process: our import path, and a small use of resources."""
    return _SMALL_FOOTPRINT | dict(os.environ, PYTHONPATH=os.pathsep.join(map(str, sys.path)))


def tether() -> None:
    """Tie this helper process to its parent.

    Call it first. The helper must also exit when its standard input ends.
    """
    # The parent handles these signals, and then ends its helpers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    if sys.platform == "linux":
        # Standard input cannot be watched while a call into C holds the interpreter.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        # If memory runs out, the kernel should end a helper and not the server.
        with suppress(OSError):
            Path("/proc/self/oom_score_adj").write_text("1000")
