/** The score over a table's matches. */

/** @import {Scene} from "./scene.js" */
import { tr } from "turnhall/language.js";
import { html } from "turnhall/svg.js";

/** @param {number} points */
const written = (points) => (points % 1 ? `${Math.floor(points) || ""}½` : `${points}`);

/** One player's points, to go by their name. @param {number | null | undefined} points */
export function pointsBadge(points) {
  if (points == null) return null;
  const label = tr("Score at this table: {points}", { points: written(points) });
  const about = { class: "points", role: "img", "aria-label": label, title: label };
  return html("span", about, written(points));
}

/** How a duel stands, in a sentence. @param {Scene} scene */
export function seriesLine({ table, players, me }) {
  const points = table.players.map((player) => player?.points ?? null);
  const [first, second] = points;
  if (points.length !== 2 || first === null || second === null || first + second < 2) return "";
  const score = `${written(Math.max(first, second))}–${written(Math.min(first, second))}`;
  const leader = first > second ? 0 : 1;
  if (first === second) return tr("Level at {score}", { score });
  if (leader === me) return tr("You lead {score}", { score });
  return tr("{name} leads {score}", { name: players[leader].name, score });
}
