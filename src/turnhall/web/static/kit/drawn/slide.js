/** Slides each piece from where it was in the last drawing to where it is in the new one. */

import { Ghost, measure } from "../ghost.js";
import { reducedMotion } from "../svg.js";
import { contentsOf } from "./grids.js";

const SLIDE = { duration: 280, easing: "cubic-bezier(0.33, 1, 0.68, 1)" };
const PLACES = ".drawn-cell, .drawn-spot";
/** With no key, these are known by their look. */
const STANDING = [
  `:is(${PLACES}) .drawn-token`,
  ":is(.drawn-cell > span, .drawn-spot) > .drawn-picture",
  ".drawn-cell > [data-sign] > :has(.kit-glyph)",
];
const UNKEYED = `:is(${STANDING}):not([data-key], [data-key] > span > *)`;

/** @typedef {ReturnType<typeof placeOf>} Place */

/**
 * Note where the pieces are. Call the result once the drawing has changed, and they slide.
 * @param {HTMLElement} frame
 * @param {HTMLElement} table The drawing.
 * @param {Element} [dropped] A piece that the player has already dragged to its place.
 */
export function beforeSliding(frame, table, dropped) {
  if (reducedMotion()) return () => {};
  /** @param {HTMLElement} piece */
  const note = (piece) => ({
    ...placeOf(piece),
    isDropped: Boolean(dropped && (dropped.contains(piece) || piece.contains(dropped))),
  });
  const places = new Map([...keyed(table)].map(([key, piece]) => [key, note(piece)]));
  const stood = unkeyed(table).map((each) => ({ ...each, from: note(each.piece) }));

  return () => {
    const pairs = [...keyed(table)].map(([key, piece]) => ({ piece, from: places.get(key) }));
    // The only piece of its look that has come is the only one that has gone.
    const stands = unkeyed(table);
    const [come, gone] = [without(stands, stood), without(stood, stands)];
    for (const { piece, look } of come) {
      const isLike = (/** @type {{look: string}} */ other) => other.look === look;
      const [old, another] = gone.filter(isLike);
      if (!another && come.filter(isLike).length === 1) pairs.push({ piece, from: old?.from });
    }

    const known = pairs.flatMap(({ piece, from }) => (from ? [{ piece, from }] : []));
    for (const { piece } of known) {
      for (const arrival of piece.getAnimations({ subtree: true })) {
        if (Reflect.get(arrival, "animationName") === "drawn-land") arrival.cancel();
      }
    }
    const moved = known
      .map(({ piece, from }) => ({ piece, from, to: placeOf(piece) }))
      .filter(({ from, to }) => !from.isDropped && hasMoved(from, to));
    for (const { piece, from, to } of moved) {
      if (moved.some((other) => other.piece !== piece && other.piece.contains(piece))) continue;
      if (from.clipper !== to.clipper && from.isSeen && to.isSeen) fly(piece, from, to, frame);
      else slide(piece, from, to);
    }
  };
}

/** The pieces in sight that have a key of their own. A cell's key is that of its contents. */
function keyed(/** @type {HTMLElement} */ table) {
  /** @type {Map<string | null, HTMLElement>} */
  const pieces = new Map();
  const repeated = [];
  for (const element of table.querySelectorAll("[data-key]")) {
    const key = element.getAttribute("data-key");
    const piece = contentsOf(element) ?? element;
    if (!(piece instanceof HTMLElement && piece.offsetWidth)) continue;
    if (pieces.has(key)) repeated.push(key);
    pieces.set(key, piece);
  }
  for (const key of repeated) pieces.delete(key);
  return pieces;
}

/** @param {HTMLElement} table */
function unkeyed(table) {
  return /** @type {HTMLElement[]} */ ([...table.querySelectorAll(UNKEYED)]).map((piece) => ({
    piece,
    look: piece.firstElementChild?.getAttribute("data-shows") ?? piece.textContent,
    cell: piece.closest(PLACES),
  }));
}

/**
 * The pieces whose cell has none of their look among the others.
 * @template {{look: string, cell: Element | null}} T
 * @param {T[]} pieces
 * @param {{look: string, cell: Element | null}[]} others
 */
function without(pieces, others) {
  return pieces.filter(
    ({ look, cell }) => !others.some((it) => it.cell === cell && it.look === look),
  );
}

/** Where a piece is. Its clipper is the nearest box that hides overflow. @param {HTMLElement} piece */
function placeOf(piece) {
  const { x, y, size } = measure(piece);
  let clipper = piece.parentElement;
  while (clipper && getComputedStyle(clipper).overflow === "visible")
    clipper = clipper.parentElement;
  const box = clipper?.getBoundingClientRect();
  const isSeen = !box || (x >= box.left && x <= box.right && y >= box.top && y <= box.bottom);
  const cell = piece.closest(PLACES);
  return { x, y, size, clipper, isSeen, cell, cellStyle: cell?.getAttribute("style") };
}

/** A piece that keeps its cell or spot has not moved, even if its whole board has. */
function hasMoved(/** @type {Place} */ from, /** @type {Place} */ to) {
  if (from.cell && from.cell === to.cell && from.cellStyle === to.cellStyle) return false;
  return Math.hypot(from.x - to.x, from.y - to.y) >= 1;
}

/** @param {HTMLElement} piece @param {Place} from @param {Place} to */
function slide(piece, from, to) {
  const [x, y] = [from.x - to.x, from.y - to.y];
  const frames = { translate: [`${x}px ${y}px`, "0px 0px"], scale: [from.size / to.size, 1] };
  // Added to any slide that is still running, so that the piece does not jump.
  piece.animate(frames, { ...SLIDE, composite: "add" });
  // Cards that only close a gap keep their order.
  if (Math.hypot(x, y) > to.size) piece.animate({ zIndex: [3, 3] }, SLIDE);
}

/**
 * Send a copy, for a piece that would be clipped on its way.
 * @param {HTMLElement} piece @param {Place} from @param {Place} to @param {HTMLElement} frame
 */
async function fly(piece, from, to, frame) {
  const ghost = new Ghost(piece, frame);
  const hiding = piece.animate({ opacity: 0 }, { fill: "forwards" });
  ghost.moveTo(from, from.size / to.size);
  await ghost.glide(piece, SLIDE.duration);
  ghost.remove();
  hiding.cancel();
}
