"""The site's twenty colours. Each has its own mark, so nobody has to tell two apart by hue."""

from typing import NamedTuple

from textual.color import Color

# Grey enough that a terminal with 256 colours shows them as its greys.
BACKGROUND = Color.parse("#16181c")
PANEL = Color.parse("#22252b")
TEXT = Color.parse("#e8eaed")
MUTED = Color.parse("#9ba2ad")
WHITE = Color.parse("#ffffff")


class Colour(NamedTuple):
    name: str
    fill: Color
    # For text and marks on `fill`.
    ink: Color
    mark: str


COLOURS = [
    Colour(name, Color.parse(fill), Color.parse(ink), mark)
    for name, fill, ink, mark in (
        ("red", "#d63a37", "#ffffff", "○"),
        ("blue", "#2b70dc", "#ffffff", "◆"),
        ("yellow", "#f2c12e", "#3d2c00", "▲"),
        ("green", "#41b069", "#062b14", "■"),
        ("purple", "#8d52d6", "#ffffff", "★"),
        ("orange", "#f58830", "#3d1a00", "+"),
        ("cyan", "#3cc5d8", "#03303a", "☾"),
        ("pink", "#f48fc1", "#4a0c2c", "♥"),
        ("slate", "#687485", "#ffffff", "↯"),
        ("brown", "#91592b", "#ffffff", "="),
        ("lime", "#b2d932", "#233000", "∴"),
        ("teal", "#0b7c76", "#ffffff", "♛"),
        ("magenta", "#c4239b", "#ffffff", "→"),
        ("sand", "#d6b588", "#38250a", "⧖"),
        ("navy", "#3341a3", "#ffffff", "~"),
        ("mint", "#8fe3bb", "#08351f", "⚑"),
        ("wine", "#962547", "#ffffff", "▚"),
        ("lilac", "#b9a2f4", "#24104f", "♪"),
        ("olive", "#69751a", "#ffffff", "T"),
        ("silver", "#b7bcc4", "#22262c", "U"),
    )
]
