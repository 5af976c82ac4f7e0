"""The site and its games are translated in full. `scripts/translate.py` lists what is not."""

from functools import cache

import pytest

from turnhall.kit.translating.game_text import game_messages
from turnhall.kit.translating.shipped import LANGUAGES, shipped_games
from turnhall.kit.translating.site_text import site_messages
from turnhall.language.languages import SITE
from turnhall.language.phrasebook import CONTEXT
from turnhall.language.po_files import files_in, read_phrasebook
from turnhall.protocol.limits import CHAT

GAMES = shipped_games()


@cache
def messages_of(home):
    return game_messages(GAMES[home]) if home in GAMES else [*site_messages()]


@cache
def phrasebook(home, language):
    return read_phrasebook(files_in(home)[language])


@pytest.mark.parametrize("home", [SITE, *GAMES], ids=lambda home: home.name)
def test_every_message_has_a_finished_translation(home):
    def is_missing(message, language):
        key = f"{message.context}{CONTEXT}{message.text}" if message.context else message.text
        entry = phrasebook(home, language).entries.get(key)
        return entry is None or message.many not in (None, entry.many)

    missing = [
        f"{language}, {message.place}: {message.text}"
        for message in messages_of(home)
        for language in LANGUAGES
        if is_missing(message, language)
    ]
    assert missing == []


def test_a_refusal_that_names_a_limit_is_one_whole_message():
    texts = [message.text for message in messages_of(SITE)]
    assert CHAT.refusal().message in texts
    assert "A name can have up to {limit} characters." in texts
    assert [text for text in texts if "{what}" in text] == []
