/** Shows each slide at once, by playing those still in flight on top of the server's newest word. */

/** @import {Play} from "turnhall/types.js" */
/** @typedef {{tiles: number[], slides: number}} Puzzle */

export const GAP = 0;

/**
 * @param {Play<number>} play
 * @param {number} size
 * @param {() => void} redraw
 */
export function sliding(play, size, redraw) {
  /** @type {{tile: number, number: number}[]} `number` is what `slides` will be once it counts. */
  let flying = [];

  return {
    /** The puzzle once every slide in flight has counted. @param {Puzzle} known */
    ahead(known) {
      let { tiles, slides } = known;
      for (const { tile, number } of flying) {
        if (number !== slides + 1 || !inLine(tiles, size).includes(tile)) continue;
        tiles = slid(tiles, size, tile);
        slides = number;
      }
      return { tiles, slides };
    },

    /** @param {number} tile @param {Puzzle} shown */
    async send(tile, shown) {
      const slide = { tile, number: shown.slides + 1 };
      flying.push(slide);
      redraw();
      const accepted = await play(tile);
      // Those after a refused slide were made on a board that never was.
      const index = flying.indexOf(slide);
      if (index >= 0) flying = accepted ? flying.toSpliced(index, 1) : flying.slice(0, index);
      redraw();
    },

    forget() {
      flying = [];
    },
  };
}

/** @param {number[]} tiles */
export const isSolved = (tiles) => tiles.every((tile, cell) => tile === GAP || tile === cell + 1);

/** The tiles in the gap's row and column. @param {number[]} tiles @param {number} size */
export function inLine(tiles, size) {
  const gap = tiles.indexOf(GAP);
  /** @param {number} cell */
  const row = (cell) => Math.floor(cell / size);
  return tiles.filter(
    (tile, cell) => tile !== GAP && (row(cell) === row(gap) || cell % size === gap % size),
  );
}

/** From the gap toward a tile in line with it, in cells. @param {number[]} tiles @param {number} size @param {number} tile */
export function stepTo(tiles, size, tile) {
  const distance = tiles.indexOf(tile) - tiles.indexOf(GAP);
  return Math.sign(distance) * (Math.abs(distance) < size ? 1 : size);
}

/** @param {number[]} tiles @param {number} size @param {number} tile */
export function slid(tiles, size, tile) {
  const [end, step] = [tiles.indexOf(tile), stepTo(tiles, size, tile)];
  const after = tiles.with(end, GAP);
  for (let cell = tiles.indexOf(GAP); cell !== end; cell += step) after[cell] = tiles[cell + step];
  return after;
}
