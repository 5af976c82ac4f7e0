"""Records of our own writing, in each dialect, all of one match."""

import msgspec

from tests.hall.bench import Bench, play_out
from turnhall import load_game
from turnhall.analysis.reading import read_record
from turnhall.analysis.sheet import moves_of, path_of, winner_of
from turnhall.records.record import write_record
from turnhall.rules.rulebook import rulebook

# On a board of 4: b1, a swap to a2, and then the second player joins left to right along row 2.
MOVES = [1, "swap", 2, 5, 3, 6, 11, 7]
PLAYHEX = (
    "(;FF[4]CA[UTF-8]AP[PlayHex:0.0.0]GM[11]SZ[4]PB[Zoë]PW[Ben]"
    ";B[b1]BL[300];W[swap-pieces];B[c1];W[b2];B[d1];W[c2];B[d3];W[d2])"
)
HEXGUI = (
    "(;AP[HexGui:0.9]FF[4]GM[11]SZ[4]PB[Zoë]PW[Ben]"
    ";B[b1];W[swap-pieces];W[a3];B[b2];W[a4];B[b3];W[c4];B[b4])"
)
BENZENE = (
    "(;AP[Hex-benzene:0.1]FF[4]GM[11]PB[Zoë]PW[Ben]SZ[4]\n"
    ";B[b1]BL[0]WL[0];BL[0]W[SWAP]WL[4];W[a3];B[b2]\n;W[a4];B[b3];W[c4];B[b4];W[resign]\n)"
)
LITTLE_GOLEM = (
    "(;FF[4]EV[null]PB[Zoë]PW[Ben]SZ[4]RE[W]GC[ game #1]SO[http://www.littlegolem.com]"
    ";W[ba];B[swap];W[ca];B[bb];W[da];B[cb];W[dc];B[db])"
)
DIALECTS = PLAYHEX, HEXGUI, BENZENE, LITTLE_GOLEM


def find_rules(name):
    return rulebook(load_game(name))


def read(record, variation=1):
    data = record.encode() if isinstance(record, str) else record
    return read_record(data, find_rules, variation)


def moves_and_winner(record, variation=1):
    sheet = read(record, variation).sheet
    return moves_of(path_of(find_rules(sheet.game), sheet)), winner_of(sheet.outcome)


def own_record():
    """What the site gives for a match of tic-tac-toe that the first player won."""
    bench = Bench()
    ada, ben = bench.match()
    play_out(ada, ben)
    return msgspec.json.encode(write_record(bench.archived(ada.state["match"]))).decode()
