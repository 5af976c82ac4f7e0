"""Bugs to plant in the hall, each a small edit to the source of one function."""

import inspect
import textwrap
from contextlib import contextmanager
from typing import Any, NamedTuple

from tests.simulation.tournaments import TournamentWorld
from tests.simulation.world import World, simulate
from turnhall.hall import changes
from turnhall.hall.live import LiveTable
from turnhall.hall.matchmaking.seeks import Matchmaker
from turnhall.hall.recovery import Recovery
from turnhall.hall.storage import waking
from turnhall.hall.storage.commit_queue import CommitQueue
from turnhall.hall.storage.loader import Loader
from turnhall.hall.table import absence, deadlines, entries, events, moves, starting, timers, views
from turnhall.hall.table.draft import Draft
from turnhall.hall.table.table import Table
from turnhall.hall.timekeeper import Timekeeper
from turnhall.rules import applying, migrations
from turnhall.tournaments import progress
from turnhall.tournaments.director import Director

SEEDS = 10


class Bug(NamedTuple):
    function: Any
    right: str
    wrong: str
    world: type = World


BUGS = {
    "a move is shown before it is stored": Bug(
        CommitQueue.add,
        "live.uncommitted += 1",
        "{}; self.show(live, live.working, self._time.now())",
    ),
    "a move is answered before it is stored": Bug(
        CommitQueue.add, "live.uncommitted += 1", "{}; reply = reply and reply(refusal)"
    ),
    "a failed commit is taken as stored": Bug(CommitQueue._stored, "if error:", "if False:"),
    "a reader is shown the working state": Bug(
        LiveTable.state, "table = self.committed", "table = self.working"
    ),
    "a result is not stored with the last move": Bug(
        Draft.end, "self.writes.append(", "[].append("
    ),
    "a failed commit is assumed not to be stored": Bug(
        Recovery._adopt, "live.is_stored and table.version == shown.version", "live.is_stored"
    ),
    "a resend is played twice": Bug(
        moves.play, "            return None\n", "            pass\n        else:\n    "
    ),
    "a restart forgets the last entry": Bug(
        waking._under,
        "    woken, quiet = ",
        "    stored = replace(stored, log=stored.log[:-1] or stored.log)\n{}",
    ),
    "a migration is skipped": Bug(migrations.migrate, "range(revision,", "range(revision + 1,"),
    "an entry holds a spectator's view alone": Bug(
        entries.log_entry, "position.views", "position.views[-1:]"
    ),
    "a version is shown and never stored": Bug(
        Draft.finish, "(self.shown and not is_logged)", "False"
    ),
    "the stored seed is not the one played": Bug(
        starting.start_match, "            seed,\n", "            seed[::-1],\n"
    ),
    "a spectator is shown a player's view": Bug(
        views.address,
        "-1 if seat is None or len(views) == 1 else seat",
        "seat or 0 if len(views) > 1 else 0",
    ),
    "a whisper is heard by all": Bug(events.heard_by, "hearer is None or hearer == seat", "True"),
    "watchers share one encoding": Bug(
        LiveTable.show_state, "watch.version, watch.seats\n", "watch.version\n"
    ),
    "a viewer is given the last one's moves": Bug(
        views.address, "shown.turn, shown.moves = None, NO_MOVES", "shown.turn = None"
    ),
    "a rules error quotes its cause": Bug(
        changes._as_refusal, '"rules_error", str(error)', '"rules_error", str(error.__cause__)'
    ),
    "an unlisted move is accepted": Bug(
        applying.check_move, "if not (move in listed", "if not (move == 7 or move in listed"
    ),
    "moves are offered during the countdown": Bug(
        views.address, 'room.status == "playing"', "room.in_match"
    ),
    "clocks are charged for downtime": Bug(
        Timekeeper.__init__, "self._now = now", "self._now = now + loop.time()"
    ),
    "clocks run through a stall": Bug(
        Timekeeper.now, "passed if passed <= PATIENCE else BEAT", "passed"
    ),
    "clocks run while the store is down": Bug(
        CommitQueue._commit, "self._time.await_store()", "pass"
    ),
    "requests are dropped when a commit fails": Bug(
        CommitQueue._give_up, "live.answer(reply, unavailable())", "pass"
    ),
    "a sleeping table is never due": Bug(
        Loader._put_down, "Rest(live.id, wake_at", "Rest(live.id, None"
    ),
    "timeouts keep an abandoned match alive": Bug(
        deadlines.quiet_since, "if table.room.in_match", "if False"
    ),
    "a seat that is not to move can be claimed": Bug(
        absence.claim_times, "room.waits_for(", "room.people_in_play("
    ),
    "absence before a seat's turn counts": Bug(absence.claim_times, "turn_began(table, seat)", "0"),
    "a rated match shows no limit on a move": Bug(
        views._show_clocks, "room.timing.allowance < math.inf", "room.settings.clock"
    ),
    "ready outlasts its player": Bug(starting.is_at_hand, "presence.is_here(", "bool and ("),
    "a seeker is given another's options": Bug(Matchmaker.seek, "if seek.any_options", "if True"),
    "one of three can abort": Bug(moves.may_abort, "seats > 2", "seats > 9"),
    "a rating is had without a move": Bug(
        Draft._has_taken_part, "self.table.last_moves[seat]", "True"
    ),
    "a secret timer is shown": Bug(timers.countdowns, "if timer.is_shown", ""),
    "a restart forgets when timers were set": Bug(
        waking._around, "kept.timers_since or 0.0", "0.0"
    ),
    "a move winds timers back": Bug(moves.play, "table.waited(now)", "0.0"),
    "a newcomer hears old whispers": Bug(Table._interrupted, "if e[2] != seat", ""),
    "bots play on by themselves": Bug(absence.deserted_at, "not position.gone or", "True or"),
    "a pairing is shown before it is stored": Bug(
        Director.read,
        "desk.readers.append(shown)",
        "shown(desk.live) if desk.live else {}",
        TournamentWorld,
    ),
    "a scorecard that is read twice is counted twice": Bug(
        progress.count,
        "live.in_play.get(scorecard.table)",
        "next(m for m in live.meetings if m.table == scorecard.table)",
        TournamentWorld,
    ),
    "a last move is stored without its scorecard": Bug(
        Draft.end, "if room.tournament:", "if False:", TournamentWorld
    ),
    "a round is paired before the last has ended": Bug(
        progress.advance, "if not live.in_play:", "if True:", TournamentWorld
    ),
}


@contextmanager
def planted(bug):
    source = inspect.getsource(bug.function)
    assert source.count(bug.right) == 1, "the code has changed: plant this bug afresh"
    source = source.replace(bug.right, bug.wrong.replace("{}", bug.right))
    made = {}
    exec(textwrap.dedent(source), bug.function.__globals__, made)
    right, bug.function.__code__ = bug.function.__code__, made.popitem()[1].__code__
    try:
        yield
    finally:
        bug.function.__code__ = right


def hunt(bug):
    """The first run that finds a fault, and its seed; or None."""
    with planted(bug):
        for seed in range(SEEDS):
            if (world := simulate(seed, kind=bug.world)).audit.faults:
                return seed, world
    return None
