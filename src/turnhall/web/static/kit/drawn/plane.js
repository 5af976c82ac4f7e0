/** What pans and zooms: a plane of squares, which is one Tab stop, and a picture with spots. */

import { HEADINGS } from "../camera.js";
import { tr } from "../language.js";
import { html } from "../svg.js";
import { gridCell } from "./grids.js";
import { sizeInCells } from "./lettering.js";
import { frameOf, picture, spotsOf } from "./pictures.js";
import { Viewport } from "./viewport.js";

/** @import {Point} from "../camera.js" */
/** @import {Piece, Scene} from "./types.js" */

/** In pixels: the largest square, and the least on which a finger can tell its spots apart. */
const [CLOSEST, FOR_SPOTS] = [260, 130];
/** In squares, so that the first tile does not fill the board. */
const LEAST_SPAN = 4;
const KEYS = tr("Arrow keys move about, N goes to the next choice, and plus and minus zoom.");

/** @param {Piece} piece @param {Scene} scene */
export function plane(piece, scene) {
  const cells = spotsOf(piece);
  const viewport = Viewport.of(scene, boundsOf(cells, scene), CLOSEST);
  const open = cells.filter((cell) => isOpen(cell, scene));
  const hasSmallChoices = open.length === 1 && spotsIn(open[0]).some((s) => isOpen(s, scene));
  const pieces = new Map(cells.flatMap((cell) => (cell.parts ? keysOf(cell, cell.value) : [])));
  const choices = open.map(({ value }) => value);
  viewport.watch(scene, pieces, choices, hasSmallChoices ? FOR_SPOTS : undefined);

  const cursor = cells.find(({ value }) => `${value}` === `${viewport.cursor}`) ?? open[0];
  const rows = [...new Set(cells.map(({ value }) => value[1]))].map((y) => {
    const drawn = cells
      .filter(({ value }) => value[1] === y)
      .map((cell) =>
        gridCell(cell, scene, tr("At {x}, {y}", { x: cell.value[0], y }), {
          "data-shows": `${cell.value}`,
          "data-place": `${cell.value}`,
          "data-vacant": !cell.parts,
          "data-open": open.includes(cell),
          style: { "--cell-x": cell.value[0], "--cell-y": y },
          tabindex: cell === (cursor ?? cells[0]) ? 0 : -1,
          onfocus: (event) => moveCursor(viewport, event.target),
        }),
      );
    return html("div", { role: "row", "data-shows": y }, drawn);
  });
  const name = { role: "grid", "aria-label": piece.label, "aria-description": KEYS };
  const style = { "--words": sizeInCells(`${piece.label}`, cells, scene) };
  const attributes = { class: "drawn-plane", style, ...(rows.length > 0 && name), onkeydown: walk };
  return viewport.draw(html("div", attributes, rows));
}

/** @param {Piece} piece @param {Scene} scene */
export function zoom(piece, scene) {
  const [map] = spotsOf(piece);
  const { width, height, offset } = frameOf(map, scene);
  const viewport = Viewport.of(scene, { x: -width / 2, y: -height / 2, width, height }, undefined);
  const spots = spotsOf(map);
  const pieces = new Map(spots.flatMap((spot) => keysOf(spot, offset(spot))));
  viewport.watch(scene, pieces, spots.filter((spot) => isOpen(spot, scene)).map(offset));
  const name = { role: "group", "aria-label": piece.label, tabindex: 0 };
  return viewport.draw(html("div", { class: "drawn-zoom", ...name }, picture(map, scene)));
}

/**
 * The box round the squares, whose centres are at whole numbers. A player's has room for one more
 * on each side, so that the view stays put as possible moves come and go.
 * @param {Piece[]} cells
 * @param {Scene} scene
 */
function boundsOf(cells, { state }) {
  const isPlaying = state.seat !== null && !state.outcome && !state.frozen;
  /** @param {0 | 1} axis */
  const span = (axis) => {
    const ends = cells.flatMap(({ value, parts, moves, steps }) => {
      const reach = isPlaying && parts && !(moves || steps) ? 1.6 : 0.6;
      return [value[axis] - reach, value[axis] + reach];
    });
    const [low, high] = ends.length ? [Math.min(...ends), Math.max(...ends)] : [0, 0];
    const length = Math.max(high - low, LEAST_SPAN);
    return [(low + high - length) / 2, length];
  };
  const [[x, width], [y, height]] = [span(0), span(1)];
  return { x, y, width, height };
}

/** Whether this piece, or one in it, is what the player may choose next. @returns {boolean} */
function isOpen(/** @type {Piece | string} */ piece, /** @type {Scene} */ scene) {
  if (typeof piece === "string") return false;
  const role = (piece.moves || piece.steps) && scene.turn.roleOf(piece);
  if (scene.turn.isUnderWay ? role === "next" : role) return true;
  return piece.parts?.some((part) => isOpen(part, scene)) ?? false;
}

/** @param {Piece | string} piece @returns {Piece[]} */
function spotsIn(piece) {
  if (typeof piece === "string") return [];
  return piece.kind === "spot" ? [piece] : (piece.parts ?? []).flatMap(spotsIn);
}

/**
 * A key for each thing that stands at a place, which is the same until it is moved or changed.
 * @param {Piece | string} piece
 * @param {Point} place
 * @returns {[string, Point][]}
 */
function keysOf(piece, place) {
  if (typeof piece === "string") return [[`${place} ${piece}`, place]];
  const { kind, seat, colour, value, parts = [] } = piece;
  const inner = parts.flatMap((part) => keysOf(part, place));
  if (kind === "cell" || kind === "spot") return inner;
  const face = kind === "picture" ? [value.file, value.cell, value.rotation] : value;
  return [[`${place} ${JSON.stringify([kind, seat, colour, face])}`, place], ...inner];
}

/** @param {HTMLElement} cell @returns {Point} */
function placeOf(cell) {
  const [x, y] = `${cell.dataset.place}`.split(",").map(Number);
  return [x, y];
}

/** @param {Viewport} viewport @param {HTMLElement} cell */
function moveCursor(viewport, cell) {
  viewport.cursor = placeOf(cell);
  for (const other of cellsBeside(cell)) other.tabIndex = other === cell ? 0 : -1;
}

/** @param {Element} cell @returns {HTMLElement[]} */
function cellsBeside(cell) {
  const all = cell.closest(".drawn-plane")?.querySelectorAll("[data-place]") ?? [];
  return /** @type {HTMLElement[]} */ ([...all]);
}

/** @param {KeyboardEvent & {target: HTMLElement}} event */
function walk(event) {
  const { key, target, altKey, ctrlKey, metaKey } = event;
  const from = target.closest("[data-place]");
  if (altKey || ctrlKey || metaKey || !(from instanceof HTMLElement)) return;
  const cells = cellsBeside(from);
  const after = cells.indexOf(from) + 1;
  const inTurn = [...cells.slice(after), ...cells.slice(0, after)];
  if (!(key in HEADINGS || key.toLowerCase() === "n")) return;
  const next =
    key in HEADINGS
      ? towards(placeOf(from), HEADINGS[key], cells)
      : inTurn.find((cell) => "open" in cell.dataset);
  event.preventDefault();
  event.stopPropagation();
  next?.focus({ preventScroll: true });
}

/** The nearest square in a direction, and first those straight ahead. */
function towards(
  /** @type {Point} */ [x, y],
  /** @type {Point} */ [dx, dy],
  /** @type {HTMLElement[]} */ cells,
) {
  const costs = cells.map(placeOf).map(([toX, toY]) => {
    const ahead = (toX - x) * dx + (toY - y) * dy;
    const aside = Math.abs((toX - x) * dy + (toY - y) * dx);
    return ahead > 0 ? ahead + 3 * aside : Number.POSITIVE_INFINITY;
  });
  const least = Math.min(...costs);
  return Number.isFinite(least) ? cells[costs.indexOf(least)] : undefined;
}
