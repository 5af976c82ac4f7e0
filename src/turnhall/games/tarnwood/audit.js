/** Works out from the seed which tile comes out of the bag on each turn. */

/** @import {Audit} from "turnhall/types.js" */

/** The kinds of tile, in the order in which `TILES` puts them in the bag. */
const KINDS = `LPWP L... LL.. L.L. LLL. LLLL W... WW.. W.W. WWW. L.W. LW.. L..W LLW. WWL. LLWW LWLw
  P... P.P. PP.. P.p. PPP. LP.P WP.P L.P. W.P. LPP. W.PP LPLP WWPP`.split(/\s+/);
const STEPS = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
];

/** @type {Audit} */
export function* audit(steps) {
  const [{ view: start, ref }] = steps;
  const bag = [start.tile, ...start.bag].sort((a, b) => KINDS.indexOf(a) - KINDS.indexOf(b));
  ref.shuffle(bag);
  let drawnAt = 0;
  for (const { ply, view } of steps) {
    if (!view.tile || view.laid.length === drawnAt) continue;
    drawnAt = view.laid.length;
    const place = ply === 0 ? 0 : bag.findIndex((tile) => fits(tile, view.laid));
    yield { ply, shown: view.tile, due: bag.splice(place, 1)[0] };
  }
}

/** @param {string} tile @param {number} turns @param {number} side */
const sideOf = (tile, turns, side) => tile[(side + 4 - turns) % 4].toUpperCase();

/**
 * Whether a tile can be laid anywhere. One that cannot stays in the bag.
 * @param {string} tile
 * @param {{x: number, y: number, tile: string, turns: number}[]} laid
 */
function fits(tile, laid) {
  /** @param {number} x @param {number} y */
  const at = (x, y) => laid.find((each) => each.x === x && each.y === y);
  /** @param {number} x @param {number} y @param {number} turns */
  const matches = (x, y, turns) =>
    STEPS.every(([dx, dy], side) => {
      const next = at(x + dx, y + dy);
      return !next || sideOf(next.tile, next.turns, side + 2) === sideOf(tile, turns, side);
    });
  const squares = laid.flatMap(({ x, y }) => STEPS.map(([dx, dy]) => [x + dx, y + dy]));
  return squares.some(([x, y]) => !at(x, y) && [0, 1, 2, 3].some((turns) => matches(x, y, turns)));
}
