"""A small Hex engine: `python gtp_engine.py HABIT [TRANSCRIPT]`. It fills its own first line."""

import os
import sys
import time
from pathlib import Path

HABIT = sys.argv[1]
ANSWERS = {"illegal": "z99", "resign": "RESIGN", "silent": "", "escape": "\x1b[2J"}


class Engine:
    def __init__(self):
        self.size, self.stones = 0, {}

    def name(self):
        return "Liner"

    def boardsize(self, size, *height):
        if height and HABIT == "square":
            raise ValueError("too many arguments")
        self.size = int(size)

    def clear_board(self):
        self.stones.clear()

    def play(self, colour, cell):
        if cell in self.stones:
            raise ValueError("occupied")
        self.stones[cell] = colour

    def genmove(self, colour):
        if HABIT == "crash":
            sys.exit("out of memory")
        if HABIT == "slow":
            time.sleep(60)
        while HABIT == "babble":
            print("thinking " * 100)
        if HABIT == "refuse":
            raise ValueError("not today")
        if HABIT in ANSWERS:
            return ANSWERS[HABIT]
        if HABIT == "swap" and list(self.stones.values()) == ["black"] and colour == "white":
            return "swap-pieces"
        lines = [(line, step) for line in range(self.size) for step in range(self.size)]
        spots = lines if colour == "black" else [spot[::-1] for spot in lines]
        cells = (f"{chr(ord('a') + column)}{row + 1}" for column, row in spots)
        cell = next(cell for cell in cells if cell not in self.stones)
        self.stones[cell] = colour
        return cell.upper() if HABIT == "chatty" else cell

    def quit(self):
        pass


def main():
    engine = Engine()
    if HABIT == "chatty":
        sys.stdout.reconfigure(newline="\r\n")
    for line in sys.stdin:
        if sys.argv[2:]:
            with Path(sys.argv[2]).open("a") as transcript:
                transcript.write(f"{os.getpid()} {line}")
        command, *words = line.split()
        if HABIT == "chatty":
            print("=====\n\nDeep in thought")
            print("x" * 100_000, file=sys.stderr)
        try:
            print(f"= {getattr(engine, command)(*words) or ''}\n", flush=True)
        except (AttributeError, ValueError) as error:
            print(f"? {error}\n", flush=True)
        if command == "quit":
            return


if __name__ == "__main__":
    main()
