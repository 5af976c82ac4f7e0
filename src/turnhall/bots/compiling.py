"""Load a package of numba code without making anybody wait for the compiler.

One process at a time compiles into a cache: `python -m turnhall.bots.compiling PACKAGE
FOLDER`. Every other only reads the cache, which takes about a second.
"""

import atexit
import hashlib
import importlib
import logging
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from turnhall.bots.tether import environment, tether

_DONE = "compiled"
_SECRET_VARIABLE = "_TURNHALL_SCRATCH"

log = logging.getLogger("turnhall.bots")
_importing = threading.Lock()
_compiling: list[threading.Thread] = []


class TempFolders:
    """Temporary cache folders that a group of processes share, when no other place is writable.

    A cache holds code. So each folder's name comes from a secret, and another user cannot make it
    first.
    """

    def __init__(self, secret: str | None = None) -> None:
        self._secret = secret or secrets.token_hex(16)
        self.environment = {_SECRET_VARIABLE: self._secret}

    def folder(self, name: str) -> Path:
        folder = Path(
            tempfile.gettempdir(), f"turnhall-{self._secret_name('')}-{self._secret_name(name)}"
        )
        folder.mkdir(0o700, exist_ok=True)
        # A cleaner of temporary files may have removed it, and another user who saw its name may
        # have made it again.
        if sys.platform != "win32" and folder.lstat().st_uid != os.geteuid():
            raise PermissionError(f"{folder} belongs to another user.")
        return folder

    def remove(self) -> None:
        with suppress(OSError):
            for folder in Path(tempfile.gettempdir()).glob(f"turnhall-{self._secret_name('')}-*"):
                shutil.rmtree(folder, ignore_errors=True)

    def _secret_name(self, name: str) -> str:
        return hashlib.sha256(f"{self._secret} {name}".encode()).hexdigest()[:20]


class Engine:
    """A package that compiles as it is imported. Import it only once this is `ready`."""

    def __init__(self, package: str) -> None:
        self.package = package
        self.ready = False
        self._failure = ""
        self._started = threading.Lock()
        self._finished = threading.Event()

    def start(self) -> None:
        """Load it now if it has been compiled, and otherwise compile it in the background."""
        if not self._started.acquire(blocking=False):
            return
        try:
            folder = cache_folder(self.package)
        except Exception as error:
            self._fail(error)
            return
        if (folder / _DONE).exists():
            self._load(folder)
        else:
            _compiling.append(threading.Thread(target=self._load, args=(folder,), daemon=True))
            _compiling[-1].start()

    def wait(self) -> None:
        """Block until it is ready. Raises `RuntimeError` if it never will be."""
        self.start()
        self._finished.wait()
        if not self.ready:
            raise RuntimeError(self._failure)

    def _load(self, folder: Path) -> None:
        try:
            if not (folder / _DONE).exists():
                _compile_in_subprocess(self.package, folder)
            _import(self.package, folder)
        except Exception as error:
            self._fail(error)
        else:
            self.ready = True
            self._finished.set()

    def _fail(self, error: Exception) -> None:
        self._failure = f"{self.package} could not be compiled or loaded: {error}"
        log.error("%s Its bot plays below full strength.", self._failure)
        self._finished.set()


def wait_for_compilers() -> None:
    """Block until every compiler that this process started is done.

    A compiler is killed when its parent exits.
    """
    for thread in _compiling:
        thread.join()


def cache_folder(package: str) -> Path:
    """A writable folder for a package's machine code.

    Its name changes with the source, numba, Python and the processor.
    """
    spec = find_spec(package)
    assert spec
    assert spec.origin
    source = Path(spec.origin).parent
    return _writable(source, f"{package}-{_fingerprint(source)}")


def _writable(source: Path, name: str) -> Path:
    homes = [
        os.environ.get("NUMBA_CACHE_DIR"),
        source / "__pycache__",
        os.path.expandvars("$XDG_CACHE_HOME/turnhall"),
        os.path.expandvars("$LOCALAPPDATA/turnhall"),
        os.path.expanduser("~/.cache/turnhall"),  # noqa: PTH111  Path's raises with no home.
    ]
    for home in filter(None, homes):
        folder = Path(home, name)
        with suppress(OSError):
            if folder.is_absolute() or home is homes[0]:
                folder.mkdir(parents=True, exist_ok=True)
                tempfile.TemporaryFile(dir=folder).close()
                return folder.resolve()
    return _temp_folders().folder(name)


@cache
def _temp_folders() -> TempFolders:
    """In a worker, the pool's temporary folders. In any other process, its own."""
    if secret := os.environ.get(_SECRET_VARIABLE):
        return TempFolders(secret)
    temp = TempFolders()
    atexit.register(temp.remove)
    return temp


def _fingerprint(source: Path) -> str:
    """A hash of all that the machine code depends on.

    Numba itself notices only a change to the file that defines a function.
    """
    from importlib.metadata import version

    from llvmlite import binding  # type: ignore[import-untyped]

    processor = binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
    files = [*sorted(source.glob("*.py")), Path(__file__).with_name("kernels.py")]
    texts = [(str(file), file.stat().st_mtime_ns, file.read_bytes()) for file in files]
    facts = sys.version, version("numba"), processor, texts
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]


def _compile_in_subprocess(package: str, folder: Path) -> None:
    """Compile a package into `folder`, in a subprocess.

    A thread would hold the GIL, and would never free the compiler's memory.
    """
    from filelock import FileLock

    # One lock for all packages, since each compiler takes over 100 MB.
    with FileLock(_writable(Path(__file__).parent, "compiler") / "lock"):
        if (folder / _DONE).exists():
            return
        command = [sys.executable, "-P", "-m", __name__, package, str(folder)]
        pipe = subprocess.PIPE
        with subprocess.Popen(
            command, env=environment(), stdin=pipe, stdout=subprocess.DEVNULL, stderr=pipe
        ) as compiler:
            assert compiler.stderr
            reason = compiler.stderr.read().decode(errors="replace").strip()
            # Wait before its standard input is closed, which would end it.
            status = compiler.wait()
    if status:
        raise RuntimeError(reason or f"The compiler ended with status {status}.")


def _import(package: str, folder: Path) -> None:
    from numba import config

    with _importing:
        settings = vars(config)
        usual, settings["CACHE_DIR"] = settings["CACHE_DIR"], str(folder)
        try:
            importlib.import_module(package)
        finally:
            settings["CACHE_DIR"] = usual


def main(package: str, folder: Path) -> None:
    tether()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _import(package, folder)
    (folder / _DONE).touch()


def _exit_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
