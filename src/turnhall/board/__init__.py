"""Describe a game's board in Python. The browser lays it out and makes it playable."""

from turnhall.board.controls import action_bar, button, checklist, choices, chooser, text_box
from turnhall.board.grids import cell, grid, hexes
from turnhall.board.layout import (
    column,
    faded,
    hand,
    heading,
    note,
    panel,
    player,
    prompt,
    ring,
    row,
    text,
)
from turnhall.board.numbers import number_box
from turnhall.board.pictures import picture, sheet, spots
from turnhall.board.pieces import card, dice, die, pile, token
from turnhall.board.planes import plane
from turnhall.board.scenery import backdrop, flap, tiles
from turnhall.board.scores import score_sheet
from turnhall.rules.piece import Piece

__all__ = [
    "Piece",
    "action_bar",
    "backdrop",
    "button",
    "card",
    "cell",
    "checklist",
    "choices",
    "chooser",
    "column",
    "dice",
    "die",
    "faded",
    "flap",
    "grid",
    "hand",
    "heading",
    "hexes",
    "note",
    "number_box",
    "panel",
    "picture",
    "pile",
    "plane",
    "player",
    "prompt",
    "ring",
    "row",
    "score_sheet",
    "sheet",
    "spots",
    "text",
    "text_box",
    "tiles",
    "token",
]
