/** A knockout's rounds, side by side. */

/** @import {Tournament} from "./types.js" */
import { html, range } from "turnhall/svg.js";
import { byId, repaint } from "../dom.js";
import { boxesOf } from "./results.js";
import { roundName } from "./words.js";

/** A bracket starts with the last 64 players. Until then, matches are listed by round. */
const MOST_ROUNDS = 6;

/** The round that has been scrolled into view. */
let inView = 0;

/** @param {Tournament} tournament */
export function hasBracket({ system, rounds, round, entrants }) {
  if (system !== "knockout") return false;
  return entrants <= 2 ** MOST_ROUNDS || (rounds !== null && round > rounds - MOST_ROUNDS);
}

/** @param {Tournament} tournament */
export function showBracket(tournament) {
  const { round: newest, rounds } = tournament;
  byId("bracket-card").hidden = !hasBracket(tournament) || newest === 0;
  if (byId("bracket-card").hidden) return;
  // Among three seats or more, the rounds to come are not known, and no table leads to another.
  const [first, last] = rounds ? [Math.max(1, rounds - MOST_ROUNDS + 1), rounds] : [1, newest];
  const columns = range(last - first + 1).map((at) => {
    const round = first + at;
    const boxes = boxesOf(tournament, round);
    const slots = range(rounds ? 2 ** (rounds - round) : boxes.length).map((slot) =>
      html("li", {}, boxes[slot] ?? html("div", { class: "match empty" })),
    );
    return html("div", {}, html("h3", {}, roundName(tournament, round)), html("ol", {}, slots));
  });
  const bracket = byId("bracket");
  bracket.toggleAttribute("data-tree", Boolean(rounds));
  repaint(bracket, columns);
  const column = bracket.children[newest - first];
  if (newest !== inView && column instanceof HTMLElement) {
    bracket.scrollLeft = column.offsetLeft + column.offsetWidth - bracket.clientWidth;
  }
  inView = newest;
}
