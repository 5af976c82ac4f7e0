/** The score sheet: a column for each player, or a row if they are many. */

import { tr } from "../language.js";
import { html } from "../svg.js";
import { spacedOut, standingOf, who } from "./layout.js";

/** @import {Piece, Scene} from "./types.js" */

/** A phone has room for this many players side by side. */
const MOST_ACROSS = 6;
/** And for this many beside categories whose names have no more than so many letters. */
const BESIDE = { players: 4, letters: 9 };

/** @param {Piece} piece @param {Scene} scene */
export function scoreSheet(piece, scene) {
  const rows = /** @type {{parts: Piece[]}[]} */ (piece.parts).map(({ parts }) => parts);
  /** @type {number[]} */
  const seats = piece.value;
  const isByRow = seats.length > MOST_ACROSS && seats.length > rows.length;
  /** @param {number} row */
  const total = (row) => ({ "data-total": row === rows.length - 1 });

  const categories = rows.map(([name], row) =>
    html("th", { scope: isByRow ? "col" : "row", ...total(row) }, spacedOut(name, scene)),
  );
  const players = seats.map((seat, index) => {
    const hasWon = standingOf(seat, scene) === "won";
    const marks = { "data-won": hasWon, "data-own": seat === scene.state.seat };
    const name = html(
      "th",
      { scope: isByRow ? "row" : "col", ...marks },
      hasWon && html("span", { class: "drawn-star", role: "img", "aria-label": tr("Winner") }),
      html("span", { class: "drawn-player" }, who(seat, scene)),
    );
    const scores = rows.map(({ [index + 1]: score }, row) =>
      html("td", { ...marks, ...total(row) }, score.parts ? spacedOut(score, scene) : "–"),
    );
    return { place: scene.state.outcome?.places[seat] ?? 0, cells: [name, ...scores] };
  });

  const header = [html("td"), ...categories];
  const lines = isByRow
    ? [header, ...players.sort((a, b) => a.place - b.place).map(({ cells }) => cells)]
    : header.map((first, row) => [first, ...players.map(({ cells }) => cells[row])]);
  const [head, ...body] = lines.map((cells) => html("tr", {}, cells));
  const isCrowded = !isByRow && seats.length > 3;
  const hasLongName = categories.some((name) => `${name.textContent}`.length > BESIDE.letters);
  const shape = {
    "data-by-row": isByRow,
    "data-crowded": isCrowded,
    "data-stacked": isCrowded && (seats.length > BESIDE.players || hasLongName),
  };
  return html(
    "table",
    {
      class: "drawn-scores",
      "aria-label": tr("Scores"),
      style: { "--players": seats.length },
      ...shape,
    },
    html("thead", {}, head),
    html("tbody", {}, body),
  );
}
