"""Read gettext's `.po` files. Babel is imported only once a reader wants another language."""

import gettext
import io
from pathlib import Path
from typing import TYPE_CHECKING

from turnhall.language import blanks
from turnhall.language.phrasebook import CONTEXT, Entry, Phrasebook
from turnhall.language.tags import tag_of
from turnhall.text_files import BadEncoding, decode_text

if TYPE_CHECKING:
    from babel import Locale
    from babel.messages import Catalog, Message

FOLDER = "translations"


class BadTranslation(ValueError):
    """The message names the file and the cause."""


def files_in(home: Path) -> dict[str, Path]:
    """The translations beside some code, by their language."""
    files = sorted((home / FOLDER).glob("[!.]*.[pP][oO]"))
    return {tag_of(file.stem): file for file in files}


def locale_of(tag: str) -> "Locale":
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(tag, sep="-")
    except (UnknownLocaleError, ValueError):
        raise BadTranslation(
            f"There is no language {tag[:40]!r}. Use its code, such as fr, de or zh-Hans."
        ) from None


def read_po(file: Path) -> "Catalog":
    """A file as it is written, with its comments and its unfinished entries."""
    from babel.messages import pofile

    try:
        locale = locale_of(tag_of(file.stem))
        lines = io.StringIO(decode_text(file.read_bytes()), newline=None)
        written = pofile.read_po(lines, locale, abort_invalid=True)
        gettext.c2py(written.plural_expr)
    except OSError as error:
        raise BadTranslation(f"Cannot read {file}: {error.strerror}.") from None
    except BadEncoding as error:
        raise BadTranslation(f"{file}: {error} Save it as UTF-8.") from None
    except pofile.PoFileError as error:
        raise BadTranslation(f"{file}, line {error.lineno + 1}: not a .po entry.") from None
    except (ValueError, LookupError) as error:
        raise BadTranslation(f"{file}: {error}") from None
    return written


def read_phrasebook(file: Path) -> Phrasebook:
    """A file's finished translations. Raises `BadTranslation`."""
    from babel.numbers import get_group_symbol

    written, tag = read_po(file), tag_of(file.stem)
    entries = {}
    for message in filter(is_finished, written):
        (one, *many), forms = _texts(message.id), _forms(message)
        _check_blanks(file, message, [one, *many], forms)
        key = f"{message.context}{CONTEXT}{one}" if message.context else one
        entries[key] = Entry(forms, *many)
    return Phrasebook(tag, entries, written.plural_expr, get_group_symbol(locale_of(tag)))


def is_finished(message: "Message") -> bool:
    return bool(message.id) and not message.fuzzy and all(_forms(message))


def _forms(message: "Message") -> tuple[str, ...]:
    """French and Spanish have a third form, only for millions, which may be left empty."""
    forms = _texts(message.string)
    return forms[:2] if not any(forms[2:]) else forms


def _texts(given: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return tuple(given) if isinstance(given, tuple | list) else (given or "",)


def _check_blanks(
    file: Path, message: "Message", english: list[str], forms: tuple[str, ...]
) -> None:
    """A form may spell its number out, but must have every other blank, and no new one."""
    known = {name for text in english for name in blanks.names(text)}
    optional = {"count"} if message.pluralizable else set()
    for form in forms:
        if differing := (known ^ set(blanks.names(form))) - optional:
            name = min(differing)
            fault = "lacks" if name in known else "has an unknown"
            raise BadTranslation(
                f"{file}, line {message.lineno}: the translation of {english[0][:60]!r} "
                f"{fault} {{{name}}}."
            )
