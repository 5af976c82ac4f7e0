"""One Connect 4 client. Every message is two bytes: the data, then its type."""

import asyncio
from contextlib import suppress
from enum import Enum, IntEnum, auto

import msgspec

from turnhall.gateways.client import Client
from turnhall.gateways.link import News
from turnhall.gateways.seats import claim_if_vanished, opponent_at
from turnhall.protocol.commands import Colour, Leave, Ready, Unready
from turnhall.protocol.messages import Error, Player, State, TableMessage
from turnhall.protocol.refusal import Refusal
from turnhall.protocol.vocabulary import Offer
from turnhall.server.api.quick_join import QuickJoin
from turnhall.server.wire import Close

COLOUR, MOVE, STATE = 1, 2, 3
# The client knows only the first of the site's colours.
COLOURS = 9
CONFIRM, TAKE_BACK, REMATCH = 0x80, 0xFF, 1
WITHOUT: tuple[Offer, ...] = ("abort", "chat", "countdown", "deadline", "draw", "takeback")
# How long the client waits for an absent opponent between matches, when there is none to claim.
AWAY_SECONDS = 60


class Word(IntEnum):
    WAITING = 0
    CHOOSE = 1
    FIRST = 2
    SECOND = 3
    WON = 4
    LOST = 5
    DRAW = 6
    LEFT = 7
    REFUSED = 8


class Phase(Enum):
    ARRIVING = auto()
    WAITING = auto()
    CHOOSING = auto()
    PLAYING = auto()
    OVER = auto()
    # The opponent has gone, and the client has not asked for another.
    ALONE = auto()


class Connect4Client(Client):
    phase = Phase.ARRIVING
    # The opponent's, as the client was last told.
    cursor: int | None = None
    colour: int | None = None
    _away_timer: asyncio.TimerHandle | None = None

    async def begin(self) -> None:
        self.phase, self.cursor, self.colour = Phase.ARRIVING, None, None
        try:
            await self.become_guest()
            if not self.is_gone:
                request = QuickJoin(game="connect4", without=WITHOUT)
                table = await self.link.ask_for(request, TableMessage)
                self.hear(table)
                await self.link.watch(table.id)
        except Refusal as refusal:
            self.refuse(refusal)
            self.hang_up(Close.POLICY, refusal.message)

    async def obey(self, data: bytes) -> None:
        value, kind = data
        table = self.link.watched or ""
        if (self.phase, kind) == (Phase.CHOOSING, COLOUR):
            await self._choose(table, value)
        elif (self.phase, kind) == (Phase.PLAYING, MOVE):
            await self.insist(self.move(value))
        elif (self.phase, kind, value) == (Phase.OVER, STATE, REMATCH):
            await self.insist(Ready(table=table))
        elif (self.phase, kind, value) == (Phase.ALONE, STATE, REMATCH):
            await self._queue_again()
        else:
            raise Refusal("forbidden", "Not now.")

    def refuse(self, refusal: Refusal) -> None:
        self._say(Word.REFUSED)

    def hear(self, news: News) -> None:
        match news:
            case _ if self.phase is Phase.ALONE:
                pass
            case Error() | TableMessage(parked=str()):
                self._lose_opponent()
            case TableMessage():
                self._see_table(news)
            case State():
                self._see_state(news)

    async def finish(self) -> None:
        self._time_absence(is_away=False)

    async def _choose(self, table: str, value: int) -> None:
        if value < COLOURS:
            await self.insist(Colour(table=table, cursor=value))
        elif CONFIRM <= value < CONFIRM + COLOURS:
            await self.insist(Colour(table=table, colour=value - CONFIRM))
            await self.insist(Ready(table=table))
        elif value == TAKE_BACK:
            await self.insist(Unready(table=table))
            await self.insist(Colour(table=table, colour=None))
        else:
            raise Refusal("bad_request", "There is no such colour.")

    def _see_table(self, table: TableMessage) -> None:
        opponent = opponent_at(table)
        is_away = bool(opponent and opponent.user and not opponent.present)
        self._time_absence(is_away=is_away and table.status in ("choosing", "over"))
        if opponent is None or opponent.left:
            if self.phase is Phase.ARRIVING:
                self._enter(Phase.WAITING, Word.WAITING)
            elif self.phase is not Phase.WAITING:
                self._lose_opponent()
            return
        if self.phase in (Phase.ARRIVING, Phase.WAITING):
            self._enter(Phase.CHOOSING, Word.CHOOSE)
        if self.phase is Phase.CHOOSING:
            own = table.players[table.yours[0]] if table.yours else None
            self._show_choice(opponent, own.colour if own else None)
        claim_if_vanished(self, table)

    def _time_absence(self, *, is_away: bool) -> None:
        if is_away and not self._away_timer:
            loop = asyncio.get_running_loop()
            self._away_timer = loop.call_later(AWAY_SECONDS, self._lose_opponent)
        elif self._away_timer and not is_away:
            self._away_timer.cancel()
            self._away_timer = None

    def _show_choice(self, opponent: Player, own: int | None) -> None:
        cursor, colour = _known(opponent.cursor, own), _known(opponent.colour, own)
        if cursor not in (None, self.cursor):
            self._say(cursor or 0, COLOUR)
        if colour != self.colour:
            self._say(TAKE_BACK if colour is None else CONFIRM + colour, COLOUR)
        self.cursor, self.colour = cursor, colour

    def _see_state(self, state: State) -> None:
        if state.status == "playing" and self.phase is not Phase.PLAYING:
            self._enter(Phase.PLAYING, Word.FIRST if state.seat == 0 else Word.SECOND)
        if self.phase is not Phase.PLAYING:
            return
        for told in state.events:
            event = msgspec.json.decode(told.event)
            if event["seat"] != state.seat:
                self._say(event["move"], MOVE)
        if outcome := state.outcome:
            if outcome.reason in ("abandoned", "aborted"):
                self._lose_opponent()
            elif outcome.places == [1, 1]:
                self._enter(Phase.OVER, Word.DRAW)
            else:
                has_won = outcome.places.index(1) == state.seat
                self._enter(Phase.OVER, Word.WON if has_won else Word.LOST)

    def _lose_opponent(self) -> None:
        self._time_absence(is_away=False)
        has_played = self.phase in (Phase.PLAYING, Phase.OVER)
        self._enter(Phase.ALONE, Word.LEFT)
        self.later(self._leave if has_played else self._queue_again)

    async def _queue_again(self) -> None:
        if self.phase is Phase.ALONE:
            await self._leave()
            await self.begin()

    async def _leave(self) -> None:
        if self.phase is Phase.ALONE and (table := self.link.watched):
            await self.link.unwatch()
            # The table may have closed.
            with suppress(Refusal):
                await self.insist(Leave(table=table))

    def _enter(self, phase: Phase, word: Word) -> None:
        self.phase = phase
        self._say(word)

    def _say(self, value: int, kind: int = STATE) -> None:
        self.wire.send(bytes((value, kind)))


def _known(colour: int | None, own: int | None) -> int | None:
    """The colour, or if the client does not know it, one that it knows and has not taken."""
    if colour is None or colour < COLOURS:
        return colour
    return (colour + (colour % COLOURS == own)) % COLOURS
