"""The marks for text in a template, where a value may be markup but a translation never is."""

from collections.abc import Callable
from typing import Any

from markupsafe import Markup, escape

from turnhall.language import blanks
from turnhall.language.phrases import tr, trc, trn


def _for_html(mark: Callable[..., str]) -> Callable[..., Markup]:
    def marked(*texts: Any, **values: object) -> Markup:
        # With no values given, the blanks are left for us to fill.
        message = escape(mark(*texts))
        return Markup(blanks.fill(message, lambda name, _: escape(values[name])))

    return marked


MARKS = {"tr": _for_html(tr), "trn": _for_html(trn), "trc": _for_html(trc)}
