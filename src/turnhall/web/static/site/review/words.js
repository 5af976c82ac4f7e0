/** What a review says of moves and positions. */

/** @import {Stage} from "turnhall/stage.js" */
/** @import {Player} from "turnhall/types.js" */
/** @import {Appraisal, Candidate, Mark} from "./types.js" */
import { words } from "turnhall/words.js";

/** @type {Record<Mark, {sign: string, many: string}>} */
export const MARKS = {
  inaccuracy: { sign: "?!", many: "inaccuracies" },
  mistake: { sign: "?", many: "mistakes" },
  blunder: { sign: "??", many: "blunders" },
};

/** @type {[number, string][]} How far above an even share a leader's chance must be. */
const LEADS = [
  [0.4, "is winning"],
  [0.2, "is well ahead"],
  [0.07, "is ahead"],
];

/**
 * A chance as a percentage. It is never 0% or 100% unless it is certain.
 * @param {number} chance
 * @param {boolean} [proven]
 */
export function percent(chance, proven = false) {
  const whole = Math.round(100 * chance);
  return `${proven ? whole : Math.max(1, Math.min(whole, 99))}%`;
}

/**
 * A move in the board's own words, which it has only for events.
 * @param {Stage} board
 * @param {Player[]} players
 * @returns {(step: {kind?: string, move?: unknown, events: any[]}) => string}
 */
export const namer =
  (board, players) =>
  ({ kind = "move", move, events }) =>
    events.map((event) => board.describe(event, { players })?.text).find(Boolean) ??
    (kind === "move" ? words(move, players) : kind);

/**
 * What a move promises its mover, in brief: "54%", "Win 3" or "Draw".
 * @param {Candidate} candidate
 */
export function prospect({ chance, proven, wins_in: moves }) {
  if (!proven) return percent(chance);
  if (chance > 0 && chance < 1) return "Draw";
  return `${chance === 1 ? "Win" : "Loss"} ${moves ?? ""}`.trim();
}

/**
 * @param {Appraisal} appraisal
 * @param {Player[]} players
 */
export function outlook({ chances, proven, wins_in: moves }, players) {
  const most = Math.max(...chances);
  const { name } = players[chances.indexOf(most)];
  if (proven && most === 1) return moves ? `${name} wins in ${moves}` : `${name} has a forced win`;
  if (proven) return most > 0 ? "A draw with best play" : "It cannot be won";
  if (players.length === 1) return `${percent(most)} to succeed`;
  const lead = LEADS.find(([least]) => most - 1 / players.length >= least);
  return lead ? `${name} ${lead[1]}` : "About level";
}
