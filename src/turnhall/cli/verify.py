"""`turnhall verify`"""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize

from turnhall.cli.common import fail, plain
from turnhall.cli.record_file import RecordFile, load_rules, read_file

if TYPE_CHECKING:
    from turnhall.records.record import Record

MAX_BYTES = 64 << 20
UNCONFIRMED = 3


def verify(
    record: RecordFile, /, *, seed_hash: str | None = None, game: Path | None = None
) -> None:
    """Replay a match's record against its seed.

    Exits 1 if it was altered, and 3 if it is intact but these are not the rules that played it.

    Parameters
    ----------
    record
        The record's file, or - for standard input.
    seed_hash
        The hash that was shown when the match started.
    game
        The game's Python file, if it is not installed.
    """
    from turnhall.records import verifying
    from turnhall.rules.loading import installed_games

    readings = _readings(record)
    found = readings[0]
    rules = load_rules(found.game, game) if game or found.game in installed_games() else None
    try:
        doubts = verifying.verify_any(readings, rules, seed_hash)
    except verifying.Altered as why:
        fail(f"Altered: {why}")
    if not doubts:
        entries = len(found.log or ())
        print(
            plain(f"Sound: {entries} entries of {found.game} replay from the seed to the result.")
        )
    elif rules and rules.game.name != found.game:
        fail(f"It is a record of {found.game:.60}, but --game gives {rules.game.name}.")
    else:
        print(plain("\n".join(doubts)))
    print(plain(f"The seed's hash is {found.seed_hash:.64}"))
    if doubts:
        raise SystemExit(UNCONFIRMED)


def _readings(file: Path) -> list["Record"]:
    """Decode a record twice: as written, and with any respelling of numbers or accents undone.

    Both are needed, since a move may really have been 12.0, or an e with a separate accent.
    """
    import msgspec

    from turnhall.records import record as record_format
    from turnhall.text_files import BadEncoding, decode_text

    data = read_file(file, MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        fail(f"{file} is over {MAX_BYTES >> 20} MB, which is too big for a record.")
    if not data.strip():
        fail(f"{file} is empty. Download the record again.")
    readings = []
    try:
        written = msgspec.json.decode(decode_text(data))
        if record_format.is_newer(written):
            fail(f"{file} was written by a newer Turnhall. Upgrade Turnhall to check it.")
        with suppress(msgspec.ValidationError):
            readings.append(msgspec.convert(written, record_format.Record))
        joined = normalize("NFC", msgspec.json.encode(written).decode())
        readings.append(msgspec.convert(record_format.read_json(joined), record_format.Record))
    except BadEncoding as why:
        fail(f"{file}: {why} Save it as UTF-8, or download the record again.")
    except (msgspec.DecodeError, RecursionError) as error:
        if not readings:
            fail(f"{file} is not a Turnhall record: {error}.")
    return readings
