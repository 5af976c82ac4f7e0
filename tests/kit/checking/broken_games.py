"""Games with one fault each. A comment gives its kind, on the line that should be blamed."""

import random
import time
from datetime import date
from typing import ClassVar, Literal

from tests.kit.checking.sound_games import Auction, Bluff, Duel, Nim, Noughts, Signals, Tricks
from turnhall import IllegalMove, OpenGame, Private, SkipsBots, Stopwatch
from turnhall.board import button, card, row, text


class OffTheEnd(Noughts):
    def play(self, seat, move, ref):
        ref.announce({"beside": self.cells[move + 1]})  # exception
        super().play(seat, move, ref)


class FailsOnADraw(Noughts):
    def declare_draw(self):
        raise KeyError("draw")  # exception


class FailsWithFourSeats(Nim):
    def setup(self, ref):
        super().setup(ref)
        ref.announce([["red", "green", "blue"][seat] for seat in range(self.seats)])  # exception


class FailsWithAnOption(Nim):
    def setup(self, ref):
        self.left = 12 + 12 // (self.options.stones - 1)  # exception


class FailsForASpectator(Tricks):
    def view(self, seat):
        return self.hands[seat]  # exception


class FailsOnATimeout(Nim):
    def time_out(self, seat, ref):
        self.play(seat, self.taken[-1], ref)  # exception


class FailsToSkip(OpenGame[int], SkipsBots):
    tick_seconds = 0.1

    ticks: int = 0

    def moves(self, seat):
        return [0]

    def play(self, seat, move, ref):
        pass

    def tick(self, ref):
        self.ticks += 1
        if self.ticks == 3:
            self.declare_draw()

    def skip(self, ref):
        self.declare_winner(self.active()[1])  # exception


class FailsToNameTheCourse(Noughts, Stopwatch):
    def finishers(self):
        return []

    def course(self):
        return f"{self.options.size} squares"  # exception


class FinishersAreFlags(Noughts, Stopwatch):
    def finishers(self):  # exception
        return [place == 1 for place in self.outcome.places]


class TurnRunsOff(Nim):
    def play(self, seat, move, ref):
        super().play(seat, move, ref)
        self.to_move = seat + 1  # exception


class CheckFailsOnAStrayMove(Noughts):
    def check(self, seat, move):
        if move < 0 or self.cells[move] is not None:  # exception
            raise IllegalMove("That cell is taken.")


class CheckAnswers(Noughts):
    def check(self, seat, move):  # exception
        return move in self.moves(seat)


class MovesReturnsNothing(Nim):
    def moves(self, seat):  # exception
        super().moves(seat)


class CheckRefuses(Nim):
    def check(self, seat, move):
        if not 0 < move < min(4, self.left + (move == 1)):
            raise IllegalMove("There are not that many.")  # refused


class PlayRefuses(Noughts):
    def play(self, seat, move, ref):
        if move == 4 and self.cells[0] == self.cells[8] == seat:
            raise IllegalMove("Too easy.")  # refused
        super().play(seat, move, ref)


class CheckLetsACheatIn(Noughts):
    def check(self, seat, move):  # unlisted
        if move not in range(9) or self.cells[move] == seat:
            raise IllegalMove("Not there.")


class NoMoveLeft(Nim):
    def moves(self, seat):
        return [count for count in (2, 3) if count <= self.left]

    def setup(self, ref):
        self.left = 12

    def play(self, seat, move, ref):  # stuck
        super().play(seat, move, ref)


class WaitsOnIdleSeats(Signals):
    def active(self):  # stuck
        return list(range(self.seats))

    def moves(self, seat):
        return super().moves(seat) if seat == len(self.signals) else []


class PassesForEver(OpenGame[int | Literal["pass"]]):
    free: int = 4

    def moves(self, seat):
        return [1, 2][: self.free] or ["pass"]

    def play(self, seat, move, ref):
        self.to_move = 1 - seat
        self.free -= 0 if move == "pass" else move
        if move == 2 and not self.free:
            self.declare_winner(seat)  # endless


class StepsPastTheEnd(OpenGame[int]):
    total: int = 0

    def moves(self, seat):
        return [1, 2, 3]

    def play(self, seat, move, ref):
        self.total += move
        self.to_move = 1 - seat
        if self.total == 10:
            self.declare_winner(seat)  # endless


class DeclaresNothing(OpenGame[int]):
    """Only the other games in this file declare results."""

    def moves(self, seat):
        return [0]

    def play(self, seat, move, ref):  # endless
        self.to_move = 1 - seat


class BorrowsAnEnding(OpenGame[int]):
    total: int = 0

    def moves(self, seat):
        return [1, 2, 3]

    def play(self, seat, move, ref):
        StepsPastTheEnd.play(self, seat, move, ref)


class RollsPastTheEnd(OpenGame[Literal["roll"]]):
    square: int = 0

    def moves(self, seat):
        return ["roll"]

    def play(self, seat, move, ref):
        self.square += ref.roll(1)[0]
        if self.square == 20:
            self.declare_winner(seat)  # endless


class UsesRandom(Nim):
    def setup(self, ref):
        self.left = random.randint(10, 20)  # replay


class SeldomUsesRandom(Nim):
    def play(self, seat, move, ref):
        self.left += random.random() < 0.05  # replay
        super().play(seat, move, ref)


class UsesTheClock(Nim):
    def play(self, seat, move, ref):
        ref.announce({"at": time.perf_counter_ns()})  # replay
        super().play(seat, move, ref)


class UsesTheDate(Nim):
    def setup(self, ref):
        self.left = 10 + date.today().weekday()  # replay


class UsesSetOrder(Nim):
    names: list[str] = []

    def setup(self, ref):
        super().setup(ref)
        self.names = list({"ash", "birch", "cedar", "elm", "fir", "oak"})  # replay


PLAYED = []


class KeepsAGlobal(Nim):
    def setup(self, ref):
        super().setup(ref)
        PLAYED.clear()

    def play(self, seat, move, ref):
        PLAYED.append(move)  # replay
        super().play(seat, move, ref)
        self.taken = list(PLAYED)


class ShufflesAConstant(Nim):
    PILE: ClassVar[list[int]] = list(range(20))

    def setup(self, ref):
        super().setup(ref)
        ref.shuffle(self.PILE)  # replay
        self.taken = self.PILE[:5]


class HalvesAnInt(Nim):
    pot: int = 64

    def play(self, seat, move, ref):
        if move == 3:
            self.pot /= 2  # encoding
        super().play(seat, move, ref)


class StoresAListAsATuple(Nim):
    last: tuple[int, int] = (0, 0)

    def play(self, seat, move, ref):
        self.last = [seat, move]  # encoding
        super().play(seat, move, ref)


class ListsAMoveOfAnotherType(Nim):
    def moves(self, seat):
        return [*super().moves(seat), *["pass"] * (self.left == 5)]  # encoding


class ViewHasTupleKeys(Nim):
    def view(self, seat):
        return {(turn, 0): move for turn, move in enumerate(self.taken)}  # encoding


class ViewHasInfinity(Nim):
    def view(self, seat):
        return {"least": min(self.taken, default=float("inf"))}  # encoding


class EventHasAnObject(Nim):
    def play(self, seat, move, ref):
        ref.announce({"rest": map(str, self.taken)})  # encoding
        super().play(seat, move, ref)


class ViewSortsTheState(Nim):
    def view(self, seat):
        self.taken.sort()  # mutation
        return self


class MovesChangesTheState(Nim):
    def moves(self, seat):
        moves = self.taken
        moves += super().moves(seat)  # mutation
        return sorted({move for move in moves if move <= self.left})


class ShowsTheNextCard(Tricks):
    def view(self, seat):
        view = super().view(seat)
        view["next"] = self.deck[-1:]  # leak
        return view


class KeysHiddenCardsByWhatTheyAre(Tricks):
    def view(self, seat):
        view = super().view(seat)
        view["keys"] = [held for hand in self.hands for held in hand]  # leak
        return view

    @staticmethod
    def draw_board(view, seat, moves):
        return row(card(n if n in view["hand"] else None, move=n, key=n) for n in view["keys"])


class ShowsSpectatorsAHand(Tricks):
    def view(self, seat):
        view = super().view(seat)
        view["hand"] = self.hands[seat or 0]  # leak
        return view


class ShowsATotal(Bluff):
    def view(self, seat):
        sixes = sum(hand.count(6) for hand in self.dice)
        return super().view(seat) | {"likely": sixes >= self.bid}  # leak


class ShowsRanksByTheirOrder(Duel):
    def view(self, seat):
        ranks = sorted(self.pieces, key=lambda piece: piece.rank)  # leak
        return [super().view(seat), [piece.owner for piece in ranks]]


class ShowsTheOtherTeam(Signals):
    def view(self, seat):
        return {s: it for s, it in self.signals.items() if seat in (s, s - 1)}  # leak


class MovesDependOnTheDice(Bluff):
    def moves(self, seat):
        sixes = sum(hand.count(6) for hand in self.dice)  # leak
        return [*range(self.bid + 1, sixes + 2), *["liar"] * bool(self.bid)]


class RefusalQuotesASecret(Tricks):
    def check(self, seat, move):
        if move in self.deck:
            raise IllegalMove("That card is still in the deck.")  # leak
        super().check(seat, move)


class AnnouncesTheDraw(Tricks):
    def drew(self, seat, card, ref):
        ref.announce({"drew": card})  # leak


class WhispersToTheWrongSeat(Tricks):
    def drew(self, seat, card, ref):
        ref.whisper(0, {"drew": "odd" if card % 2 else "even"})  # leak


class LogsTheDraw(Tricks):
    def drew(self, seat, card, ref):
        self.notes.append(f"Seat {seat} drew the {card}.")  # leak


class AnnouncesTheDeal(Tricks):
    def setup(self, ref):
        super().setup(ref)
        ref.announce({"hands": self.hands})  # leak


class AnnouncesTheRoll(Bluff):
    def roll(self, counts, ref):
        super().roll(counts, ref)
        ref.announce({"rolled": sum(self.dice[0])})  # leak


class AnnouncesASealedBid(Auction):
    def play(self, seat, move, ref):
        ref.announce({"seat": seat, "bid": move})  # leak
        super().play(seat, move, ref)


class ChargesASealedBidAtOnce(Auction):
    def play(self, seat, move, ref):
        if len(self.active()) > 1:
            self.coins[seat] += 5 - move  # leak
        super().play(seat, move, ref)


class SecretHasNoOwner(Bluff):
    spare: Private[int] = 0  # marks


class ImaginesTooLittle(Auction):
    @classmethod  # imagine
    def imagine(cls, view, seat, ref):
        return super().imagine(view | {"lots": []}, seat, ref)


class BoardFailsForASpectator(Noughts):
    @staticmethod
    def draw_board(view, seat, moves):
        yours = text("XO"[seat])  # board
        return row([yours, Noughts.draw_board(view, seat, moves)])


class BoardOffersText(Noughts):
    @staticmethod  # board
    def draw_board(view, seat, moves):
        return row([button(move, move=str(move)) for move in moves])


class BoardLeavesOutAMove(Noughts):
    @staticmethod  # board
    def draw_board(view, seat, moves):
        return row([button(cell, move=cell) for cell in range(8)])


class BoardRepeatsAKey(Noughts):
    @staticmethod  # board
    def draw_board(view, seat, moves):
        return row([button(cell, move=cell, key=cell % 8) for cell in range(9)])
