/** The heat map: the few moves worth a look, and its legend. */

/** @import {Hint} from "turnhall/hints.js" */
/** @import {Appraisal, Candidate, Verdict} from "./types.js" */
import { hint } from "turnhall/hints.js";
import { tr } from "turnhall/language.js";
import { html, keep, svg } from "turnhall/svg.js";
import { byId } from "../dom.js";
import { prospect } from "./words.js";

/** With no more legal moves than this, each is shown. */
const FEW = 9;
const MOST_SHOWN = 4;
/** A move that is this much worse than the best is poor, and would earn a mark. */
const POOR = 0.08;
/** The bot knows little of a move with a smaller share of the attention that the best had. */
const STUDIED = 0.1;
/** With a chance this near to 0 or 1, all moves look alike. */
const DECIDED = 0.03;

/** @type {Record<Hint["tone"], string>} */
const MEANINGS = {
  best: tr("Best move"),
  good: tr("Nearly as good"),
  poor: tr("Poor move"),
  missed: tr("Was better"),
};

/**
 * The candidates that the bot knows enough about to show, best first.
 * @param {Appraisal} appraisal
 * @param {number} choices How many moves are legal.
 */
export function studied({ candidates }, choices) {
  const enough = choices <= FEW ? 0 : STUDIED * candidates[0]?.weight;
  return candidates.filter(({ weight }) => weight >= enough);
}

/**
 * @param {Appraisal} appraisal
 * @param {Verdict | null} verdict
 * @param {number} choices How many moves are legal.
 * @returns {Hint[]}
 */
export function heatMap(appraisal, verdict, choices) {
  const [best] = appraisal.candidates;
  /** @param {Candidate} candidate @returns {Hint} */
  const hintOf = (candidate) => {
    const gap = (best.chance - candidate.chance) / POOR;
    const isPoor = gap >= 1 || (candidate.proven && candidate.chance === 0);
    const tone = isPoor ? "poor" : candidate === best ? "best" : "good";
    return {
      move: candidate.move,
      heat: isPoor ? 0.4 : 1 - gap / 2,
      label: prospect(candidate),
      tone,
    };
  };
  let hints = studied(appraisal, choices).map(hintOf);
  if (best && choices > FEW) {
    const isDecided = Math.min(best.chance, 1 - best.chance) < DECIDED;
    hints = hints.filter(({ tone }, rank) => rank === 0 || tone === "good");
    hints = hints.slice(0, isDecided ? 1 : MOST_SHOWN);
  }
  if (verdict) hints.push({ move: verdict.better[0].move, heat: 1, label: null, tone: "missed" });
  return hints;
}

/** Say what the colours on the board mean. @param {Hint[]} hints */
export function showLegend(hints) {
  const legend =
    document.getElementById("legend") ??
    byId("stage").appendChild(html("ul", { id: "legend", "aria-label": tr("Legend") }));
  const tones = [...new Set(hints.map(({ tone }) => tone))];
  const hasChances = hints.some(({ label }) => label && /\d\s?%/.test(label));
  keep(legend, `${tones} ${hasChances}`, () => [
    ...tones.map((tone) => {
      const sample = hint({ move: null, heat: 0.7, label: null, tone }, 8);
      sample.removeAttribute("data-hint");
      const swatch = svg("svg", { viewBox: "-10 -10 20 20", "aria-hidden": true }, sample);
      return html("li", {}, swatch, MEANINGS[tone]);
    }),
    hasChances && html("li", {}, tr("% is the mover’s chance")),
  ]);
}
