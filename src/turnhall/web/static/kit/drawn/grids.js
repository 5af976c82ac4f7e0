/** Boards of squares and of hexagons. Each is one Tab stop, with arrow keys inside it. */

import { mark } from "../colours.js";
import { hint, hintWords } from "../hints.js";
import { tr } from "../language.js";
import { html, set, svg } from "../svg.js";
import { isSign, sizeInCells } from "./lettering.js";
import { choosable, looks, spoken, tint } from "./looks.js";
import { hasLiveSpots } from "./pictures.js";

/** @import {Hint} from "../hints.js" */
/** @import {Attributes} from "../svg.js" */
/** @import {Piece, Scene} from "./types.js" */

/** A row of hexagons is this much of their width below the last. */
const HEX_PITCH = Math.sqrt(3) / 2;

/** @param {Piece} piece @param {Scene} scene */
export function grid(piece, scene) {
  const rows = /** @type {{parts: Piece[]}[]} */ (piece.parts).map(({ parts }) => parts);
  const indents = rows.map((_, row) => indent(piece, rows, row));
  const width = Math.max(...rows.map(({ length }, row) => length + indents[row]));
  const height = piece.kind === "hexes" ? rows.length * HEX_PITCH : rows.length;
  const count = rows.flat().length;
  const [cursor, moveCursor] = scene.recall(scene.cursors, Math.floor(count / 2));

  let index = -1;
  const lines = rows.map((cells, row) => {
    const drawn = cells.map((cell, column) => {
      const own = ++index;
      return gridCell(
        cell,
        scene,
        tr("Row {row}, column {column}", { row: row + 1, column: column + 1 }),
        {
          "data-cell": own,
          "data-dark": piece.value === "checkered" && (row + column) % 2 === 1,
          tabindex: own === Math.min(cursor, count - 1) ? 0 : -1,
          onfocus: () => own !== cursor && moveCursor(own),
        },
      );
    });
    return html("div", { role: "row", style: { "--indent": indents[row] } }, drawn);
  });
  const words = sizeInCells(`${piece.label} ${width} ${count}`, rows.flat(), scene);
  const style = { "--across": Math.max(width, height), "--words": words };
  const name = { role: "grid", "aria-label": piece.label, onkeydown: walk };
  return html("div", { class: `drawn-${piece.kind}`, style, ...name }, lines);
}

/**
 * A cell of a grid or of a plane.
 * @param {Piece} cell
 * @param {Scene} scene
 * @param {string} place Where it is, in words.
 * @param {Attributes} own
 */
export function gridCell(cell, scene, place, own) {
  const advice = scene.state.hints?.find(({ move }) => scene.turn.finishes(cell, move));
  const words = [spoken(cell, scene) || tr("empty"), ...(advice ? [hintWords(advice)] : [])];
  const isLive = hasLiveSpots(cell);
  const attributes = {
    ...looks(cell, scene),
    "aria-disabled": true,
    onclick: () => scene.turn.cancel(),
    ...choosable(cell, scene),
    // A screen reader would take all that is in a disabled cell to be disabled.
    ...(isLive && { "aria-disabled": null }),
    "aria-pressed": null,
    "aria-selected": scene.turn.roleOf(cell) === "chosen" || null,
    "aria-label": `${place}, ${words.join(", ")}`,
    role: "gridcell",
  };
  const inside = set(contents(cell, scene), { inert: !isLive });
  return set(html("div", attributes, inside, advice && heat(advice)), own);
}

/** The element that holds what stands on a cell. Null for any other piece. @param {Element} piece */
export function contentsOf(piece) {
  return piece.matches(".drawn-cell, .drawn-target") ? piece.firstElementChild : null;
}

/** @param {Hint} advice */
function heat(advice) {
  const shows = { "data-shows": JSON.stringify(advice), "aria-hidden": true };
  return svg(
    "svg",
    { class: "drawn-hint", viewBox: "-50 -50 100 100", ...shows },
    hint(advice, 36),
  );
}

/** The contents of a cell. A seat's cell has its mark, so that colour is not the only sign. */
function contents(/** @type {Piece} */ cell, /** @type {Scene} */ scene) {
  const colour = tint(cell, scene);
  const owner =
    colour?.mark && svg("svg", { viewBox: "-3 -3 6 6", "data-shows": colour.name }, mark(colour));
  const parts = cell.parts ?? [];
  // Words are set smaller as a whole, and so take one place between them.
  const places = parts.filter((part) => typeof part !== "string").length;
  const crowd = Math.ceil(Math.sqrt(places + (places < parts.length ? 1 : 0))) || 1;
  const attributes = { "data-sign": isSign(cell), style: { "--crowd": crowd } };
  const drawn = scene
    .inside(cell)
    .map((part) => (typeof part === "string" ? html("span", {}, part) : part));
  return html("span", attributes, cell.parts ? drawn : owner || null);
}

/** How far a row is shifted right, in cells. */
function indent(
  /** @type {Piece} */ piece,
  /** @type {Piece[][]} */ rows,
  /** @type {number} */ row,
) {
  if (piece.kind === "grid") return 0;
  if (piece.value === "slanted") return row / 2;
  const longest = Math.max(...rows.map(({ length }) => length));
  const centred = (longest - rows[row].length) / 2;
  // Neighbouring rows interlock only if they are half a cell apart.
  const isOutOfStep = (rows[row].length - rows[0].length + row) % 2 !== 0;
  return centred + (isOutOfStep ? 0.5 : 0);
}

/** @param {KeyboardEvent} event */
function walk(event) {
  const { key, target, altKey, ctrlKey, metaKey } = event;
  if (altKey || ctrlKey || metaKey || !(target instanceof HTMLElement)) return;
  const row = target.parentElement;
  const rows = row?.parentElement;
  if (!rows) return;
  const column = [...row.children].indexOf(target);
  /** @param {Element | null} other */
  const within = (other) => other?.children[column] ?? other?.lastElementChild;
  /** @type {Record<string, Element | null | undefined>} */
  const places = {
    ArrowLeft: target.previousElementSibling,
    ArrowRight: target.nextElementSibling,
    ArrowUp: within(row.previousElementSibling),
    ArrowDown: within(row.nextElementSibling),
    Home: row.firstElementChild,
    End: row.lastElementChild,
    PageUp: within(rows.firstElementChild),
    PageDown: within(rows.lastElementChild),
  };
  if (!(key in places)) return;
  event.preventDefault();
  const next = places[key];
  if (next instanceof HTMLElement) next.focus();
}
