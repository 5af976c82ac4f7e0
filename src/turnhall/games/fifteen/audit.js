/** Works out the scramble from the seed. */

/** @import {Audit} from "turnhall/types.js" */
import { range } from "turnhall/svg.js";

const GAP = 0;

/** @type {Audit} */
export function* audit([{ view, ref }], { options: { size } }) {
  const tiles = range(size * size).map((cell) => (cell + 1) % (size * size));
  const hasOneHome = () => tiles.some((tile, cell) => tile === cell + 1);
  while (hasOneHome() || !isSolvable(tiles, size)) ref.shuffle(tiles);
  for (const { tiles: shown } of view.puzzles) if (shown) yield { ply: 0, shown, due: tiles };
}

/** As `is_solvable` in the rules. @param {number[]} tiles @param {number} size */
function isSolvable(tiles, size) {
  const numbers = tiles.filter((tile) => tile !== GAP);
  const outOfOrder = numbers.flatMap((tile, at) => numbers.slice(at).filter((next) => tile > next));
  const rowsBelowGap = size - 1 - Math.floor(tiles.indexOf(GAP) / size);
  return (outOfOrder.length + rowsBelowGap * (size - 1)) % 2 === 0;
}
