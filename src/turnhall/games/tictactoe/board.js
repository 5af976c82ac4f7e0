import { colourOf, nameOf } from "turnhall/colours.js";
import { flight } from "turnhall/flight.js";
import { grid } from "turnhall/grid.js";
import { hint, hintsFor, hintWords } from "turnhall/hints.js";
import { tr, trc } from "turnhall/language.js";
import { keep, range, set, svg } from "turnhall/svg.js";

/** @import {Board, Context, Line, State} from "turnhall/types.js" */
/** @typedef {{cells: (number | null)[], last: number | null, line: number[]}} View */

const NAMES = [
  ...[trc("square", "top left"), trc("square", "top"), trc("square", "top right")],
  ...[trc("square", "left"), trc("square", "centre"), trc("square", "right")],
  ...[trc("square", "bottom left"), trc("square", "bottom"), trc("square", "bottom right")],
];
const LETTERS = ["X", "O"];

export const marks = [
  "M-.6-.92L0-.32L.6-.92L.92-.6L.32 0L.92.6L.6.92L0 .32L-.6.92L-.92.6L-.32 0L-.92-.6Z",
  "M0-1a1 1 0 0 1 0 2a1 1 0 0 1 0-2ZM0-.58a.58.58 0 0 0 0 1.16a.58.58 0 0 0 0-1.16Z",
];

// The curves are a little uneven, as a pen's would be.
const RULED = "M-50-143Q-53 0-49 143M51-143Q48 0 50 143M-143-49Q0-53 143-50M-143 51Q0 48 143 50";
const STROKES = [
  ["M-23-24Q-2-3 23 23", "M23-24Q0-3-24 23"],
  ["M2-27C-15-28-26-16-26 0S-15 27 0 27S26 15 26-1C26-16 15-27-2-27"],
];

/** @param {HTMLElement} element @param {Context} context @returns {Board} */
export function mount(element, { play }) {
  const turn = flight(play, draw);
  const square = { x: -44, y: -44, width: 88, height: 88, rx: 12 };
  const letters = range(9).map(() => svg("g", { "aria-hidden": true }));
  const cells = letters.map((holder, cell) =>
    svg(
      "g",
      { transform: `translate(${centre(cell)})` },
      svg("rect", { class: "ttt-square", ...square }),
      holder,
      svg("rect", { class: "kit-cursor", ...square }),
    ),
  );
  const squares = grid({
    name: tr("Tic-tac-toe board"),
    cells,
    columns: 3,
    choose: (cell) => turn.send(cell),
    point: turn.redraw,
  });
  const heat = svg("g", { "aria-hidden": true });
  const strike = svg("g", { "aria-hidden": true });
  element.append(
    svg(
      "svg",
      { class: "kit-board ttt", viewBox: "-162 -162 324 324", role: "none" },
      svg("rect", { class: "ttt-paper", x: -161, y: -161, width: 322, height: 322, rx: 14 }),
      svg("path", { class: "ttt-ruled", d: RULED }),
      strike,
      squares.element,
      heat,
    ),
  );

  /** @param {State<View, number>} state @param {number | undefined} sent */
  function draw({ view, moves, seat, players, events, hints }, sent) {
    for (const [cell, held] of view.cells.entries()) {
      const open = sent === undefined && moves.includes(cell);
      const ghost = open && cell === squares.pointed;
      const owner = ghost || cell === sent ? seat : held;
      const [last, won] = [cell === (sent ?? view.last), view.line.includes(cell)];
      const colour = colourOf(players, owner ?? 0);
      const fresh = last && (cell === sent || events.length > 0);

      keep(letters[cell], `${owner} ${ghost}`, () =>
        owner === null ? null : letter(owner, ghost ? "ghost" : fresh && "fresh"),
      );
      set(cells[cell], {
        "aria-busy": cell === sent,
        "data-last": last,
        "data-won": won,
        style: { "--colour": colour.fill },
      });
      const holds = held === null ? tr("empty") : `${LETTERS[held]}, ${nameOf(players, held)}`;
      const words = [NAMES[cell], holds, last && tr("last move"), won && tr("winning line")];
      squares.label(cell, [...words, ...hintsFor(hints, cell).map(hintWords)], open);
    }
    const warm = sent === undefined ? hints : undefined;
    keep(heat, warm, () =>
      (warm ?? []).map((each) =>
        svg(
          "g",
          { transform: `translate(${centre(each.move)})` },
          hint(each, each.label ? 24 : 36),
        ),
      ),
    );
    set(strike, { stroke: colourOf(players, view.cells[view.line[0]] ?? 0).fill });
    keep(strike, `${view.line}`, () => view.line.length > 0 && line(view.line, events.length > 0));
  }

  return { update: turn.update, destroy() {} };
}

/** @param {{seat: number, move: number}} event @returns {Line} */
export function describe({ seat, move }) {
  return { seat, text: NAMES[move] };
}

/** @param {State} state */
export function prompt({ seat, moves }) {
  if (seat === null || moves.length === 0) return null;
  return seat === 0 ? tr("Place an X") : tr("Place an O");
}

/** @param {number} cell */
function centre(cell) {
  return [(cell % 3) * 100 - 100, Math.floor(cell / 3) * 100 - 100];
}

/** An X or an O. @param {number} seat @param {string | false} look */
function letter(seat, look) {
  return svg(
    "g",
    { class: `ttt-letter ${look || ""}` },
    STROKES[seat].map((d) => svg("path", { class: "ttt-stroke", d, pathLength: 1 })),
  );
}

/** A stroke through the winning cells. @param {number[]} cells @param {boolean} fresh */
function line([first, , last], fresh) {
  const [[x1, y1], [x2, y2]] = [centre(first), centre(last)];
  const overshoot = 44 / Math.hypot(x2 - x1, y2 - y1);
  const [dx, dy] = [(x2 - x1) * overshoot, (y2 - y1) * overshoot];
  return svg("path", {
    class: fresh ? "ttt-line fresh" : "ttt-line",
    d: `M${x1 - dx} ${y1 - dy}L${x2 + dx} ${y2 + dy}`,
    pathLength: 1,
  });
}
