/** The disc that stands for a player. A game may give each seat its own mark, such as X and O. */

import { COLOURS, chip } from "turnhall/colours.js";
import { boardFolder } from "./board.js";
import { given } from "./page.js";

/** @type {string[] | undefined} */
let marks;

/** Learn the game's marks, which a waiting room needs before there is a board to ask. */
export async function loadMarks() {
  marks = undefined;
  if (!given.game.has_board) return;
  // The stage reports a board that fails to load.
  ({ marks } = await import(`${boardFolder(given.game)}board.js`).catch(() => ({})));
}

/** @param {number} colour @param {number} seat */
export function disc(colour, seat) {
  return chip({ ...COLOURS[colour], mark: marks?.[seat] ?? COLOURS[colour].mark });
}
