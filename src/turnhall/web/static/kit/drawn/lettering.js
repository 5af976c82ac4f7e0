/** Sizes the words on cells and cards, so that none is broken and all of a set are of one size. */

/** @import {Piece, Scene} from "./types.js" */

const pen = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);
/** @type {Record<string, number>} How much larger than plain text these are set. */
const SCALES = { heading: 1.45, note: 0.875 };
/** With the room that is lost at the ends of lines. */
const LINE = 1.5;

/** @type {string | undefined} */
let family;
/** @type {WeakMap<object, Map<string, number>>} By board, the size of each set so far. */
const sizes = new WeakMap();

/** The width of bold text, in ems. @param {string} text */
export function widthOf(text) {
  family ??= getComputedStyle(document.body).fontFamily;
  pen.font = `700 100px ${family}`;
  return pen.measureText(text).width / 100;
}

/** Whether a piece shows one letter or sign, and no other text. @param {Piece} piece */
export function isSign(piece) {
  const texts = linesOf(piece);
  return texts.length === 1 && /^\D\p{M}*$/u.test(texts[0].text);
}

/**
 * The font size, as a share of their width, at which the words on each of these pieces fit it. It
 * never grows for a set of that name, so that the rest stay as they are when a long word goes.
 * @param {string} name
 * @param {Piece[]} pieces
 * @param {Scene} scene
 */
export function sizeOfWords(name, pieces, { turn }) {
  const known = sizes.get(turn) ?? new Map();
  const size = Math.min(known.get(name) ?? 1, ...pieces.map(sizeToFit));
  sizes.set(turn, known.set(name, size));
  return size;
}

/**
 * Like `sizeOfWords`, but a cell with a lone sign has no say, since it keeps its full size.
 * @type {typeof sizeOfWords}
 */
export function sizeInCells(name, cells, scene) {
  return sizeOfWords(
    name,
    cells.filter((cell) => !isSign(cell)),
    scene,
  );
}

/** The font size at which a piece's words fill a square, as a share of its side. @param {Piece} piece */
export function sizeToFit(piece) {
  let [widest, area] = [1, 0];
  for (const { text, scale } of linesOf(piece)) {
    widest = Math.max(widest, ...text.split(/\s+/).map((word) => widthOf(word) * scale));
    area += widthOf(text) * scale ** 2 * LINE;
  }
  return 1 / Math.max(widest, Math.sqrt(area));
}

/**
 * The text in a piece, apart from that on the pieces which stand on it.
 * @param {Piece} piece
 * @returns {{text: string, scale: number}[]}
 */
function linesOf({ kind, parts = [] }) {
  return parts.flatMap((part) => {
    if (typeof part === "string") return [{ text: part, scale: SCALES[kind] ?? 1 }];
    return ["text", "heading", "note", "row", "column"].includes(part.kind) ? linesOf(part) : [];
  });
}
