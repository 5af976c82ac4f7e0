"""Clients who play, dither, resend, cheat and lose their connections."""

from functools import partial

import msgspec

from tests.hall.bench import KINDS
from turnhall.hall.directory import new_code
from turnhall.protocol import commands
from turnhall.protocol.refusal import Refusal
from turnhall.records.ratings import Rating

CLOCKS = [
    *(None, None, {"initial": 8}, {"initial": 60, "increment": 2}, {"initial": 600}),
    *({"days": 1}, {"per_turn": 20}),
]
_ASIDES = [
    *[("draw", {}), ("takeback", {})] * 3,
    *[(kind, {}) for kind in ("ready", "unready", "abort", "claim", "resign", "leave", "join")],
    ("draw", {"accept": False}),
    ("takeback", {"accept": False}),
    ("add_bot", {"level": "easy"}),
    ("colour", {"colour": 1}),
    ("colour", {"cursor": 2}),
    ("mute", {}),
    ("start", {}),
    ("remove", {"seat": 1, "bar": False}),
    ("move_seat", {"seat": 0, "to": 1}),
    ("configure", {"seats": 3}),
]


class Person:
    """One tab: a user may have several."""

    def __init__(self, world, user):
        self.user = user
        self.table = self.state = self.room = None
        self.is_watching = False
        self._world = world
        self._chance = world.chance
        self._last_move = None
        self.back_at = 0

    def send(self, data):
        message = self._world.hear(self.user.id, data)
        if message["type"] == "found":
            self._world.loop.call_soon(partial(self.go_to, message["table"]))
        elif message["type"] == "state":
            self.state = message
        elif message["type"] == "table":
            self.room = message

    def table_closed(self, table):
        self.stop_watching()
        self.table = None

    def stop_watching(self):
        if self.is_watching:
            self.is_watching = False
            self._world.audit.fairness.went(self.table, self.user.id)

    def carry_on(self):
        """Whatever a sensible player would do next."""
        state, chance = self.state, self._chance
        if self.table is None:
            chance.choice([self.create, self.wander, self.wander, self.seek])()
        elif not self.is_watching:
            self.go_to(self.table)
        elif state.get("can_abort") and state["ply"] and chance.random() < 0.05:
            self._command("abort")
        elif state.get("can_undo") and chance.random() < 0.3:
            self._command("takeback", turn=state["turn"])
        elif state["moves"]:
            self._move(state["turn"], chance.choice(state["moves"]), was_listed=True)
        elif not self.room["yours"]:
            is_full = all(self.room["players"])
            self.wander() if is_full else self._command("join", ready=chance.random() < 0.8)
        elif state["status"] == "waiting" and chance.random() < 0.1:
            self._command("add_bot")
        elif state["status"] == "over" and chance.random() < 0.3:
            self._command("leave")
            self.disconnect()
            self.table = None
        elif state["status"] not in ("countdown", "playing"):
            self.ready()

    def create(self, **chosen):
        chance, terms = self._chance, self._terms()
        terms |= {"countdown": chance.choice([0, 0, 1]), "ready": True, "seat": "random"}
        terms |= chance.choice([{}, {}, {}, {"bots": ["easy"]}, {"one_screen": True}]) | chosen
        reply = self._world.expect_reply()

        def opened(live):
            is_refused = isinstance(live, Refusal)
            reply(live if is_refused else None)
            if not is_refused:
                self._world.audit.fairness.asked(live.id, self.user.id, "create")
                self._world.loop.call_soon(partial(self.go_to, live.id))

        request = msgspec.convert({"type": "create", **terms}, commands.Create)
        try:
            self._world.hall.opener.create(self.user, request, new_code(), opened)
        except Refusal as refusal:
            opened(refusal)

    def seek(self):
        chance = self._chance
        game, options = chance.choice([("secrets", {}), ("heap", {}), ("heap", {"stones": 5})])
        rated, any_options = chance.random() < 0.3, chance.random() < 0.3
        request = commands.Seek(game=game, options=options, rated=rated, any_options=any_options)
        self._world.audit.fairness.sought(self.user.id, options, any_options=any_options)
        self._world.hall.seeks.seek(self.user, Rating(), request, self.send)

    def wander(self):
        rows = list(self._world.store.rows.values())
        company = {person.table for person in self._world.people}
        open_ones = [row for row in rows if row.room.id in company and not all(row.room.chairs)]
        if rows and self._chance.random() < (1 if open_ones else 0.5):
            self.go_to(self._chance.choice(open_ones or rows).room.id)
        else:
            self.create()

    def go_to(self, table):
        after = self.state["version"] if self.state and self.state["table"] == table else None
        self._unwatch()
        self.table = table

        def watch(live, reply):
            if self.table == table:
                if not self.is_watching:
                    self._world.audit.fairness.came(table, self.user.id)
                self.is_watching = True
                self._world.hall.attendance.watch(live, self, self.user.id, after)
                # As a reader over HTTP is answered.
                now, stopped = self._world.hall.time.now(), self._world.hall.commits.is_down
                read = live.state(self.user.id, live.committed.version, now, stopped=stopped)
                self._world.hear(self.user.id, msgspec.json.encode(read))
            reply(None)

        self._at_table(watch)

    def disconnect(self):
        self._unwatch()
        self._world.hall.seeks.socket_closed(self.user.id, self.send)

    def resend(self):
        if self._last_move and self._last_move[0] == self.table:
            self._world.audit.counts["moves sent again"] += 1
            self._move(*self._last_move[1:])

    def guess(self):
        """A move out of turn, ahead of its turn, late or illegal."""
        if self.state and self.state["turn"] is not None:
            turn = self.state["turn"] + self._chance.choice([0, 0, 0, 1, 1, -1])
            self._move(turn, self._chance.choice([0, 1, 2, 7, 7001, -5, "roll", None]))

    def aside(self):
        kind, fields = self._chance.choice(_ASIDES)
        self._command(kind, **fields)

    def chat(self):
        self._command("chat", text=f"line {self._world.steps}")

    def _terms(self):
        game = self._chance.choice(self._world.games)
        return {
            "game": game.name,
            "seats": self._chance.choice(game.seat_counts[:2]),
            "clock": None if game.tick_seconds else self._chance.choice(CLOCKS),
            "rated": self._chance.random() < 0.2,
            "public": self._chance.random() < 0.5,
        }

    def _move(self, turn, move, *, was_listed=False):
        audit, intent = self._world.audit, (self.table, self.user.id, turn, move)
        self._last_move = self.table, turn, move
        audit.sent(*intent)
        answered = partial(audit.answered, *intent, was_listed=was_listed)
        self._command("move", answered, turn=turn, move=move)

    def _command(self, kind, answered=None, **fields):
        if self.table:
            text = msgspec.json.encode({"type": kind, "table": self.table, **fields})
            command, lag = msgspec.json.decode(text, type=KINDS[kind]), self._chance.random() / 4

            def obey(live, reply):
                self._world.audit.fairness.asked(live.id, self.user.id, kind)
                self._world.hall.command(live, self.user, command, reply, lag)

            self._at_table(obey, answered)

    def ready(self):
        self._command("ready")

    def claim(self):
        self._command("claim")

    def doze(self):
        """Drop the connection, and do nothing for a while."""
        self.disconnect()
        self.back_at = self._world.steps + 50

    def _at_table(self, act, answered=None):
        """As the server does: wake the table, and look for it again in a later turn of the loop."""
        world, table = self._world, self.table
        reply = world.expect_reply(answered)

        def attempt():
            live = world.hall.tables.get(table)
            if live and live.is_stored:
                act(live, reply)
            else:
                world.hall.loader.fetch(table, fetched)

        def fetched(found):
            if not isinstance(found, Refusal):
                world.loop.call_soon(attempt)
                return
            if found.code == "not_found":
                is_gone = table not in world.store.rows or world.hall.commits.is_down
                world.audit.require(is_gone, "life", "an open table could not be found")
                self.table = None if self.table == table else self.table
            reply(found)

        attempt()

    def _unwatch(self):
        if self.is_watching:
            self.stop_watching()
            self._world.hall.attendance.unwatch(self._world.hall.tables.peek(self.table), self)
