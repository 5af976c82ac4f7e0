/** A puzzle that its player goes on with after the race. Only this browser knows of it. */

import { isSolved, slid } from "./sliding.js";

/** @import {Puzzle} from "./sliding.js" */
/** @typedef {Puzzle & {seconds?: number | "running"}} LatePuzzle */

const KEY = "turnhall.fifteen.afterwards";

/** @param {string} owner The match and the seat. @param {Puzzle} left As the race left it. @param {number} size */
export function afterwards(owner, left, size) {
  /** @type {LatePuzzle} */
  let puzzle = left;
  try {
    puzzle = JSON.parse(localStorage.getItem(KEY) ?? "{}")[owner] ?? left;
  } catch {
    // Without storage, a reload goes back to where the race ended.
  }

  return {
    get puzzle() {
      return puzzle;
    },

    /** @param {number} tile @param {number | null} now The seconds since the race began. */
    slide(tile, now) {
      const tiles = slid(puzzle.tiles, size, tile);
      const seconds = isSolved(tiles) ? (now ?? undefined) : "running";
      puzzle = { tiles, slides: puzzle.slides + 1, seconds };
      try {
        localStorage.setItem(KEY, JSON.stringify({ [owner]: puzzle }));
      } catch {
        // As above.
      }
    },
  };
}
