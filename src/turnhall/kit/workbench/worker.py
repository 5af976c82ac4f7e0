"""The process that runs the rules. It reads one `Plan` a line, and writes one `Reply` a line.

If the rules hang where the watchdog cannot stop them, or crash Python, the stack is written in
place of a reply and the process ends.
"""

import faulthandler
import os
import signal
import sys

import msgspec

from turnhall.kit.workbench.faults import fault_of, is_authors, loading_fault
from turnhall.kit.workbench.messages import Plan, Reply
from turnhall.kit.workbench.plans import PlanPlayer
from turnhall.rules.drawing import vet_drawing
from turnhall.rules.loading import load_game

# A bot may have a library to load, and code to compile.
_BOT_TIMEOUT_FACTOR = 6


def main(name: str, timeout: float) -> None:
    # The author's `print` goes to the terminal, and their `input` gets nothing of ours.
    plans, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    # A .pyc file is dated only to the second, so it would hide a quick second save.
    sys.dont_write_bytecode = True
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    faulthandler.enable(replies)

    def begin(is_bot: bool) -> None:
        seconds = timeout * (_BOT_TIMEOUT_FACTOR if is_bot else 1)
        faulthandler.dump_traceback_later(seconds, file=replies, exit=True)

    player = None
    for line in plans:
        begin(False)
        try:
            if player is None:
                game = load_game(name)
                vet_drawing(game)
                player = PlanPlayer(game, begin)
            reply = player.show(msgspec.json.decode(line, type=Plan))
        except (Exception, SystemExit) as error:
            fault = fault_of(error, "Running the game") if player else loading_fault(error, name)
            reply = Reply(fault=fault)
        faulthandler.cancel_dump_traceback_later()
        reply.files = _authors_files()
        replies.write(msgspec.json.encode(reply).replace(b"\n", b" ") + b"\n")
        replies.flush()


def _authors_files() -> list[str]:
    files = [getattr(module, "__file__", None) for module in list(sys.modules.values())]
    return [file for file in files if isinstance(file, str) and is_authors(file)]


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]))
