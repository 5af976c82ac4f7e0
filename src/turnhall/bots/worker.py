"""The process in which bots think: `python -m turnhall.bots.worker NICENESS`."""

import gc
import os
import sys
import threading
import traceback
from contextlib import suppress
from queue import SimpleQueue
from typing import IO

import msgspec
from msgspec.structs import replace

from turnhall.bots.bot import Bot, Judgement
from turnhall.bots.compiling import wait_for_compilers
from turnhall.bots.finding import judge_for, make
from turnhall.bots.job import Answer, Job
from turnhall.bots.messages import GREETING, Failure, PackedJob, Retire, Started, receive, send
from turnhall.bots.reviewing import pulsing, review
from turnhall.bots.tether import tether
from turnhall.rules.native import to_json
from turnhall.rules.rulebook import rulebook

BOTS_KEPT = 64


def main(niceness: int) -> None:
    tether()
    if sys.platform != "win32":
        os.nice(niceness)
    incoming, outgoing = _take_pipes()
    orders: SimpleQueue[PackedJob | Retire] = SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, orders), daemon=True).start()
    bots: dict[object, Bot] = {}
    with suppress(OSError):  # The pool has gone.
        outgoing.write(GREETING)
        while isinstance(order := orders.get(), PackedJob):
            send(outgoing, _think(order, bots, outgoing))
        bots.clear()
        wait_for_compilers()
    os._exit(0)


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move the pool's pipes to where an author's `print` and `input` cannot reach them."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(sys.stderr.fileno() if sys.stderr else nowhere, 1)
    sys.stdout = sys.stderr
    return incoming, outgoing


def _listen(incoming: IO[bytes], orders: SimpleQueue[PackedJob | Retire]) -> None:
    """Queue the jobs that arrive. When the pool closes the pipe, exit at once, even in a job."""
    with suppress(EOFError, OSError):
        while True:
            orders.put(receive(incoming))
    os._exit(0)


def _think(
    order: PackedJob, bots: dict[object, Bot], outgoing: IO[bytes]
) -> Answer | Judgement | Failure:
    answer: Answer | Judgement
    try:
        job = order.unpack()
        key = job.key, job.level, job.observation.game
        # Taken out while it thinks: a bot that raises is not asked again.
        bot = bots.pop(key) if key in bots else _new_bot(job)
        send(outgoing, Started())
        if job.judging:
            with pulsing(lambda: send(outgoing, Started()), job.seconds):
                answer = _sendable(review(bot, job.observation, job.seconds), job)
        else:
            move = bot.choose(job.observation, job.seconds)
            answer = Answer(to_json(move), float(bot.pace))
    except (Exception, SystemExit):
        return Failure(traceback.format_exc().rstrip())
    bots[key] = bot
    if len(bots) > BOTS_KEPT:
        del bots[next(iter(bots))]
    return answer


def _sendable(judgement: Judgement, job: Job) -> Judgement:
    """The judgement with Python's own values in place of numpy's."""
    rules = rulebook(job.observation.game)
    plain = msgspec.json.decode(to_json(judgement), type=Judgement)
    candidates = [replace(c, move=rules.read_move(to_json(c.move))) for c in plain.candidates]
    return replace(plain, candidates=candidates, line=rules.read_moves(to_json(plain.line)))


def _new_bot(job: Job) -> Bot:
    modules, game = len(sys.modules), job.observation.game
    bot = judge_for(game) if job.judging else make(game, job.level)
    if job.judging:  # A review can wait for a bot to compile. A player cannot.
        bot.prepare()
    if len(sys.modules) > modules or not gc.get_freeze_count():
        # A garbage collection of all that the imports made takes longer than a realtime move may.
        gc.freeze()
    return bot


if __name__ == "__main__":
    main(int(sys.argv[1]))
