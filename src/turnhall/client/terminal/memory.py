"""What the terminal client remembers: the last address, and who you are at each server."""

import os
import tempfile
from pathlib import Path

import msgspec
from msgspec import Struct
from platformdirs import user_config_path

from turnhall.text_files import decode_text


class _Kept(Struct):
    address: str = "localhost:8000"
    tokens: dict[str, str] = {}


class Memory:
    """The file of what is remembered. It is read before each change, as terminals may share it."""

    def __init__(self, file: Path | None = None) -> None:
        self.file = file or user_config_path("turnhall", appauthor=False) / "play.json"

    @property
    def address(self) -> str:
        return self._read().address

    def token(self, address: str) -> str | None:
        return self._read().tokens.get(address)

    def keep(self, address: str, token: str | None) -> None:
        """Save to the file. Raises `OSError`."""
        tokens = self._read().tokens | {address: token or ""}
        kept = _Kept(address, {site: token for site, token in tokens.items() if token})
        self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Made readable by its owner alone, and moved into place whole.
        handle, draft = tempfile.mkstemp(dir=self.file.parent)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(msgspec.json.format(msgspec.json.encode(kept)))
            Path(draft).replace(self.file)
        finally:
            Path(draft).unlink(missing_ok=True)

    def _read(self) -> _Kept:
        try:
            return msgspec.json.decode(decode_text(self.file.read_bytes()), type=_Kept)
        except (OSError, ValueError):
            return _Kept()
