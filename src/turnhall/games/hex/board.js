import { colourOf, nameOf, piece } from "turnhall/colours.js";
import { flight } from "turnhall/flight.js";
import { grid } from "turnhall/grid.js";
import { hint, hintsFor, hintWords } from "turnhall/hints.js";
import { tr, trc } from "turnhall/language.js";
import { fill, html, keep, range, set, svg } from "turnhall/svg.js";
import { bounds, cellName, centre, hexagon, PITCH, UPRIGHT } from "./geometry.js";
import { border, chain, halo, level } from "./scenery.js";

/** @import {Hint} from "turnhall/hints.js" */
/** @import {Board, Context, Line, Setting, State} from "turnhall/types.js" */
/** @typedef {{size: number}} Options */
/** @typedef {number | "swap"} Move */
/** @typedef {{cells: (number | null)[], last: number | null, path: number[]}} View */

const GOALS = [tr("Join top and bottom"), tr("Join left and right")];
const STONE = 7.3;

// Cell widths in pixels. Below the first, a tap only aims, and a second tap or a button plays.
// Below the second, a finger that tries for the next cell often hits the same one: only the button.
const SURE_TAP = 36;
const SURE_SECOND_TAP = 22;

/** @param {Options} options */
export const aspect = ({ size }) => bounds(size, false).aspect;

/** @param {Options} options */
export const narrowAspect = ({ size }) => bounds(size, true).aspect;

/** @param {HTMLElement} element @param {Context<Options, Move>} context @returns {Board} */
export function mount(element, { play, options: { size } }) {
  const turn = flight(play, draw);
  /** @type {number | null} */
  let aimed = null;

  const stones = range(size * size).map(() => svg("g"));
  const cells = stones.map((_, cell) =>
    svg(
      "g",
      { transform: `translate(${centre(cell, size)})` },
      svg("polygon", { class: "hex-cell", points: hexagon(10) }),
      svg("polygon", { class: "kit-cursor", points: hexagon(9) }),
    ),
  );
  const name = tr("Hex board, {size} by {size}", { size });
  const field = grid({ name, cells, columns: size, choose, point: turn.redraw });
  const edges = svg("g", { "aria-hidden": true });
  const heat = svg("g");
  const links = svg("g");
  const ring = svg("g");
  const notes = svg("g", { class: "hex-labels" });
  const pieces = stones.map((stone, cell) => level(centre(cell, size), stone));
  const drawing = svg(
    "svg",
    { class: "kit-board", role: "none" },
    svg("g", { class: "hex-turned" }, [
      edges,
      field.element,
      svg("g", { "aria-hidden": true }, heat, links, pieces, ring, notes),
    ]),
  );
  const swap = html(
    "div",
    { class: "hex-swap", hidden: true },
    html("button", { class: "primary", onclick: () => press("swap") }, trc("verb", "Swap")),
    html("span", {}, tr("to take the first stone as yours")),
  );
  const confirm = html("button", {
    class: "hex-confirm primary",
    hidden: true,
    onclick: () => press(aimed),
  });
  const board = element.appendChild(html("div", { class: "hex" }, drawing, swap, confirm));

  const isUpright = () => element.clientHeight > element.clientWidth;
  const resizing = new ResizeObserver(fit);
  resizing.observe(element);
  fit();

  function fit() {
    const { viewBox, aspect } = bounds(size, isUpright());
    set(drawing, { viewBox });
    set(board, { style: { "--shape": aspect, "--turn": `${isUpright() ? UPRIGHT : 0}deg` } });
  }

  /** @param {number} cell @param {boolean} byTouch */
  function choose(cell, byTouch) {
    const pixels = (PITCH * board.clientWidth) / bounds(size, isUpright()).width;
    if (!byTouch || pixels >= (cell === aimed ? SURE_SECOND_TAP : SURE_TAP)) {
      turn.send(cell, { confirm: cell !== aimed });
    } else {
      aimed = cell;
      turn.redraw();
    }
  }

  /** The button is about to go, so the focus returns to the cells. @param {Move | null} move */
  function press(move) {
    if (move === null) return;
    field.focus();
    turn.send(move, { confirm: move !== aimed });
  }

  /** @param {State<View, Move>} state @param {Move | undefined} sent */
  function draw({ view, moves, seat, players, events, hints, labels }, sent) {
    const open = new Set(sent === undefined ? moves : []);
    if (aimed !== null && !open.has(aimed)) aimed = null;
    const pointed = aimed ?? field.pointed;
    const newest = sent ?? view.last;

    for (const [cell, held] of view.cells.entries()) {
      const ghost = cell === pointed && open.has(cell);
      const owner = ghost || cell === sent ? seat : held;
      const colour = owner === null ? null : colourOf(players, owner);
      const [last, won] = [cell === newest, view.path.includes(cell)];
      const fresh = last && (cell === sent || events.length > 0);

      const look = `hex-stone ${ghost ? "ghost" : ""} ${fresh ? "fresh" : ""}`;
      keep(
        stones[cell],
        `${colour?.name} ${ghost}`,
        () => colour && piece(colour, STONE, { class: look }),
      );
      set(stones[cell], {
        "data-aimed": cell === aimed,
        "data-faded": (view.path.length > 0 && !won) || sent === "swap",
      });
      set(cells[cell], {
        "aria-busy": cell === sent,
        "data-won": won,
        "data-guide": aimed !== null && inLine(cell, aimed, size),
        style: { "--colour": colour?.fill },
      });
      const holds = held === null ? tr("empty") : nameOf(players, held);
      const words = [
        cellName(cell, size),
        holds,
        last && tr("last move"),
        won && tr("winning path"),
      ];
      words.push(labels?.find((label) => label.cell === cell)?.text ?? false);
      field.label(cell, [...words, ...hintsFor(hints, cell).map(hintWords)], open.has(cell));
    }

    const warm = sent === undefined ? hints : undefined;
    keep(heat, warm, () => (warm ?? []).map((each) => each.move !== "swap" && heatOf(each, size)));
    const winner = view.cells[view.path[0]];
    keep(edges, `${players.map(({ colour }) => colour)}`, () => border(size, players));
    keep(
      links,
      `${view.path}`,
      () => winner != null && chain(view.path, winner, size, events.length > 0),
    );
    set(links, { stroke: colourOf(players, winner ?? 0).fill });
    keep(ring, newest, () => typeof newest === "number" && halo(newest, size));
    keep(notes, labels, () =>
      (labels ?? []).map(({ cell, text }) => level(centre(cell, size), svg("text", {}, text))),
    );
    set(swap, { hidden: !open.has("swap") });
    set(confirm, { hidden: aimed === null });
    if (aimed !== null) fill(confirm, tr("Play {cell}", { cell: cellName(aimed, size) }));
  }

  return { update: turn.update, destroy: () => resizing.disconnect() };
}

/** @param {{seat: number, move: Move}} event @param {Setting<Options>} setting @returns {Line} */
export function describe({ seat, move }, { options }) {
  return { seat, text: move === "swap" ? trc("move", "swap") : cellName(move, options.size) };
}

/** @param {State<View, Move>} state */
export function prompt({ seat, moves }) {
  if (seat === null || moves.length === 0) return null;
  return moves.includes("swap") ? tr("Place a stone, or swap") : GOALS[seat];
}

/** @param {Hint} given @param {number} size */
function heatOf(given, size) {
  // The label is kept level, and the shape is turned back with the board.
  const shape = svg("polygon", { class: "hex-turned", points: hexagon(9.3) });
  return level(centre(given.move, size), hint(given, 9, shape));
}

/** Whether two cells share a row or a column. @param {number} a @param {number} b @param {number} size */
function inLine(a, b, size) {
  return a % size === b % size || Math.floor(a / size) === Math.floor(b / size);
}
