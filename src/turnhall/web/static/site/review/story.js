/** Where a match turned. */

/** @import {Node} from "./tree.js" */

/** A position is not bad while it has this much of an even chance. */
const NOT_BAD = 0.7;

/**
 * The move that clearly decided a match, if one did. `turning_point` in appraisal.py has the rule.
 * @param {Node[]} played
 * @param {number[]} places
 */
export function turningPoint(played, places) {
  const winner = places.indexOf(1) === places.lastIndexOf(1) ? places.indexOf(1) : -1;
  /** @param {Node} node */
  const loss = ({ appraisal }) => appraisal?.verdict?.loss ?? 0;
  const decisive = played.filter((node, ply) => {
    const [seat, mark] = [node.entry?.seat, node.appraisal?.verdict?.mark];
    if (seat == null || seat === winner || !mark || mark === "inaccuracy") return false;
    const even = 1 / Math.max(2, node.appraisal?.chances.length ?? 0);
    const [before, after, ...later] = played
      .slice(ply - 1)
      .map(({ appraisal }) => appraisal?.chances[seat] ?? 0);
    const isLasting = later.every((chance) => chance < after + loss(node) / 2);
    return before >= NOT_BAD * even && after <= even && isLasting;
  });
  return decisive.toSorted((a, b) => loss(b) - loss(a) || b.ply - a.ply).at(0);
}
