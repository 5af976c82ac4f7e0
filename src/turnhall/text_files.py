"""Turns the bytes of a user's file into text."""

import webencodings  # type: ignore[import-untyped]

# Names that Java and Python programs write, and that the web's list of encodings lacks.
_OTHER_NAMES = {
    "utf_8": "utf-8",
    "latin-1": "latin1",
    "latin_1": "latin1",
    "cp932": "shift_jis",
    "cp936": "gbk",
    "cp949": "euc-kr",
    "cp950": "big5",
}


class BadEncoding(ValueError):
    """The message is a sentence that names the cause. The caller knows the cure."""


def decode_text(data: bytes, declared: str = "UTF-8") -> str:
    """The text in the declared encoding, which a byte-order mark overrules, as on the web."""
    try:
        label = _OTHER_NAMES.get(declared.lower(), declared)
        text: str = webencodings.decode(data, label, errors="strict")[0]
    except LookupError:
        raise BadEncoding(f"The encoding {declared[:40]!r} is unknown.") from None
    except UnicodeDecodeError as error:
        line = len((error.object[: error.start] + b".").splitlines())
        name = error.encoding.upper() if error.encoding.startswith("utf") else declared
        raise BadEncoding(f"Line {line} is not {name}.") from None
    if "\0" in text[:2]:
        raise BadEncoding("The file has null bytes, like UTF-16 with no byte-order mark.")
    return text
