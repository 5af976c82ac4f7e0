/** @import {Line, Player} from "turnhall/types.js" */
import { inkGlyphs } from "turnhall/glyphs.js";
import { html } from "turnhall/svg.js";
import { isolated } from "./dom.js";
import { disc } from "./marks.js";
import { unseen } from "./seats.js";

/** Lines no longer than this go two to a row. */
const SHORT = 12;
/** Longer than this, they need smaller type to do so. */
const TINY = 6;
const MOST_DISCS = 4;

/**
 * The inside of one line of a move list.
 * @param {Line} line
 * @param {Player[]} players
 * @param {boolean} [byName] Whether to show the mover's name as well as their disc.
 */
export function lineParts({ seat, text }, players, byName = false) {
  const player = seat == null ? null : players[seat];
  if (!player) return [inkGlyphs(html("span", { class: "text" }, text))];
  const name = byName && html("b", {}, isolated(player.name), " ");
  return [
    disc(player.colour, Number(seat)),
    !byName && unseen(`${player.name}: `),
    inkGlyphs(html("span", { class: "text" }, name, text)),
  ];
}

/**
 * Whether discs are too many to remember, or change hands, so that lines need names.
 * @param {number} seats
 * @param {boolean} dropIn
 */
export const needsNames = (seats, dropIn) => dropIn || seats > MOST_DISCS;

/**
 * A move's number, or room for one. Moves count from 1, and what is not listed is not counted.
 * @param {number | false} number
 */
export function lineNumber(number) {
  return html("span", { class: "number" }, number);
}

/** @param {Line} line */
export function lineClass({ text }) {
  if (text.length > SHORT) return "long";
  return text.length > TINY ? "short" : "tiny";
}

/**
 * @param {Line} line
 * @param {Player[]} players
 */
export function spoken({ seat, text }, players) {
  const name = seat == null ? null : players[seat]?.name;
  return name ? `${name}: ${text}` : text;
}
