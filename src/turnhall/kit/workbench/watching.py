"""Notice when the author saves a file."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_BESIDE = {".py", ".js", ".css", ".svg", ".png", ".webp"}


class Watcher:
    """Detects changed files.

    It polls, because a game has few files and editors save them in many different ways.
    """

    def __init__(self) -> None:
        self._files: set[Path] = set()
        self._stamps: dict[Path, tuple[int, int]] = {}

    def watch(self, files: Iterable[Path]) -> None:
        """Watch these from now on, with the code and pictures beside them."""
        if new := set(files) - self._files:
            self._files |= new
            self._stamps = _stamps(new) | self._stamps

    def has_changed(self) -> bool:
        before, self._stamps = self._stamps, _stamps(self._files)
        return before != self._stamps


def _stamps(files: set[Path]) -> dict[Path, tuple[int, int]]:
    found = set(files)
    for folder in {file.parent for file in files}:
        with suppress(OSError):
            found |= {path for path in folder.iterdir() if path.suffix in _BESIDE}
            found |= set(folder.glob("assets/**/*"))
    stamps = {}
    for path in found:
        with suppress(OSError):
            stat = path.stat()
            stamps[path] = stat.st_mtime_ns, stat.st_size
    return stamps
