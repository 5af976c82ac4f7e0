"""Mark what players read, so that each can have it in their own language."""

from turnhall.language.phrases import tr, trc, trn

__all__ = ["tr", "trc", "trn"]
