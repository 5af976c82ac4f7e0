"""Games with one fault each in their timers, undos or chairs, marked as in `broken_games`."""

import random

from tests.kit.checking.sound_timed_games import Blitz, Coven, Rummy, Saloon
from turnhall import Private


class TimerFails(Blitz):
    def resume(self, ref):
        ref.announce(1 // (self.stones > 20))  # exception
        super().resume(ref)


class TimerFailsBeforeAnyMove(Blitz):
    last: int | None = None

    def setup(self, ref):
        ref.after(5, self.remind)
        super().setup(ref)

    def play(self, seat, move, ref):
        self.last = move
        super().play(seat, move, ref)

    def remind(self, ref):
        ref.announce(self.last + 1)  # exception


class TimersFailInAnotherOrder(Blitz):
    """Only a slow move lets the whistle blow in the second of a breather."""

    def setup(self, ref):
        ref.after(9.9, self.whistle)
        super().setup(ref)

    def whistle(self, ref):
        assert not (self.is_resting and self.stones > 25)  # exception


class TimerLeavesNobodyActive(Blitz):
    def resume(self, ref):  # stuck
        self.is_resting = self.stones < 22
        ref.cancel(self.ring)


class TimersNeverRest(Blitz):
    def ring(self, ref):  # endless
        ref.after(0, self.ring)


class DeadlineForNoSeat(Blitz):
    def ask(self, ref):
        ref.announce("Your move")
        ref.deadline(self.to_move + 1, 10)  # exception
        ref.announce("Hurry")


class ChannelForNoSeat(Blitz):
    def setup(self, ref):
        ref.channel("all", [1, 2])  # exception
        super().setup(ref)


class TimerLacksAnArgument(Blitz):
    def ask(self, ref):
        ref.after(5, self.time_out)  # exception


class TimerByRandom(Blitz):
    def ask(self, ref):
        ref.deadline(self.to_move, random.uniform(5, 10))  # replay


class ChannelsInSetOrder(Blitz):
    def setup(self, ref):
        for name in {"north", "east", "south", "west", "up", "down", "in", "out"}:  # replay
            ref.channel(name, [0])
        super().setup(ref)


class TimeOutDoesNothing(Blitz):
    def setup(self, ref):
        self.ask(ref)

    def time_out(self, seat, ref):  # stuck
        ref.announce("Too slow")


class UndoesADraw(Rummy):
    def draw(self, seat, ref):
        ref.undoable()  # leak
        super().draw(seat, ref)


class UndoesAHint(Rummy):
    def draw(self, seat, ref):
        ref.undoable()  # leak
        ref.whisper(seat, self.pack.pop() % 2)


class UndoesAMine(Rummy):
    """All that the mover learns is that the match goes on."""

    def draw(self, seat, ref):
        ref.undoable()  # leak
        if self.pack.pop() < 8:
            self.declare_winner(1 - seat)


class UndoesADrawInTwoSteps(Rummy):
    face_down: Private[dict[int, int]] = {}

    def draw(self, seat, ref):
        ref.undoable()  # leak
        if seat in self.face_down:
            self.hands[seat].append(self.face_down.pop(seat))
        else:
            self.face_down[seat] = self.pack.pop()


class UndoesOnlyALowCard(Rummy):
    def draw(self, seat, ref):
        self.pack.insert(0, self.pack.pop())
        if self.pack[0] < 10:
            ref.undoable()  # leak
        if len(self.laid) > 3:
            self.declare_draw()


class WitchHasLonger(Coven):
    def begin_night(self, ref):
        for seat in self.awake:
            ref.deadline(seat, 40 if seat == self.witch else 20)  # leak


class WitchsDeadlineComesFirst(Coven):
    def begin_night(self, ref):
        for seat in sorted(self.awake, key=lambda seat: seat != self.witch):
            ref.deadline(seat, 20)  # leak


class LabelNamesTheWitch(Coven):
    def begin_night(self, ref):
        super().begin_night(ref)
        ref.after(9, self.whisper, self.witch, label=f"Seat {self.witch} brews")  # leak


class WitchIsGreen(Coven):
    def begin_night(self, ref):
        super().begin_night(ref)
        ref.name_seat(self.witch, None, "green")  # leak


class WitchsNeighbourIsSilenced(Coven):
    def begin_night(self, ref):
        super().begin_night(ref)
        ref.channel("table", range(4), {0, 1, 2, 3} - {(self.witch + 1) % 4})  # leak


class JoinFailsInALaterChair(Saloon):
    def join(self, seat, ref):
        assert seat <= len(self.seated) or not self.seated  # exception
        super().join(seat, ref)


class LeaveFails(Saloon):
    def leave(self, seat, ref):
        super().leave(seat, ref)
        ref.deadline(self.seated[0], 30)  # exception


class NewcomerInheritsACard(Saloon):
    def join(self, seat, ref):
        self.seated.append(seat)
        if seat not in self.cards:
            self.cards[seat] = self.pack.pop()

    def leave(self, seat, ref):  # leak
        self.seated.remove(seat)


class WaitsForThree(Saloon):
    def active(self):
        return self.seated[:1] if len(self.seated) > 2 else []

    def join(self, seat, ref):  # stuck
        super().join(seat, ref)


class TurnStaysWithAnEmptyChair(Saloon):
    def leave(self, seat, ref):  # stuck
        self.pack.insert(0, self.cards.pop(seat))

    def active(self):
        return self.seated[:1]

    def join(self, seat, ref):
        self.seated = [other for other in self.seated if other in self.cards]
        super().join(seat, ref)

    def play(self, seat, move, ref):
        self.seated = [other for other in self.seated[1:] if other in self.cards] + [seat]

    def time_out(self, seat, ref):
        self.play(seat, "pass", ref)
