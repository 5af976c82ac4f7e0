"""Mark text for translation, and fill in its values."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

from turnhall.language import blanks
from turnhall.language.phrasebook import CONTEXT, ENGLISH, Phrasebook

_spoken = ContextVar("spoken", default=ENGLISH)


@contextmanager
def speaking(phrasebook: Phrasebook) -> Iterator[None]:
    """Have marked text come out in this language. Elsewhere it is English.

    Never await inside: whatever the await started would go on in this language, for anyone.
    """
    token = _spoken.set(phrasebook)
    try:
        yield
    finally:
        _spoken.reset(token)


def spoken() -> Phrasebook:
    return _spoken.get()


def tr(text: str, /, **values: object) -> str:
    """Mark text for translation. Each `{name}` in it stands for one of `values`."""
    return _fill(spoken().message(text), values)


def trn(one: str, many: str, count: float, /, **values: object) -> str:
    """Mark text that depends on a number, which is `{count}` in it."""
    return _fill(spoken().counted(one, many, count), {"count": _count(count)} | values)


def trc(context: str, text: str, /, **values: object) -> str:
    """Mark text that means different things in different places. `context` says which."""
    return tr(context + CONTEXT + text, **values)


def _count(count: float) -> str:
    return spoken().number(f"{count:,}")


def _fill(message: str, values: Mapping[str, object]) -> str:
    def value(name: str, spec: str) -> str:
        if name not in values:
            return f"{{{name}}}"
        text = format(values[name], spec)
        return spoken().number(text) if spec else text

    return blanks.fill(message, value) if values else message
