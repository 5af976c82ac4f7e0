"""Turns numpy's numbers, strings and arrays into Python's own, without importing numpy."""

from typing import Any

import msgspec


def native(value: Any) -> Any:
    """A numpy value as Python's own, and any other as it is."""
    return value.tolist() if hasattr(value, "tolist") else value


def encode_native(value: Any) -> Any:
    """An `enc_hook`, which msgspec calls only for the types that it does not know."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"Encoding objects of type {type(value).__name__} is unsupported")
    return value.tolist()


# JSON of what a Python caller gave: a move, say, with numpy values anywhere inside it.
to_json = msgspec.json.Encoder(enc_hook=encode_native).encode
