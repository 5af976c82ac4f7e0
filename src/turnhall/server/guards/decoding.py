"""Read a client's JSON, within limits."""

import re
from collections.abc import Callable
from itertools import accumulate
from typing import TypeVar

import msgspec

from turnhall.protocol.refusal import Refusal

MAX_BYTES = 256 * 1024
MAX_DEPTH = 32

T = TypeVar("T")

_STRING = re.compile(rb'"(?>[^"\\]++|\\.)*+"?', re.DOTALL)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_BOM = b"\xef\xbb\xbf"


def too_big() -> Refusal:
    return Refusal("bad_request", f"A message can have up to {MAX_BYTES // 1024} KB.")


def decode(read: Callable[[bytes], T], data: bytes) -> T:
    """Decode JSON, or raise `bad_request`, saying what was expected and where."""
    if len(data) > MAX_BYTES:
        raise too_big()
    if data.count(b"[") + data.count(b"{") > MAX_DEPTH and _is_too_deep(data):
        raise Refusal("bad_request", f"A message can be nested up to {MAX_DEPTH} deep.")
    try:
        return read(data.removeprefix(_BOM))
    except UnicodeDecodeError:
        raise Refusal("bad_request", "A message must be JSON in UTF-8.") from None
    except msgspec.DecodeError as error:
        raise Refusal("bad_request", f"{error}.") from None


def _is_too_deep(data: bytes) -> bool:
    brackets = _STRING.sub(b"", data).translate(None, _NOT_BRACKETS)
    depths = accumulate(1 if bracket in b"[{" else -1 for bracket in brackets)
    return any(depth > MAX_DEPTH for depth in depths)
