from itertools import combinations
from typing import get_args

from tests.web.boards.games import Words
from turnhall.client.terminal import colours as terminal
from turnhall.protocol.vocabulary import COLOURS
from turnhall.rules.piece import Colour

# Each colour, with the pixels that its mark covers.
READ = """async () => (await import("turnhall/colours.js")).COLOURS.map(colour => {
    const pen = new OffscreenCanvas(1, 1).getContext("2d"), shape = new Path2D(colour.mark);
    const covers = at => pen.isPointInPath(shape, at % 21 / 10 - 1, (at / 21 | 0) / 10 - 1);
    return {...colour, pixels: [...Array(21 * 21).keys()].filter(covers)};
})"""


def luminance(colour):
    channels = [value / 255 for value in bytes.fromhex(colour[1:])]
    red, green, blue = (
        c / 12.92 if c < 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(one, other):
    dark, light = sorted(map(luminance, (one, other)))
    return (light + 0.05) / (dark + 0.05)


def test_twenty_colours_can_be_told_apart_without_their_hue(open_board):
    colours = open_board(Words).page.evaluate(READ)

    assert len({colour["name"] for colour in colours}) == COLOURS == 20
    assert [(c["name"], c["fill"], c["ink"]) for c in colours] == [
        (c.name, c.fill.hex.lower(), c.ink.hex.lower()) for c in terminal.COLOURS
    ]
    assert len({colour.mark for colour in terminal.COLOURS}) == COLOURS
    assert {colour["name"] for colour in colours} == {*get_args(Colour)} - {"black", "white"}
    assert [colour["name"] for colour in colours[:4]] == ["red", "blue", "yellow", "green"]
    for colour in colours:
        assert contrast(colour["fill"], colour["ink"]) >= 4.5, colour["name"]
    for one, other in combinations(colours, 2):
        a, b = set(one["pixels"]), set(other["pixels"])
        assert len(a ^ b) / len(a | b) > 0.2, (one["name"], other["name"])
