/** The heat map that the analysis board lays over a position. */

import { tr } from "./language.js";
import { svg } from "./svg.js";

/**
 * @typedef {object} Hint
 * @property {any} move
 * @property {number} heat From 0 to 1.
 * @property {string | null} label Such as "54%" or "Win 3".
 * @property {"best" | "good" | "poor" | "missed"} tone The last is for the better move that the
 *   player before has just passed over.
 */

const FILLS = { best: "#0c7a54", good: "#2f9e73", poor: "#c9791c", missed: "none" };
const WORDS = {
  best: tr("best move"),
  good: tr("good move"),
  poor: tr("poor move"),
  missed: tr("was better"),
};

/**
 * A hint as a tile around the origin, with its label.
 * @param {Hint} hint
 * @param {number} radius
 * @param {SVGElement} [shape] In place of the rounded square.
 */
export function hint({ heat, label, tone }, radius, shape = tile(radius)) {
  const missed = tone === "missed";
  const best = tone === "best";
  const area = missed
    ? { stroke: "var(--good)", "stroke-width": radius / 5, "stroke-dasharray": radius / 3.5 }
    : { "fill-opacity": best ? 1 : 0.12 + 0.5 * heat };
  const lines = label?.split(" ") ?? [];
  const size = radius * ((label?.length ?? 0) > 3 ? 0.58 : 0.68);
  return svg(
    "g",
    { "data-hint": tone, "font-size": size, "font-weight": 650, "pointer-events": "none" },
    svg("g", { fill: FILLS[tone], ...area }, shape),
    lines.map((line, row) => {
      const y = (row - (lines.length - 1) / 2) * size;
      return svg("text", { y, fill: best ? "#fff" : "var(--text)" }, line);
    }),
  );
}

/** A hint in words, for a screen reader. @param {Hint} hint */
export const hintWords = ({ label, tone }) => (label ? `${WORDS[tone]}, ${label}` : WORDS[tone]);

/**
 * The hints of a state that are for one move.
 * @param {Hint[] | undefined} hints
 * @param {unknown} move
 */
export const hintsFor = (hints, move) => hints?.filter((hint) => hint.move === move) ?? [];

/** @param {number} radius */
function tile(radius) {
  const side = 2 * radius;
  return svg("rect", { x: -radius, y: -radius, width: side, height: side, rx: radius / 3.5 });
}
