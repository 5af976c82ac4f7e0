import { colourOf, nameOf, piece } from "turnhall/colours.js";
import { flight } from "turnhall/flight.js";
import { grid } from "turnhall/grid.js";
import { hint, hintsFor, hintWords } from "turnhall/hints.js";
import { tr } from "turnhall/language.js";
import { keep, range, set, svg } from "turnhall/svg.js";

/** @import {Colour} from "turnhall/colours.js" */
/** @import {Hint} from "turnhall/hints.js" */
/** @import {Board, Context, Line, State} from "turnhall/types.js" */
/** @typedef {{columns: number[][], last: number | null, line: [number, number][]}} View */

const COLUMNS = 7;
const ROWS = 6;

// Holes are 100 apart, the top left one at the origin. Discs wait in a lane above the rack.
const HOLE = 40;
const RING = 42;
const LANE = -112;
const BOX = { x: -70, y: -158, width: 740, height: 758 };

/** Every hole, in reading order. As in the rules, row 0 is the bottom. */
const HOLES = range(ROWS * COLUMNS).map((cell) => {
  const [column, down] = [cell % COLUMNS, Math.floor(cell / COLUMNS)];
  return { column, row: ROWS - 1 - down, x: column * 100, y: down * 100 };
});

export const aspect = BOX.width / BOX.height;

/** @param {HTMLElement} element @param {Context} context @returns {Board} */
export function mount(element, { play }) {
  const turn = flight(play, draw);
  const discs = HOLES.map(({ x, y }) => svg("g", { transform: `translate(${x} ${y})` }));
  const cells = HOLES.map(target);
  const holes = grid({
    name: tr("Connect 4 board"),
    cells,
    columns: COLUMNS,
    choose: (cell) => turn.send(HOLES[cell].column),
    point: turn.redraw,
  });
  const preview = svg("g", { class: "c4-preview", "aria-hidden": true });
  const heat = svg("g", { "aria-hidden": true });
  const strike = svg("g", { "aria-hidden": true });
  element.append(
    svg(
      "svg",
      { class: "kit-board c4", viewBox: Object.values(BOX).join(" "), role: "none" },
      rack(discs),
      preview,
      heat,
      strike,
      holes.element,
    ),
  );

  /** @param {State<View, number>} state @param {number | undefined} sent */
  function draw({ view, moves, seat, players, events, hints }, sent) {
    const open = sent === undefined ? moves : [];
    const columns = view.columns.map((stack, column) =>
      column === sent && seat !== null ? [...stack, seat] : stack,
    );

    for (const [cell, { column, row, y }] of HOLES.entries()) {
      const owner = columns[column].at(row);
      const colour = owner === undefined ? null : colourOf(players, owner);
      const last = column === (sent ?? view.last) && row === columns[column].length - 1;
      const won = view.line.some(([c, r]) => c === column && r === row);
      const falls = last && (sent !== undefined || events.length > 0);

      keep(discs[cell], colour, () => colour && disc(colour, falls ? y - LANE : 0));
      set(discs[cell], { "data-faded": view.line.length > 0 && !won });
      set(cells[cell], {
        "aria-busy": last && sent !== undefined,
        "data-last": last,
        "data-won": won,
      });
      const place = tr("column {column}, row {row}", { column: column + 1, row: row + 1 });
      const holds = owner === undefined ? tr("empty") : nameOf(players, owner);
      const words = [place, holds, last && tr("last move"), won && tr("winning line")];
      const advice = row === columns[column].length ? hintsFor(hints, column).map(hintWords) : [];
      holes.label(cell, [...words, ...advice], open.includes(column));
    }

    const warm = sent === undefined ? hints : undefined;
    keep(heat, warm, () => (warm ?? []).map((each) => heatOf(each, columns[each.move].length)));
    const aimed = open.find((move) => holes.pointed !== null && move === holes.pointed % COLUMNS);
    const mine = colourOf(players, seat ?? 0);
    const landing = aimed === undefined ? null : centre([aimed, columns[aimed].length]);
    keep(preview, `${landing} ${mine.name}`, () => landing && aim(landing, mine));
    set(preview, { "data-hinted": Boolean(warm?.length) });
    keep(strike, `${view.line}`, () => view.line.length > 0 && line(view.line, events.length > 0));
  }

  return { update: turn.update, destroy() {} };
}

/** @param {{seat: number, move: number}} event @returns {Line} */
export function describe({ seat, move }) {
  return { seat, text: tr("column {column}", { column: move + 1 }) };
}

/** @param {[number, number]} place A column and a row. */
function centre([column, row]) {
  return [column * 100, (ROWS - 1 - row) * 100];
}

/** The back, the discs, and over them a face with a hole for each. @param {SVGElement[]} discs */
function rack(discs) {
  const face = "M-40-64H640q24 0 24 24V580H-64V-40q0-24 24-24Z";
  const circle = `a${HOLE} ${HOLE} 0 0 0 0 ${2 * HOLE}a${HOLE} ${HOLE} 0 0 0 0 ${-2 * HOLE}Z`;
  const holes = HOLES.map(({ x, y }) => `M${x} ${y - HOLE}${circle}`).join("");
  const shade = `a${HOLE} ${HOLE} 0 0 1 ${2 * HOLE} 0a${HOLE} ${HOLE - 6} 0 0 0 ${-2 * HOLE} 0Z`;
  return svg(
    "g",
    { "aria-hidden": true },
    svg("rect", { class: "c4-back", x: -48, y: -48, width: 696, height: 596 }),
    svg("path", {
      class: "c4-shade",
      d: HOLES.map(({ x, y }) => `M${x - HOLE} ${y}${shade}`).join(""),
    }),
    discs,
    svg("path", { class: "c4-face", d: face + holes }),
    svg("path", { class: "c4-rims", d: holes }),
    svg("rect", { class: "c4-foot", x: -70, y: 560, width: 740, height: 40, rx: 12 }),
    range(COLUMNS).map((column) =>
      svg("text", { class: "c4-number", x: column * 100, y: 580 }, column + 1),
    ),
  );
}

/**
 * What takes a hole's clicks. The top row's reach up the lane, and the bottom row's to the foot.
 * @param {{row: number, x: number, y: number}} hole
 */
function target({ row, x, y }) {
  const top = row === ROWS - 1 ? BOX.y : -50;
  const bottom = row === 0 ? 100 : 50;
  return svg(
    "g",
    { transform: `translate(${x} ${y})` },
    svg("rect", { x: -50, y: top, width: 100, height: bottom - top, fill: "transparent" }),
    svg("circle", { class: "c4-ring", r: RING }),
    svg("rect", { class: "kit-cursor", x: -48, y: -48, width: 96, height: 96, rx: 18 }),
  );
}

/** @param {Colour} colour @param {number} height How far it falls, if it does. */
function disc(colour, height) {
  const style = { "--fall": `${-height}px`, "--time": `${Math.sqrt(height) / 45}s` };
  return piece(
    colour,
    HOLE + 1,
    height ? { class: "c4-disc falling", style } : { class: "c4-disc" },
  );
}

/** Over its column; or, for a move that was missed, around its hole. @param {Hint} given @param {number} row */
function heatOf(given, row) {
  const [x, y] = centre([given.move, row]);
  return given.tone === "missed"
    ? svg("g", { transform: `translate(${x} ${y})` }, hint(given, HOLE, svg("circle", { r: 31 })))
    : svg("g", { transform: `translate(${x} ${LANE})` }, hint(given, 43));
}

/** A disc held over a column, and its ghost where it would land. @param {number[]} landing @param {Colour} colour */
function aim([x, y], colour) {
  return [
    svg("rect", { class: "c4-beam", x: x - 49, y: -56, width: 98, height: 610, rx: 20 }),
    piece(colour, HOLE + 1, { class: "c4-held", transform: `translate(${x} ${LANE})` }),
    piece(colour, HOLE - 1, { class: "ghost", transform: `translate(${x} ${y})` }),
  ];
}

/** A chain of rings around the winning discs. @param {[number, number][]} places @param {boolean} fresh */
function line(places, fresh) {
  const [[x1, y1], [x2, y2]] = places.map(centre);
  const step = Math.hypot(x2 - x1, y2 - y1);
  const angle = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
  const links = places.map((_, index) =>
    svg(
      "g",
      { transform: `translate(${index * step})`, style: { "--index": index } },
      index > 0 && svg("path", { d: `M${RING - step} 0H${-RING}`, "stroke-width": 16 }),
      svg("circle", { r: RING }),
    ),
  );
  const transform = `translate(${x1} ${y1}) rotate(${angle})`;
  return svg("g", { class: fresh ? "c4-line fresh" : "c4-line", transform }, links);
}
