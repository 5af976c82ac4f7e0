/** What a study of Hex shows of the SGF that it came from. */

/** @import {Node} from "./tree.js" */
/** @import {NodeData} from "./types.js" */

/** @type {Record<string, string>} */
const MARKS = { TR: "△", SQ: "□", CR: "○", MA: "✕" };

/** The move as its file has it, where that is not one of ours. @param {Node} node */
export function writtenMove({ data: { sgf } }) {
  return (sgf?.B ?? sgf?.W)?.[0]?.replace(/\s/g, "").toLowerCase();
}

/** @param {Node} node */
export const isResignation = (node) => ["resign", "forfeit"].includes(writtenMove(node) ?? "");

/** Whether it is a swap that leaves the stone, and trades the players' colours. @param {Node} node */
export const isTrade = (node) => node.isSetUp && Boolean(writtenMove(node)?.startsWith("swap"));

/**
 * Such a swap after another first stone, spelled as the file spells its own.
 * @param {Node} first
 * @param {Node} model
 * @returns {NodeData}
 */
export function tradeAfter(first, { data: { sgf = {} } }) {
  const move = first.diagram.view.cells.map((/** @type {number?} */ seat) => seat ?? ".").join("");
  return { kind: "setup", seat: 1, move, sgf: sgf.W ? { W: sgf.W } : { B: sgf.B } };
}

/**
 * A move that follows our swap, as it is played once the players have traded colours instead.
 * @param {{seat: number, move: any}} step
 * @param {number} size
 */
export function mirrored({ seat, move }, size) {
  return { seat: 1 - seat, move: (move % size) * size + Math.floor(move / size) };
}

/** A node's labels and marks, for the board. @param {Node} node @param {number} size */
export function labelsOf({ data: { sgf = {} } }, size) {
  /** @type {Map<number, string>} */
  const found = new Map();
  for (const [name, text] of Object.entries(MARKS)) {
    for (const cell of (sgf[name] ?? []).flatMap((value) => cellsOf(value, size))) {
      found.set(cell, text);
    }
  }
  for (const value of sgf.LB ?? []) {
    const [name, ...text] = value.split(":");
    for (const cell of cellsOf(name, size)) found.set(cell, text.join(":").replace(/\\(.)/g, "$1"));
  }
  return Array.from(found, ([cell, text]) => ({ cell, text }));
}

/** A cell, or all those between two corners. @param {string} value @param {number} size */
function cellsOf(value, size) {
  const corners = [...value.toLowerCase().matchAll(/([a-z])([a-z]|\d+)/g)];
  const rows = corners.map(([, , row]) => (Number(row) || row.charCodeAt(0) - 96) - 1);
  const columns = corners.map(([, column]) => column.charCodeAt(0) - 97);
  const cells = [];
  for (let row = Math.max(Math.min(...rows), 0); row <= Math.max(...rows) && row < size; row++) {
    for (let at = Math.min(...columns); at <= Math.max(...columns) && at < size; at++) {
      cells.push(row * size + at);
    }
  }
  return cells;
}
