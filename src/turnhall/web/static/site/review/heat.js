/** @import {Hint} from "turnhall/hints.js" */
/** @import {Appraisal, Verdict} from "./types.js" */
import { prospect } from "./words.js";

/** With no more moves than this, each has a label. */
const FEW = 9;
const LABELLED = 5;
const FAINTEST = 0.1;
/** A move that is this much worse than the best is poor. */
const POOR = 0.1;

/**
 * The heat map. With many moves, heat is the bot's attention, since it knows little of the rest.
 * @param {Appraisal} appraisal
 * @param {Verdict | null} verdict
 * @returns {Hint[]}
 */
export function heatMap({ candidates }, verdict) {
  const few = candidates.length <= FEW;
  const most = Math.max(...candidates.map(({ weight }) => weight)) || 1;
  /** @type {Hint[]} */
  const hints = candidates.map((candidate, rank) => {
    const heat = Math.sqrt(candidate.weight / most);
    const poor = candidates[0].chance - candidate.chance >= POOR;
    const loses = candidate.proven && candidate.chance === 0;
    return {
      move: candidate.move,
      heat: few ? Math.max(heat, 0.4) : heat,
      label: few || rank < LABELLED ? prospect(candidate) : null,
      tone: loses ? "poor" : rank === 0 ? "best" : poor ? "poor" : "good",
    };
  });
  if (verdict) hints.push({ move: verdict.better[0].move, heat: 1, label: null, tone: "missed" });
  return hints.filter(({ heat, tone }) => heat >= FAINTEST || tone === "best");
}
