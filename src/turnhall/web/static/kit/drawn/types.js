/** @import {Child} from "../svg.js" */
/** @import {State} from "../types.js" */
/** @import {Turn} from "./turn.js" */

/**
 * One of `turnhall.board`'s pieces, as rules/drawing.py encodes it.
 * @typedef {object} Piece
 * @property {string} kind
 * @property {(Piece | string)[]} [parts]
 * @property {unknown[]} [moves]
 * @property {[number, unknown][]} [steps]
 * @property {string} [label]
 * @property {number} [seat]
 * @property {string} [colour]
 * @property {any} [value]
 * @property {boolean} [lit]
 * @property {string} [tip]
 * @property {(Piece | string)[] | true} [closer]
 * @property {string} [key]
 * @property {boolean} [in_hand]
 */

/**
 * What one drawing of the board is made with.
 * @typedef {object} Scene
 * @property {State} state
 * @property {Turn} turn
 * @property {(piece: Piece) => Child[]} inside Draws a piece's parts.
 * @property {<T>(memory: T[], usual: T) => [T, (value: T) => void]} recall
 *   The next control's entry in a list that outlasts this drawing, and a way to change it.
 * @property {import("./files.js").Files} files
 * @property {(import("./viewport.js").Viewport | null)[]} viewports
 * @property {number[]} cursors The keyboard's cell in each grid.
 * @property {Set<number>} unshown The seats whose deadline no panel shows, nor any `player` so far.
 */

export {};
