/** Playing cards, drawn around the origin. */

import { mark } from "turnhall/colours.js";
import { tr, trc } from "turnhall/language.js";
import { svg } from "turnhall/svg.js";

/** @import {Colour} from "turnhall/colours.js" */

const WIDTH = 150;
const HEIGHT = 210;

/** @type {Record<string, {name: string, path: string}>} Each path reaches 10 from the origin. */
const SUITS = {
  C: {
    name: trc("suit", "clubs"),
    path: "M-3.2-2A4.7 4.7 0 1 1 3.2-2A4.7 4.7 0 1 1 1 4Q1.2 8 3.8 10H-3.8Q-1.2 8-1 4A4.7 4.7 0 1 1-3.2-2Z",
  },
  D: {
    name: trc("suit", "diamonds"),
    path: "M0-10.5Q3.4-4.6 8 0Q3.4 4.6 0 10.5Q-3.4 4.6-8 0Q-3.4-4.6 0-10.5Z",
  },
  H: {
    name: trc("suit", "hearts"),
    path: "M0 10C-3 5-9.5 1-9.5-4.2C-9.5-10.5-1.5-11 0-4.8C1.5-11 9.5-10.5 9.5-4.2C9.5 1 3 5 0 10Z",
  },
  S: {
    name: trc("suit", "spades"),
    path: "M0-10.5C3-6 9-2.5 9 2.2C9 7.2 3 7.8 1 4Q1.2 8 3.8 10H-3.8Q-1.2 8-1 4C-3 7.8-9 7.2-9 2.2C-9-2.5-3-6 0-10.5Z",
  },
};

/** @type {Record<string, string>} */
const RANKS = {
  T: "10",
  J: trc("card", "jack"),
  Q: trc("card", "queen"),
  K: trc("card", "king"),
  A: trc("card", "ace"),
};

/** @type {Record<string, [number[], number[]]>} The heights of the side pips and the middle ones. */
const PIPS = {
  2: [[], [-1, 1]],
  3: [[], [-1, 0, 1]],
  4: [[-1, 1], []],
  5: [[-1, 1], [0]],
  6: [[-1, 0, 1], []],
  7: [[-1, 0, 1], [-0.5]],
  8: [
    [-1, 0, 1],
    [-0.5, 0.5],
  ],
  9: [[-1, -0.33, 0.33, 1], [0]],
  T: [
    [-1, -0.33, 0.33, 1],
    [-0.67, 0.67],
  ],
};

/** @type {Record<string, string>} What each of the court wears. */
const HATS = {
  J: "M-24 12Q-30-8-6-10Q4-30 27-27Q22-15 12-9Q28-4 24 12Z",
  Q: "M-21 12L-29-12L-16-2L-14-20L-5-5L0-27L5-5L14-20L16-2L29-12L21 12Z",
  K: "M-23 12L-28-14L-12-3L-3-15V-20H-8V-26H-3V-32H3V-26H8V-20H3V-15L12-3L28-14L23 12Z",
};

/** "TH" is "10 of hearts". @param {string} card */
export function nameOfCard([rank, suit]) {
  return tr("{rank} of {suit}", { rank: RANKS[rank] ?? rank, suit: SUITS[suit].name });
}

/** @param {string} card */
export function face([rank, suit]) {
  /** @param {number} x @param {number} y @param {number} scale */
  const pip = (x, y, scale, turn = 0) =>
    svg("path", {
      d: SUITS[suit].path,
      transform: `translate(${x} ${y}) scale(${scale}) rotate(${turn})`,
    });
  /** @param {number} turn */
  const corner = (turn) =>
    svg(
      "g",
      { transform: `rotate(${turn})` },
      svg("text", { class: "war-rank", x: -55, y: -82 }, rank === "T" ? 10 : rank),
      pip(-56, -54, 1),
    );

  function picture() {
    if (rank === "A") return [pip(0, 0, 4)];
    if (rank in HATS) return [...court(rank), pip(0, 33, 2.2)];
    const [sides, middle] = PIPS[rank];
    const places = [
      ...sides.flatMap((y) => [
        [-1, y],
        [1, y],
      ]),
      ...middle.map((y) => [0, y]),
    ];
    return places.map(([x, y]) => pip(x * 24, y * 60, 1.35, y > 0 ? 180 : 0));
  }

  const ink = "DH".includes(suit) ? "red" : "black";
  return svg("g", { class: `war-face ${ink}` }, paper(), corner(0), corner(180), picture());
}

/** @param {Colour} colour */
export function back(colour) {
  const lattice = [1, 2, 3].map((n) => `M0 ${-30 * n}L${21 * n} 0L0 ${30 * n}L${-21 * n} 0Z`);
  return svg(
    "g",
    { class: "war-back" },
    paper(),
    svg("rect", { ...inset(8), rx: 7, fill: colour.fill }),
    svg("path", { class: "war-lattice", d: lattice.join(""), stroke: colour.ink }),
    svg("rect", { class: "war-lattice", ...inset(14), rx: 4, stroke: colour.ink }),
    svg("circle", { r: 30, fill: colour.fill, stroke: colour.ink, "stroke-width": 2 }),
    mark(colour, 17),
  );
}

/** The card's outline, `by` inside its edge. @param {number} by */
export function inset(by) {
  const [width, height] = [WIDTH - 2 * by, HEIGHT - 2 * by];
  return { x: -width / 2, y: -height / 2, width, height, rx: 12 - by };
}

function paper() {
  return svg("rect", { class: "war-paper", ...inset(0) });
}

/** @param {string} rank */
function court(rank) {
  return [
    svg("rect", { class: "war-frame", x: -38, y: -72, width: 76, height: 144, rx: 6 }),
    svg("path", { class: "war-gold", d: HATS[rank], transform: "translate(0 -26)" }),
    svg("rect", { x: -24, y: -12, width: 48, height: 7, rx: 2 }),
  ];
}
