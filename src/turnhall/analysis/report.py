"""Review a whole match, and print it for a terminal or as JSON."""

import asyncio
import json
from typing import Any

import msgspec
from rich.console import Console
from rich.progress import track
from rich.table import Table
from rich.text import Text

from turnhall.analysis import hex_sgf
from turnhall.analysis.analyst import Analyst
from turnhall.analysis.appraisal import ReviewJudgement, turning_point
from turnhall.analysis.reading import Reading
from turnhall.analysis.sheet import Sheet, moves_of, winner_of
from turnhall.bots.pool import Pool
from turnhall.protocol.text import tidy
from turnhall.protocol.wording import result_in_full
from turnhall.rules.position import Position

_STYLES = {"inaccuracy": "blue", "mistake": "yellow", "blunder": "bold red"}
_BAR = 12


def review(path: list[Position], seconds: float) -> list[ReviewJudgement]:
    """Judge each position, with a progress bar if there is a terminal to show it."""

    async def each() -> list[ReviewJudgement]:
        pool, console = Pool(workers=1, judging_niceness=0), Console(stderr=True)
        analyst = Analyst(pool)
        plies = track(
            range(len(path)),
            "Reviewing",
            console=console,
            transient=True,
            disable=not console.is_terminal,
        )
        try:
            return [await analyst.appraise(path[: ply + 1], seconds) for ply in plies]
        finally:
            await pool.close()

    return asyncio.run(each())


def as_json(
    reading: Reading, notes: list[str], path: list[Position], review: list[ReviewJudgement]
) -> str:
    sheet = reading.sheet
    whole = {
        "game": sheet.game,
        "options": sheet.options,
        "moves": moves_of(path),
        "winner": winner_of(sheet.outcome),
        "outcome": sheet.outcome,
        "players": sheet.players,
        "notes": notes,
        "longer": reading.longer,
        "review": review,
    }
    # In ASCII, which every terminal and pipe can carry.
    return json.dumps(msgspec.json.decode(msgspec.json.encode(whole)))


def show(sheet: Sheet, path: list[Position], review: list[ReviewJudgement]) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    names = [name or f"Player {seat + 1}" for seat, name in enumerate(sheet.players)]
    names = [name.encode(console.encoding, "replace").decode(console.encoding) for name in names]
    options = "".join(f", {name} {json.dumps(value)}" for name, value in sheet.options.items())
    console.print(f"{sheet.game}{options}: {' against '.join(names)}")
    table = Table("", "player", "move", box=None)
    table.columns[0].justify = "right"
    if review:
        table.add_column(f"chance for {names[0]}")
        table.add_column("")
    for ply, position in enumerate(path):
        if (entry := position.entry) and entry.kind == "move":
            move = _move_name(sheet, msgspec.json.decode(entry.move))
            judged = _judged(sheet, review[ply], names, console) if review else ()
            table.add_row(str(ply), names[entry.seat or 0], move, *judged)
    if table.rows:
        console.print(table)
    if len(review) > 1:
        console.print(_story(sheet, path, review, names))
    console.print(_result(sheet, names))


def _story(
    sheet: Sheet, path: list[Position], review: list[ReviewJudgement], names: list[str]
) -> str:
    if any(each.provisional for each in review):
        return "The bot was cut short, so this review is not final."
    ply = turning_point(path, review, sheet.outcome.places if sheet.outcome else [])
    if ply is None or (entry := path[ply].entry) is None:
        return "No clear turning point was found."
    move = _move_name(sheet, msgspec.json.decode(entry.move))
    return f"The turning point was move {ply}, {move}, by {names[entry.seat or 0]}."


def _judged(
    sheet: Sheet, appraisal: ReviewJudgement, names: list[str], console: Console
) -> list[Text]:
    chances, verdict = appraisal.chances, appraisal.verdict
    bar = ("#" if console.options.ascii_only else "█") * round(chances[0] * _BAR)
    remarks = []
    if verdict and verdict.mark:
        better = _move_name(sheet, verdict.better[0].move)
        remarks.append(
            Text(f"{verdict.mark.capitalize()}: {better} was better.", _STYLES[verdict.mark])
        )
    if appraisal.provisional:
        remarks.append(Text("Not final."))
    if appraisal.proven and appraisal.candidates and 1 in chances:
        how = f"wins in {appraisal.wins_in}" if appraisal.wins_in else "has a forced win"
        remarks.append(Text(f"{names[chances.index(1)]} {how}."))
    chance = chances[0] if appraisal.proven else min(max(chances[0], 0.01), 0.99)
    return [Text(f"{chance:4.0%} {bar}"), Text(" ").join(remarks)]


def _move_name(sheet: Sheet, move: Any) -> str:
    if sheet.game == "hex":
        return hex_sgf.cell_name(move, sheet.options["size"])
    if sheet.game == "connect4":
        return f"column {move + 1}"
    return tidy(msgspec.json.encode(move).decode())


def _result(sheet: Sheet, names: list[str]) -> str:
    if sheet.outcome is None:
        return "The record gives no result."
    return tidy(result_in_full(sheet.outcome, names))
