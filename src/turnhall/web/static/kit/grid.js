/** Makes rows of SVG cells work by mouse, touch, keyboard and screen reader. */

import { range, set, svg } from "./svg.js";

/**
 * @typedef {object} Grid
 * @property {SVGGElement} element
 * @property {number | null} pointed The cell under the mouse or the keyboard's cursor.
 * @property {(cell: number, words: (string | false)[], open: boolean) => void} label
 *   Say what a cell holds, and whether it can be chosen. No cell can be until this says so.
 * @property {() => void} focus
 */

/**
 * Cells are numbered row by row, from the top left.
 * @param {object} plan
 * @param {string} plan.name What a screen reader calls the grid.
 * @param {SVGElement[]} plan.cells
 * @param {number} plan.columns
 * @param {(cell: number, byTouch: boolean) => void} plan.choose
 * @param {() => void} plan.point Called when `pointed` changes.
 * @returns {Grid}
 */
export function grid({ name, cells, columns, choose, point }) {
  const rows = range(cells.length / columns).map((row) =>
    svg("g", { role: "row" }, cells.slice(row * columns, (row + 1) * columns)),
  );
  let cursor = Math.floor(rows.length / 2) * columns + Math.floor(columns / 2);
  let pointer = "mouse";

  /** @type {Grid} */
  const self = {
    element: svg("g", { role: "grid", class: "kit-grid", "aria-label": name }, rows),
    pointed: null,
    label(cell, words, open) {
      set(cells[cell], { "aria-label": words.filter(Boolean).join(", "), "aria-disabled": !open });
    },
    focus: () => cells[cursor].focus({ preventScroll: true }),
  };

  /** @param {number | null} cell */
  function pointAt(cell) {
    if (cell === self.pointed) return;
    self.pointed = cell;
    point();
  }

  /** @param {number} cell @param {boolean} byTouch */
  function chooseIfOpen(cell, byTouch) {
    if (cells[cell].getAttribute("aria-disabled") === "false") choose(cell, byTouch);
  }

  /** Move the cursor. Only it is in the tab order, so Tab crosses the grid in one step. */
  function moveCursor(/** @type {number} */ cell) {
    set(cells[cursor], { tabindex: -1 });
    cursor = cell;
    set(cells[cursor], { tabindex: 0 });
  }

  /** @param {KeyboardEvent} event @param {number} cell */
  function onKey(event, cell) {
    if (event.altKey || event.metaKey || event.ctrlKey) return;
    const next = step(event.key, cell, columns, rows.length);
    if (next !== undefined) {
      moveCursor(next);
      cells[next].focus();
      pointAt(next);
    } else if (event.key === "Enter" || event.key === " ") {
      if (!event.repeat) chooseIfOpen(cell, false);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {PointerEvent} event @param {number} cell */
  function onClick(event, cell) {
    moveCursor(cell);
    chooseIfOpen(cell, [pointer, event.pointerType].includes("touch") && event.detail > 0);
  }

  for (const [cell, element] of cells.entries()) {
    set(element, {
      role: "gridcell",
      tabindex: cell === cursor ? 0 : -1,
      "data-cell": cell,
      "aria-disabled": true,
      onkeydown: (event) => onKey(event, cell),
      onclick: (event) => onClick(event, cell),
      onpointerenter: (event) => event.pointerType !== "touch" && pointAt(cell),
      onfocus: () => {
        moveCursor(cell);
        if (element.matches(":focus-visible")) pointAt(cell);
      },
      onblur: () => self.pointed === cell && pointAt(null),
    });
  }
  set(self.element, {
    onpointerdown: (event) => {
      pointer = event.pointerType;
    },
    onpointerleave: () => pointAt(null),
  });
  return self;
}

/**
 * Where a key takes the cursor, if it is a key that moves it.
 * @param {string} key
 * @param {number} cell
 * @param {number} columns
 * @param {number} rows
 */
function step(key, cell, columns, rows) {
  const [row, column] = [Math.floor(cell / columns), cell % columns];
  /** @type {Record<string, [number, number] | undefined>} */
  const places = {
    ArrowLeft: [row, Math.max(column - 1, 0)],
    ArrowRight: [row, Math.min(column + 1, columns - 1)],
    ArrowUp: [Math.max(row - 1, 0), column],
    ArrowDown: [Math.min(row + 1, rows - 1), column],
    Home: [row, 0],
    End: [row, columns - 1],
    PageUp: [0, column],
    PageDown: [rows - 1, column],
  };
  const place = places[key];
  return place && place[0] * columns + place[1];
}
