"""Read a record of any kind that we know, from the bytes of its file."""

from collections.abc import Callable
from typing import Any, TypeAlias

import msgspec
from msgspec import Struct

from turnhall.analysis import hex_lists, hex_sgf, hex_study, sgf
from turnhall.analysis.sheet import BadRecord, LineEntry, Sheet, set_up, walk
from turnhall.analysis.study import MAX_NODES, Study, checked, study_of
from turnhall.protocol.text import tidy
from turnhall.protocol.wording import bot_name
from turnhall.records.record import is_newer, read_json
from turnhall.rules.outcome import Outcome
from turnhall.rules.rulebook import Rulebook
from turnhall.text_files import BadEncoding, decode_text

MAX_BYTES = 4 << 20
MAX_ENTRIES = 20_000

# Gives the rules of the game that a record names, or raises.
FindRules: TypeAlias = Callable[[str], Rulebook]

_ENDINGS = "resign", "abandon", "timeout", "draw", "abort"


class Variation(Struct, frozen=True):
    number: int
    moves: int


class Reading(Struct, frozen=True):
    sheet: Sheet
    # What the reader should know: a size that was assumed, say.
    notes: list[str] = []
    # The game's longest variation, if that is not the one that was read.
    longer: Variation | None = None


class StudyReading(Struct, frozen=True):
    study: Study
    notes: list[str]
    # How many games the file holds.
    games: int = 1


class _User(Struct):
    name: str


class _Player(Struct):
    user: _User | None = None
    bot: str | None = None

    @property
    def name(self) -> str | None:
        name = self.user.name if self.user else self.bot and bot_name(self.bot)
        return tidy(name[:64]) if name else None


class _Record(Struct):
    """The parts of our own record that analysis needs. `turnhall verify` checks the hashes."""

    game: str
    log: list[LineEntry] | None
    options: dict[str, Any] = {}
    seats: int | None = None
    seed: str | None = None
    players: list[_Player] = []
    outcome: Outcome | None = None


def read_record(
    data: bytes, find_rules: FindRules, variation: int = 1, *, has_hex: bool = True
) -> Reading:
    """Read our own record, or Hex as SGF, a link or a list of moves. Raises `BadRecord`."""
    text = _text(data, has_hex)
    if text.startswith("{"):
        _check_choice(variation, 1)
        return Reading(_read_own(text, find_rules))
    if not has_hex:
        raise BadRecord("This is not a match's record, which is a JSON file from its replay page.")
    if sgf.is_sgf(text):
        return _read_sgf(text, variation)
    if not text:
        raise BadRecord("The record is empty.")
    if pasted := hex_lists.find(text):
        _check_choice(variation, 1)
        return Reading(pasted.sheet(), pasted.notes)
    raise BadRecord(
        "This is neither SGF, which starts with `(;`, nor a match's record, in JSON, "
        "nor a HexWorld link, nor a list of Hex moves such as `c2 swap d4`."
    )


def read_study(
    data: bytes, find_rules: FindRules, number: int = 1, *, has_hex: bool = True
) -> StudyReading:
    """Read all that a record holds of one game, with its side lines. Raises `BadRecord`."""
    text, games = _text(data, has_hex), 1
    if has_hex and not text.startswith("{") and sgf.is_sgf(text):
        ends = sgf.variations(text, MAX_NODES)
        games = ends[-1].game
        _check_game(number, games)
        study, notes = hex_study.read(sgf.tree([end for end in ends if end.game == number]))
    elif has_hex and not text.startswith("{") and (pasted := _traded_list(text)):
        _check_game(number, games)
        study, notes = hex_study.read(pasted.nodes())[0], pasted.notes
    else:
        _check_game(number, games)
        reading = read_record(data, find_rules, has_hex=has_hex)
        study, notes = study_of(find_rules(reading.sheet.game), reading.sheet), reading.notes
    checked(study)
    return StudyReading(study, notes, games)


def _traded_list(text: str) -> hex_lists.MoveList | None:
    """A list in which the players trade colours, and whose cells a sheet would mirror."""
    pasted = hex_lists.find(text)
    return pasted if pasted and pasted.has_traded else None


def _check_game(number: int, count: int) -> None:
    if not 1 <= number <= count:
        raise BadRecord(f"There is no game {number}: the record has {count}.")


def _text(data: bytes, may_be_sgf: bool) -> str:
    if len(data) > MAX_BYTES:
        raise BadRecord(f"A record can have up to {MAX_BYTES >> 20} MB.")
    is_json = not may_be_sgf or data.lstrip().startswith(b"{")
    declared = [] if is_json else sgf.declared_encodings(data)
    if len(declared) > 1 and not data.isascii():
        raise BadRecord("The games have different encodings in CA. Save each in its own file.")
    try:
        text = decode_text(data, *declared[:1])
    except BadEncoding as why:
        if is_json:
            raise BadRecord(f"{why} Save the file as UTF-8.") from None
        raise BadRecord(
            f"{why} SGF must be in the encoding that its CA names, as in CA[ISO-8859-1], "
            "or else in UTF-8."
        ) from None
    if declared and data.startswith(b"(;") and not sgf.is_sgf(text):
        raise BadRecord(f"The file is not in {declared[0]}, which its CA names.")
    return text.strip()


def _read_sgf(text: str, number: int) -> Reading:
    ends = sgf.variations(text)
    _check_choice(number, len(ends))
    chosen = ends[number - 1]
    game = hex_sgf.Transcript(chosen.from_start())
    sheet, notes = game.sheet(), game.notes
    if (games := ends[-1].game) > chosen.game:
        following = next(n for n, end in enumerate(ends, 1) if end.game > chosen.game)
        notes.append(f"This is game {chosen.game} of {games}. The next is variation {following}.")
    longest = max((end for end in ends if end.game == chosen.game), key=lambda end: end.moves)
    longer = Variation(ends.index(longest) + 1, longest.moves)
    return Reading(sheet, notes, longer if longest.moves > chosen.moves else None)


def _check_choice(variation: int, count: int) -> None:
    if not 1 <= variation <= count:
        raise BadRecord(f"There is no variation {variation}: the record has {count}.")


def _read_own(text: str, find_rules: FindRules) -> Sheet:
    try:
        if is_newer(document := read_json(text)):
            raise BadRecord("This record has a newer format than this version can read.")
        record = msgspec.convert(document, _Record, strict=False)
    except RecursionError:
        raise BadRecord("This is nested too deep to be a match's record.") from None
    except msgspec.DecodeError as error:
        raise BadRecord(f"This is not a match's record: {error}.") from None
    if record.log is None:
        raise BadRecord("The record has no moves, because its game keeps them secret.")
    if len(record.log) > MAX_ENTRIES:
        raise BadRecord(f"A record can have up to {MAX_ENTRIES:,} entries.")
    rules, seed = find_rules(record.game.strip()[:64]), record.seed or "0"
    if any(entry.kind == "setup" for entry in record.log):
        raise BadRecord("A match's record cannot set up a position.")
    start = set_up(rules, record.options, record.seats, seed)
    *_, path = walk(start, record.log)
    outcome = path[-1].outcome or record.outcome
    if outcome and len(outcome.places) not in (0, start.seats):
        raise BadRecord(f"The outcome needs a place for each of {start.seats} seats.")
    is_cut_short = path[-1].outcome and record.log and record.log[-1].kind in _ENDINGS
    names = [player.name for player in record.players[: start.seats]]
    return Sheet(
        game=rules.game.name,
        options=msgspec.to_builtins(rules.read_options(record.options)),
        seats=start.seats,
        seed=seed,
        log=record.log[:-1] if is_cut_short else record.log,
        players=names + [None] * (start.seats - len(names)),
        outcome=outcome,
    )
