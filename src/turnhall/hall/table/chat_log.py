"""What has been said at a table, and what each hearer has heard of it.

Each hearer has their own newest lines, and their own count of them. So nothing that one is shown,
not even a number or a line that drops out, depends on a line that they did not hear.
"""

from collections.abc import Collection, Iterable

from msgspec import Struct
from msgspec.structs import replace

from turnhall.protocol.limits import CHAT_LINES
from turnhall.protocol.user import User
from turnhall.protocol.vocabulary import ChatLine

# A hearer is a seated user's id, or one of these: all who have no seat, and all who have one or
# take one later.
SPECTATORS = ""
ANY_PLAYER = "*"


class Line(Struct, frozen=True, gc=False):
    """A line as it is stored."""

    # None once it is erased. It keeps its place, or older lines would come back in its stead.
    user: User | None
    text: str
    channel: str
    # By hearer, its number among the lines that they have heard.
    numbers: dict[str, int]


class Heard(Struct, frozen=True, gc=False):
    """One hearer's newest lines. Those who have heard the same share one."""

    ids: tuple[int, ...] = ()
    last_number: int = 0
    # Without the erased ones.
    lines: list[ChatLine] = []

    def with_line(self, line_id: int, line: Line, number: int) -> "Heard":
        lines = [old for old in self.lines if old.number > number - CHAT_LINES]
        if line.user:
            lines.append(ChatLine(number, line.user, line.text, line.channel))
        return Heard((*self.ids, line_id)[-CHAT_LINES:], number, lines)


_NOTHING = Heard()


class ChatLog(Struct, frozen=True, gc=False):
    """Never changes. It keeps a line while that is among some hearer's newest."""

    # By id, oldest first. Ids count every line at the table, so no client is ever told one.
    lines: dict[int, Line] = {}
    # A seated user who is not here has heard what `ANY_PLAYER` has.
    hearers: dict[str, Heard] = {}

    @classmethod
    def of(cls, lines: dict[int, Line], seated: Collection[str]) -> "ChatLog":
        """Work out who has heard what, from stored lines."""
        hearers: dict[str, Heard] = {}
        present = {SPECTATORS, ANY_PLAYER, *seated}
        for line_id, line in lines.items():
            hearers = _after(hearers, line_id, line, present.intersection(line.numbers))
        return cls(lines, hearers)

    def heard_by(self, hearer: str) -> Heard:
        return _heard_by(self.hearers, hearer)

    def speakers(self) -> set[str]:
        return {line.user.id for line in self.lines.values() if line.user}

    def with_line(self, user: User, text: str, channel: str, hearers: Iterable[str]) -> "ChatLog":
        numbers = {hearer: self.heard_by(hearer).last_number + 1 for hearer in hearers}
        if common := numbers.get(ANY_PLAYER):
            numbers = {h: n for h, n in numbers.items() if n != common or h == ANY_PLAYER}
        line_id, line = max(self.lines, default=0) + 1, Line(user, text, channel, numbers)
        return _tidied(self.lines | {line_id: line}, _after(self.hearers, line_id, line, numbers))

    def reseated(self, before: Collection[str], seated: Collection[str]) -> "ChatLog":
        """Forget what was heard by those who have given up their seats, even if they come back."""
        arrived = {user for user in seated if user not in before and user not in self.hearers}
        # Their lines are rewritten when they return, which is far rarer than leaving.
        lines = {line_id: _unheard(line, arrived) for line_id, line in self.lines.items()}
        gone = {user for user in before if user not in seated}
        return _tidied(lines, {h: heard for h, heard in self.hearers.items() if h not in gone})

    def renamed(self, user: str, renamed: User | None, seated: Collection[str]) -> "ChatLog":
        """Sign this user's lines with another name, or with None erase them."""
        lines = {
            line_id: replace(line, user=renamed, text=line.text if renamed else "")
            for line_id, line in self.lines.items()
            if line.user and line.user.id == user and line.user != renamed
        }
        return ChatLog.of(self.lines | lines, seated) if lines else self

    def inherited(
        self, guest: str, heir: User, before: Collection[str], seated: Collection[str]
    ) -> "ChatLog":
        """Give the heir what the guest has said, and what either has heard from a seat."""
        both, lines = {guest, heir.id}, self.lines
        if guest in before:
            heard = [self.heard_by(user) for user in both if user in before]
            ids = sorted({line_id for each in heard for line_id in each.ids})[-CHAT_LINES:]
            last = max(len(ids), *(each.last_number for each in heard))
            lines = {line_id: _unheard(line, both) for line_id, line in lines.items()}
            for number, line_id in enumerate(ids, last - len(ids) + 1):
                lines[line_id] = replace(
                    lines[line_id], numbers=lines[line_id].numbers | {heir.id: number}
                )
        return ChatLog.of(lines, seated).renamed(guest, heir, seated)


NO_CHAT = ChatLog()


def _heard_by(hearers: dict[str, Heard], hearer: str) -> Heard:
    common = _NOTHING if hearer == SPECTATORS else hearers.get(ANY_PLAYER, _NOTHING)
    return hearers.get(hearer, common)


def _after(
    hearers: dict[str, Heard], line_id: int, line: Line, named: Iterable[str]
) -> dict[str, Heard]:
    """What everyone has heard after one more line, which names these hearers."""
    common = line.numbers.get(ANY_PLAYER)
    numbers = {hearer: common for hearer in hearers if hearer != SPECTATORS} if common else {}
    numbers |= {hearer: line.numbers[hearer] for hearer in named}
    after, made = dict(hearers), dict[tuple[int, int], Heard]()
    for hearer, number in numbers.items():
        old = _heard_by(hearers, hearer)
        if (key := (id(old), number)) not in made:
            made[key] = old.with_line(line_id, line, number)
        after[hearer] = made[key]
    return after


def _unheard(line: Line, users: set[str]) -> Line:
    if not any(user in line.numbers for user in users):
        return line
    return replace(line, numbers={h: n for h, n in line.numbers.items() if h not in users})


def _tidied(lines: dict[int, Line], hearers: dict[str, Heard]) -> ChatLog:
    """Drop the lines that nobody can be shown. The newest stays, so that no id is used twice."""
    kept = {max(lines, default=0)}
    kept.update(*{id(heard): heard.ids for heard in hearers.values()}.values())
    return ChatLog({line_id: lines[line_id] for line_id in lines if line_id in kept}, hearers)
