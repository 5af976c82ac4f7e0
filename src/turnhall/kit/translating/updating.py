"""Bring a `.po` file up to date with the source, and keep what has been translated."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from babel.messages import Catalog, pofile

from turnhall.kit.translating.message import Message
from turnhall.language.po_files import (
    FOLDER,
    files_in,
    is_finished,
    locale_of,
    read_phrasebook,
    read_po,
)


class Progress(NamedTuple):
    file: Path
    finished: int
    total: int


def update(
    home: Path, language: str, project: str, messages: Iterable[Message], *, tidy: bool = False
) -> Progress:
    """Write the file of a language, beside some code. Raises `BadTranslation`.

    Translations that are no longer needed stay as comments, unless it is to be `tidy`.
    """
    locale, file = locale_of(language), files_in(home).get(language)
    if file:
        written = read_po(file)
    else:
        file = home / FOLDER / f"{language.replace('-', '_')}.po"
        comment = f"# {project} in {locale.english_name}."
        written = Catalog(locale, project=project, header_comment=comment, fuzzy=False)
        written.version = written.msgid_bugs_address = ""
        written.last_translator = written.language_team = ""
        written.revision_date = written.creation_date
    template = Catalog()
    for message in messages:
        text = (message.text, message.many) if message.many else message.text
        template.add(text, locations=[(message.place, 0)], context=message.context)
    # Babel would drop what an earlier update set aside.
    set_aside = dict(written.obsolete)
    written.update(template, no_fuzzy_matching=True, update_creation_date=False)
    for key, old in (set_aside | written.obsolete).items():
        if (needed := written.get(old.id, old.context)) is None:
            written.obsolete[key] = old
        elif not is_finished(needed) and needed.pluralizable == old.pluralizable:
            needed.string = old.string
    written.obsolete = {key: old for key, old in written.obsolete.items() if is_finished(old)}
    data = io.BytesIO()
    written.charset = "utf-8"
    pofile.write_po(data, written, width=100, ignore_obsolete=tidy, include_lineno=False)
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(data.getvalue())
    return Progress(file, len(read_phrasebook(file).entries), len(written))
