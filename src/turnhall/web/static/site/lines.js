/** @import {Line, Player} from "turnhall/types.js" */
import { html } from "turnhall/svg.js";
import { disc } from "./marks.js";
import { unseen } from "./seats.js";

/** Lines no longer than this go two to a row. */
const SHORT = 12;
/** Longer than this, they need smaller type to do so. */
const TINY = 6;

/**
 * The inside of one line of a move list.
 * @param {Line} line
 * @param {Player[]} players
 */
export function lineParts({ seat, text }, players) {
  const player = seat == null ? null : players[seat];
  const mover = player ? [disc(player.colour, Number(seat)), unseen(`${player.name}: `)] : [];
  return [...mover, html("span", { class: "text" }, text)];
}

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
