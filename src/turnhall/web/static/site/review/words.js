/** What a review says of moves and positions. */

/** @import {Stage} from "turnhall/stage.js" */
/** @import {Player} from "turnhall/types.js" */
/** @import {Appraisal, Candidate, Mark} from "./types.js" */
import { language, tr, trc, trn } from "turnhall/language.js";
import { words } from "turnhall/words.js";

/**
 * @typedef {object} MarkWords
 * @property {string} sign
 * @property {string} name
 * @property {(count: number) => string} counted
 * @property {(move: string) => string} headline
 */

/** @type {Record<Mark, MarkWords>} */
export const MARKS = {
  inaccuracy: {
    sign: "?!",
    name: tr("inaccuracy"),
    counted: (count) => trn("{count} inaccuracy", "{count} inaccuracies", count),
    headline: (move) => tr("Inaccuracy: {move}", { move }),
  },
  mistake: {
    sign: "?",
    name: tr("mistake"),
    counted: (count) => trn("{count} mistake", "{count} mistakes", count),
    headline: (move) => tr("Mistake: {move}", { move }),
  },
  blunder: {
    sign: "??",
    name: tr("blunder"),
    counted: (count) => trn("{count} blunder", "{count} blunders", count),
    headline: (move) => tr("Blunder: {move}", { move }),
  },
};

/** @type {[number, (name: string) => string][]} How far above an even share a leader must be. */
const LEADS = [
  [0.4, (name) => tr("{name} is winning", { name })],
  [0.2, (name) => tr("{name} is well ahead", { name })],
  [0.07, (name) => tr("{name} is ahead", { name })],
];

const PERCENT = new Intl.NumberFormat(language, { style: "percent" });

/**
 * A chance as a percentage. It is never 0% or 100% unless it is certain.
 * @param {number} chance
 * @param {boolean} [proven]
 */
export const percent = (chance, proven = false) =>
  PERCENT.format(proven ? chance : Math.max(0.01, Math.min(chance, 0.99)));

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
  if (chance > 0 && chance < 1) return trc("prospect", "Draw");
  if (!moves) return chance === 1 ? trc("prospect", "Win") : trc("prospect", "Loss");
  return chance === 1
    ? trc("prospect", "Win {moves}", { moves })
    : trc("prospect", "Loss {moves}", { moves });
}

/**
 * @param {Appraisal} appraisal
 * @param {Player[]} players
 */
export function outlook({ chances, proven, wins_in: moves }, players) {
  const most = Math.max(...chances);
  const { name } = players[chances.indexOf(most)];
  if (proven && most === 1) {
    return moves
      ? tr("{name} wins in {moves}", { name, moves })
      : tr("{name} has a forced win", { name });
  }
  if (proven) return most > 0 ? tr("A draw with best play") : tr("It cannot be won");
  if (players.length === 1) return tr("{chance} to succeed", { chance: percent(most) });
  const lead = LEADS.find(([least]) => most - 1 / players.length >= least);
  return lead ? lead[1](name) : tr("About level");
}
