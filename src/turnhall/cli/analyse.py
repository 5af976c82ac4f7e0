"""`turnhall analyse`"""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from turnhall.cli.common import fail, plain
from turnhall.cli.record_file import RecordFile, load_rules, read_file

MAX_SECONDS = 600


def analyse(
    record: RecordFile,
    /,
    *,
    seconds: float = 0.4,
    variation: int = 1,
    json: Annotated[bool, Parameter(negative=())] = False,
    sgf: Annotated[bool, Parameter(negative=())] = False,
    game: Path | None = None,
) -> None:
    """Review a record of ours, or Hex as SGF, a HexWorld link or a list of moves.

    Exits 1, naming the cause and the move, if it is broken.

    Parameters
    ----------
    record
        The record's file, or - for standard input.
    seconds
        The work for each position, in seconds of an idle core. 0 only reads the record.
    variation
        Which of an SGF file's variations to read, counted from 1.
    json
        Print JSON, with the moves as the protocol has them.
    sgf
        Print a match of Hex as SGF, with no review.
    game
        The game's Python file, if it is not installed.
    """
    from turnhall.analysis import hex_sgf, report
    from turnhall.analysis.analyst import NoJudgement
    from turnhall.analysis.reading import MAX_BYTES, read_record
    from turnhall.analysis.sheet import BadRecord, moves_of, path_of
    from turnhall.bots import can_judge
    from turnhall.rules.rulebook import Rulebook

    def find_rules(name: str) -> Rulebook:
        rules = load_rules(name.lower(), game)
        if rules.game.name.lower() != name.lower():
            raise BadRecord(f"This is a record of {name}, but --game gives {rules.game.name}.")
        return rules

    if not 0 <= seconds <= MAX_SECONDS:
        fail(f"--seconds can be from 0 to {MAX_SECONDS}.")
    if json and sgf:
        fail("Choose --json or --sgf, not both.")
    try:
        reading = read_record(read_file(record, MAX_BYTES + 1), find_rules, variation)
        sheet, rules = reading.sheet, find_rules(reading.sheet.game)
        path = path_of(rules, sheet)
        if sgf and sheet.game != "hex":
            raise BadRecord("Only Hex can be written as SGF.")
        notes = list(reading.notes)
        if longer := reading.longer:
            choose = f"Read it with --variation {longer.number}."
            notes.append(f"Another variation is longer, with {longer.moves} moves. {choose}")
        is_judged = seconds > 0 and not sgf and can_judge(rules.game)
        if seconds > 0 and not (sgf or is_judged):
            notes.append(f"No bot can judge {sheet.game}, so the record was only read.")
        for note in notes:
            print(plain(note), file=sys.stderr)
        review = report.review(path, seconds) if is_judged else []
    except BadRecord as why:
        fail(f"{record}: {why}")
    except NoJudgement:
        fail(f"The bot could not judge a position of {record}.")
    if sgf:
        options = rules.read_options(sheet.options)
        _print_utf8(hex_sgf.write(options, moves_of(path), sheet.players, sheet.outcome))
    elif json:
        print(report.as_json(reading, notes, path, review))
    else:
        report.show(sheet, path, review)


def _print_utf8(text: str) -> None:
    """Print as UTF-8 whatever the terminal's encoding, because the SGF declares UTF-8."""
    sys.stdout.buffer.write(text.encode())
