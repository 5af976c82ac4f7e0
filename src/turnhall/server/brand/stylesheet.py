"""Read the owner's stylesheet, with the pictures, fonts and other sheets that it links to."""

import re
from pathlib import Path

from turnhall.server.brand.files import File, Files, GivenPath, linked_path, read_path, read_text

_WHAT = "the stylesheet"
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
# Comments and other strings are matched only so that nothing inside them is.
_LINK = re.compile(
    rf"""\burl\(\s*(?P<url>{_STRING}|[^\s"')]*)\s*\)|(?<=@import)\s*(?P<sheet>{_STRING})"""
    rf"|/\*.*?\*/|{_STRING}",
    re.IGNORECASE | re.DOTALL,
)


def read_stylesheet(given: GivenPath, files: Files) -> File:
    """Read the stylesheet and the files that it links to. Raises `ValueError`."""
    return _read(read_path(given, _WHAT), files, ())


def _read(path: Path, files: Files, importers: tuple[Path, ...]) -> File:
    if path.resolve() in importers:
        raise ValueError(f"The stylesheet {path} imports itself.")

    def relink(found: re.Match[str]) -> str:
        link = (found["url"] or found["sheet"] or "").strip("\"'")
        target = linked_path(link, path)
        is_ready = link.lower().startswith(("#", "data:")) or (target and link.startswith("/"))
        if is_ready or not link:
            return found[0]
        file: File | None
        if target and target.suffix.lower() == ".css":
            file = _read(target, files, (*importers, path.resolve()))
        else:
            file = files.add_linked(link, path)
        _, mark, fragment = link.partition("#")
        return f' url("{file.name}{mark}{fragment}")' if file else found[0]

    return files.add(File.of(_LINK.sub(relink, read_text(path, _WHAT)).encode(), ".css"))
