/** Winning chances by move: a band for each player, stacked, with a dot on each mistake. */

/** @import {Player} from "turnhall/types.js" */
/** @import {Node} from "./tree.js" */
import { colourOf } from "turnhall/colours.js";
import { fill, svg } from "turnhall/svg.js";

/**
 * @param {Element} chart
 * @param {Node[]} spine
 * @param {number} ply Where the cursor stands.
 * @param {Player[]} players
 */
export function drawChart(chart, spine, ply, players) {
  const span = Math.max(spine.length - 1, 1);
  /** @param {number} at */
  const x = (at) => (100 * at) / span;
  /** @param {Node[]} run @param {number} seats */
  const edge = (run, seats) => run.map((node) => `${x(node.ply)},${y(node, seats)}`);

  const bands = runs(spine).flatMap((run) =>
    players.flatMap((_, seat) => {
      const top = edge(run, seat + 1);
      const points = [...top, ...edge(run, seat).reverse()].join(" ");
      const parts = seat === 0 || seat < players.length - 1;
      return [
        svg("polygon", { points, fill: colourOf(players, seat).fill }),
        parts && svg("polyline", { points: top.join(" ") }),
      ];
    }),
  );
  const dots = spine.map((node) => {
    const mark = node.appraisal?.verdict?.mark;
    const place = { cx: `${x(node.ply)}%`, cy: `${y(node, 1)}%` };
    return mark && svg("circle", { class: mark, r: mark === "inaccuracy" ? 4 : 5.5, ...place });
  });
  const drawing = svg(
    "svg",
    { width: "100%", height: "100%" },
    svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, bands),
    svg("line", { class: "level", x2: "100%", y1: "50%", y2: "50%" }),
    svg("line", { class: "cursor", x1: `${x(ply)}%`, x2: `${x(ply)}%`, y2: "100%" }),
    dots,
  );
  fill(chart, drawing);
}

/** The top of the first few seats' bands. @param {Node} node @param {number} seats */
function y({ appraisal }, seats) {
  /** @param {number[]} some */
  const sum = (some) => some.reduce((total, chance) => total + chance, 0);
  const chances = appraisal?.chances ?? [];
  return 100 - (100 * sum(chances.slice(0, seats))) / Math.max(sum(chances), 1);
}

/** The unbroken stretches that have been judged in full. @param {Node[]} spine */
function runs(spine) {
  /** @type {Node[][]} */
  const found = [[]];
  for (const node of spine) {
    if (node.appraisal && !node.appraisal.provisional) found[found.length - 1].push(node);
    else found.push([]);
  }
  return found.filter((run) => run.length > 1);
}
