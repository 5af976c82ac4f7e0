/** Who sat where at each point of a match. */

/** @import {Player} from "../client/types.js" */

/** @typedef {Player & {joined: number, vacated: number | null}} Stay */

/**
 * The players by seat at one ply, with null for an empty chair.
 * @param {{players: (Player | null)[], stays?: Stay[]}} record
 * @param {number} ply
 * @param {boolean} [withLeavers] Whether those who go at this ply count, as they do in its events.
 * @returns {(Player | null)[]}
 */
export function seatedAt({ players, stays }, ply, withLeavers = false) {
  if (!stays) return players;
  return players.map((_, seat) => {
    const stay = stays.findLast((each) => each.seat === seat && each.joined <= ply);
    const until = (stay?.vacated ?? Infinity) + Number(withLeavers);
    return stay && ply < until ? stay : null;
  });
}
