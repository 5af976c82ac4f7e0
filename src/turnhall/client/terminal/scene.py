"""Work out what to show of a table: names, colours, the headline and notices."""

from functools import cached_property

from textual.content import Content

from turnhall import Seat
from turnhall.client import GameInfo, Listing, Player, Room, State
from turnhall.client.terminal.colours import COLOURS, Colour
from turnhall.client.terminal.text import has_levels, shown, usual_level
from turnhall.protocol.text import DELETED_NAME
from turnhall.protocol.wording import bot_name, capital, listed, plural, result_in_full

_KEPT = "Nothing is lost: it carries on if the site fixes this."
# Games whose seats have marks of their own, in place of their colours'.
_MARKS = {"tictactoe": "XO"}


def colours_at(table: Listing) -> list[Colour]:
    chosen = [(p.cursor if p.colour is None else p.colour) if p else None for p in table.players]
    return [COLOURS[(seat if at is None else at) % len(COLOURS)] for seat, at in enumerate(chosen)]


def names_at(table: Listing, game: GameInfo | None) -> list[str]:
    """A name for each seat. If one person holds several, they are named by their colours."""
    users = [player.user for player in table.players if player]

    def name(player: Player | None, colour: Colour) -> str:
        if player is None:
            return "Free seat"
        if player.user:
            return capital(colour.name) if users.count(player.user) > 1 else player.user.name
        return bot_name(player.bot, has_levels(game)) if player.bot else DELETED_NAME

    return list(map(name, table.players, colours_at(table)))


class Scene:
    def __init__(self, room: Room, state: State, game: GameInfo | None = None) -> None:
        self.room = room
        self.state = state
        self.names = names_at(room, game)
        self.colours = colours_at(room)
        seated = [player for player in room.players if player]
        self.mine = [player for player in seated if player.seat in room.yours]
        self.rivals = [player for player in seated if player.seat not in room.yours]
        self.is_parked = bool(room.parked) and not state.outcome
        self.free_seats = 0 if room.parked else len(room.players) - len(seated)
        self.is_gathering = state.match is None
        self.is_ready = room.is_ready
        is_running_it = room.is_creator and not (state.in_match or room.parked)
        self.may_arrange = is_running_it and not room.public
        # Those who are here would be enough for a match.
        is_enough = game is None or len(seated) in game.seat_counts
        is_enough = len(seated) >= room.fewest_players if room.fewest_players else is_enough
        self.may_start = is_running_it and self.is_gathering and is_enough
        self.is_drawable = game is None or game.drawable
        self.bot_level = usual_level(game)
        self.is_in_play = state.in_match and any(p.seat not in state.out for p in self.mine)
        self.may_act = self.is_in_play and not self.is_parked
        # The rivals whom the viewer can make forfeit.
        self.vanished = [
            p for p in self.rivals if self.may_act and p.claimable and p.seat not in state.out
        ]

    def offers(self, what: str) -> bool:
        return what not in self.room.without and (what == "chat" or not self.room.parked)

    def badge(self, seat: Seat) -> Content:
        colour = self.colours[seat]
        return shown(f" {self.mark(colour, seat)} ", f"{colour.ink.hex} on {colour.fill.hex}")

    def mark(self, colour: Colour, seat: Seat) -> str:
        return _MARKS.get(self.room.game, "")[seat : seat + 1] or colour.mark

    def titles(self, seat: Seat) -> list[str]:
        """What a seat is besides its player's name: the rules' name for it, its team and so on."""
        room, player = self.room, self.room.players[seat]
        titles = [named.name for named in self.state.seat_names if named.seat == seat]
        if room.teams and seat < len(room.teams):
            titles.append(f"team {sorted({*room.teams}).index(room.teams[seat]) + 1}")
        if self.is_gathering and player and player.user and player.user.id == room.creator:
            titles.append("host")
        return [title for title in titles if title]

    def is_asked(self, agreed: list[Seat]) -> bool:
        """Whether an offer waits for the viewer's answer."""
        return bool(agreed) and not set(agreed) & set(self.room.yours)

    @cached_property
    def headline(self) -> str:
        state = self.state
        if self.is_parked:
            return "This table is parked"
        if self.is_gathering:
            free = self.free_seats
            if fewest := self.room.fewest_players:
                free = max(0, fewest - len(self.mine + self.rivals))
            return f"Waiting for {plural(free, 'player')}" if free else "Waiting to start"
        if state.outcome:
            me = self.mine[0].seat if len(self.mine) == 1 else None
            names = [
                name if p else None for p, name in zip(self.room.players, self.names, strict=True)
            ]
            return result_in_full(state.outcome, names, me)
        if state.status == "countdown":
            return "Get ready"
        if self.is_called and len(self.mine) == 1:
            return "Your turn"
        if len(self.mine) == 1 and not self.is_in_play:
            return "A bot has your seat" if self.mine[0].seat in state.stand_ins else "You are out"
        movers = [self.names[s] + ("'s bot" if s in state.stand_ins else "") for s in self.awaited]
        who = plural(len(movers), "player") if len(movers) > 2 else listed(movers)
        if not who:
            is_short = len(self.mine + self.rivals) < (self.room.fewest_players or 0)
            return "Waiting for players" if is_short else "Playing"
        return f"Waiting for {who}" if self.mine and not self.is_called else f"{who} to move"

    @cached_property
    def awaited(self) -> list[int]:
        """The seats that the match waits for."""
        return [seat for seat in self.state.active if seat not in self.state.excused]

    @cached_property
    def is_called(self) -> bool:
        """Whether the match waits for the viewer."""
        return self.state.your_turn and self.state.seat in self.awaited

    @cached_property
    def notices(self) -> list[str]:
        """Offers, and whatever else the viewer may want to act on."""
        room, notices = self.room, []
        if self.is_parked:
            return [f"{room.parked} {_KEPT}"]
        if not self.mine:
            return ["Press j to sit down."] if room.has_room and self.state.in_match else []
        for agreed, theirs, ours in (
            (room.draw_offers, "offers a draw.", "You offer a draw."),
            (room.takeback_offers, "asks to take back a move.", "You offer a takeback."),
        ):
            if agreed and self.is_in_play:
                notices.append(
                    f"{self.names[agreed[0]]} {theirs}" if self.is_asked(agreed) else ours
                )
        if (declined := room.declined) and declined.asker in room.yours and self.is_in_play:
            notices.append(f"{self.names[declined.seat]} declined the {declined.offer}.")
        for rival in self.rivals:
            name = self.names[rival.seat]
            if rival in self.vanished:
                notices.append(f"{name} went away.")
            elif self.state.outcome and rival.left:
                notices.append(f"{name} left the table.")
            elif self.state.outcome and rival.user and rival.ready != self.is_ready:
                notices.append(
                    f"{name} wants a rematch." if rival.ready else f"Rematch offered to {name}."
                )
        return notices
