"""Checks that results are earned, by the rules that `docs/fair-play.md` gives the players."""

import math
from collections import Counter, defaultdict

from turnhall.rules.rulebook import rulebook

# A change is checked as it is stored, a little after it was made.
_SLACK = 1.0
_VOUCHED_SECONDS = 10
_SHORTEST_CLAIM = 40
_DESERTED_SECONDS = 3600


class Fairness:
    def __init__(self, require, play_time, counts):
        self._counts = counts
        self._require = lambda holds, fault: require(holds, "earned", fault)
        self._now = play_time.now
        # By table and user: the spans in which they watched, and when they last asked for anything.
        self._visits, self._asked_at = defaultdict(list), {}
        self._watching, self._leavers, self._aborts = Counter(), {}, {}
        self._removals = {}
        # By user, the options that they have sought; by match, when each seat's turn came.
        self._sought, self._turns = defaultdict(list), {}

    def came(self, table, user):
        self._watching[table, user] += 1
        if self._watching[table, user] == 1:
            self._visits[table, user].append([self._now(), math.inf])

    def went(self, table, user):
        self._watching[table, user] -= 1
        if not self._watching[table, user]:
            self._visits[table, user][-1][1] = self._now()

    def asked(self, table, user, kind):
        self._asked_at[table, user] = self._now()
        if kind in ("abort", "resign", "leave"):
            self._aborts[table, user] = self._now()
        if kind == "remove":
            self._removals[table] = self._now()
        if kind == "leave":
            self._leavers[table, user] = self._now()

    def sought(self, user, options, *, any_options):
        self._sought[user].append((options, any_options))

    def opened(self, story, room):
        opening, now = story.opening, self._now()
        self._turns[opening.match] = dict.fromkeys(story.positions[0].active, now)
        is_new = opening.version == 1
        for user in filter(None, (player.user for player in opening.players)):
            # Nothing is at stake in a drop-in match, so it deals in all who are seated.
            if not (
                is_new or room.tournament or opening.settings.is_correspondence or story.is_drop_in
            ):
                away = now - self._last_there(opening.table, user, now)
                self._require(away <= _SLACK, f"a match began {away:.0f} s after a player went")
            if is_new and room.paired:
                self._require(self._chose(user, story), "a seeker was given another's options")

    def entered(self, story, logged):
        """Before the story takes the entry in."""
        opening, before, seat = story.opening, story.positions[-1], logged.seat
        if story.is_drop_in:
            if logged.kind == "abandon" and seat is not None:
                self._check_chair_given_up(opening.table, story.user_at(seat, before))
            return
        people = [s for s, player in enumerate(opening.players) if player.user]
        has_people = not set(people) <= set(before.departed)
        self._require(has_people or logged.kind == "abandon", "bots played on with nobody there")
        if logged.kind == "timeout":
            self._require(seat in before.active, "a seat lost on time when it was not to move")
        elif logged.kind == "abandon" and seat is not None:
            self._check_absence(story, seat)
        elif logged.kind == "abort" and before.seats > 2 and logged.number > 1:
            users = [opening.players[s].user for s in people]
            last = max(self._last_there(opening.table, user, self._now()) for user in users)
            is_deserted = self._now() - last >= _DESERTED_SECONDS - _VOUCHED_SECONDS - _SLACK
            # A bot that cannot move calls the match off, but nobody may have asked for that.
            asked = max(self._aborts.get((opening.table, user), -math.inf) for user in users)
            bots = set(before.active) - (set(people) - set(before.departed))
            is_stuck = bots and self._now() - asked > _SLACK
            self._require(is_deserted or is_stuck, "a match of three was voided")

    def moved_on(self, story):
        turns, now = self._turns[story.opening.match], self._now()
        active = story.positions[-1].active
        self._turns[story.opening.match] = {seat: turns.get(seat, now) for seat in active}

    def ended(self, story, result):
        if rulebook(story.match.game).has_one_view:
            idle = set(range(result.settings.seats)) - story.movers
            self._require(set(result.idle) == idle, "a rating does not go by who has moved")

    def shown(self, story, state):
        is_turn_based = state["status"] == "playing" and not story.match.game.tick_seconds
        if story.opening.settings.rated and is_turn_based:
            is_limited = state["clocks"] and None not in state["clocks"]
            self._require(is_limited, "a rated match showed no limit on a move")

    def _check_absence(self, story, seat):
        opening, before = story.opening, story.positions[-1]
        user, now = opening.players[seat].user, self._now()
        follows_timeout = before.entry and (before.entry.kind, before.entry.seat) == (
            "timeout",
            seat,
        )
        if now - self._leavers.get((opening.table, user), -math.inf) <= _SLACK or follows_timeout:
            return
        self._counts["forfeits by absence"] += 1
        turn = self._turns[opening.match].get(seat, math.inf)
        # A visit that began since the claim was made does not count.
        held = now - max(turn, self._last_watched(opening.table, user, now - _SLACK))
        self._require(held >= _SHORTEST_CLAIM - _SLACK, "a seat that held nothing up was claimed")

    def _check_chair_given_up(self, table, user):
        now = self._now()
        self._counts["chairs given up"] += 1
        is_asked = now - self._aborts.get((table, user), -math.inf) <= _SLACK
        is_removed = user is None or now - self._removals.get(table, -math.inf) <= _SLACK
        is_away = now - self._last_watched(table, user, now - _SLACK) >= _SHORTEST_CLAIM - _SLACK
        self._require(is_asked or is_removed or is_away, "a player who was there lost their chair")

    def _chose(self, user, story):
        given = story.opening.settings.options
        defaults = {"stones": 10} if given else {}
        return any(
            (options if any_options else defaults | options).items() <= given.items()
            for options, any_options in self._sought[user]
        )

    def _last_watched(self, table, user, before):
        ends = (end for start, end in self._visits[table, user] if start <= before)
        return max(ends, default=-math.inf)

    def _last_there(self, table, user, now):
        asked_at = self._asked_at.get((table, user), -math.inf)
        return max(asked_at + _VOUCHED_SECONDS, self._last_watched(table, user, now))
