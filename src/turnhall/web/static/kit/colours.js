/** The players' colours. Each has its own mark, so nobody has to tell two apart by hue. */

import { language, tr, trc } from "./language.js";
import { svg } from "./svg.js";

/** @import {Attributes} from "./svg.js" */
/** @import {Player} from "./types.js" */

/**
 * @typedef {object} Colour
 * @property {string} name
 * @property {string} fill Shows on light and dark backgrounds alike.
 * @property {string} ink For text and marks on `fill`.
 * @property {string} markName
 * @property {string} mark An SVG path to fill, centred on the origin and reaching about 1 from it.
 */

/** @type {readonly Colour[]} */
export const COLOURS = [
  {
    name: "red",
    fill: "#d63a37",
    ink: "#ffffff",
    markName: "ring",
    mark: "M0-.88a.88.88 0 0 1 0 1.76a.88.88 0 0 1 0-1.76ZM0-.48a.48.48 0 0 0 0 .96a.48.48 0 0 0 0-.96Z",
  },
  {
    name: "blue",
    fill: "#2b70dc",
    ink: "#ffffff",
    markName: "diamond",
    mark: "M0-1.05Q.34-.46.82 0Q.34.46 0 1.05Q-.34.46-.82 0Q-.34-.46 0-1.05Z",
  },
  {
    name: "yellow",
    fill: "#f2c12e",
    ink: "#3d2c00",
    markName: "triangle",
    mark: "M0-1L.93.62H-.93Z",
  },
  {
    name: "green",
    fill: "#41b069",
    ink: "#062b14",
    markName: "square",
    mark: "M-.68-.68H.68V.68H-.68Z",
  },
  {
    name: "purple",
    fill: "#8d52d6",
    ink: "#ffffff",
    markName: "star",
    mark: "M0-1.05L.28-.38L1-.32L.45.15L.62.85L0 .47L-.62.85L-.45.15L-1-.32L-.28-.38Z",
  },
  {
    name: "orange",
    fill: "#f58830",
    ink: "#3d1a00",
    markName: "cross",
    mark: "M-.26-.9H.26V-.26H.9V.26H.26V.9H-.26V.26H-.9V-.26H-.26Z",
  },
  {
    name: "cyan",
    fill: "#3cc5d8",
    ink: "#03303a",
    markName: "moon",
    mark: "M.12-.9A.9.9 0 1 0 .88.24A.7.7 0 0 1 .12-.9Z",
  },
  {
    name: "pink",
    fill: "#f48fc1",
    ink: "#4a0c2c",
    markName: "heart",
    mark: "M0 .92L-.78.1A.5.5 0 1 1 0-.5A.5.5 0 1 1 .78.1Z",
  },
  {
    name: "slate",
    fill: "#687485",
    ink: "#ffffff",
    markName: "bolt",
    mark: "M.32-1.05L-.72.2H-.12L-.32 1.05L.72-.2H.12Z",
  },
  {
    name: "brown",
    fill: "#91592b",
    ink: "#ffffff",
    markName: "bars",
    mark: "M-.85-.66H.85V-.18H-.85ZM-.85 .18H.85V.66H-.85Z",
  },
  {
    name: "lime",
    fill: "#b2d932",
    ink: "#233000",
    markName: "dots",
    mark: "M0-.93a.39 .39 0 0 1 0 .78a.39 .39 0 0 1 0-.78ZM-.55 .03a.39 .39 0 0 1 0 .78a.39 .39 0 0 1 0-.78ZM.55 .03a.39 .39 0 0 1 0 .78a.39 .39 0 0 1 0-.78Z",
  },
  {
    name: "teal",
    fill: "#0b7c76",
    ink: "#ffffff",
    markName: "crown",
    mark: "M-.76 .66L-.98-.58L-.42-.08L0-.86L.42-.08L.98-.58L.76 .66Z",
  },
  {
    name: "magenta",
    fill: "#c4239b",
    ink: "#ffffff",
    markName: "arrow",
    mark: "M-.92-.25H0V-.82L1 0L0 .82V.25H-.92Z",
  },
  {
    name: "sand",
    fill: "#d6b588",
    ink: "#38250a",
    markName: "hourglass",
    mark: "M-.68-.86H.68L.12 0L.68 .86H-.68L-.12 0Z",
  },
  {
    name: "navy",
    fill: "#3341a3",
    ink: "#ffffff",
    markName: "wave",
    mark: "M-1-.05C-.3-1.3 .25 .55 1-.5V.08C.3 1.33-.25-.52-1 .53Z",
  },
  {
    name: "mint",
    fill: "#8fe3bb",
    ink: "#08351f",
    markName: "flag",
    mark: "M-.62-.92L.95-.32L-.28 .2V.95H-.62Z",
  },
  {
    name: "wine",
    fill: "#962547",
    ink: "#ffffff",
    markName: "chequer",
    mark: "M-.8-.8H.04V-.04H.8V.8H-.04V.04H-.8Z",
  },
  {
    name: "lilac",
    fill: "#b9a2f4",
    ink: "#24104f",
    markName: "note",
    mark: "M-.02-.98L.8-.62V-.14L.28-.36V.48A.48 .48 0 1 1-.02 .04Z",
  },
  {
    name: "olive",
    fill: "#69751a",
    ink: "#ffffff",
    markName: "tee",
    mark: "M-.8-.72H.8V-.26H.24V.92H-.24V-.26H-.8Z",
  },
  {
    name: "silver",
    fill: "#b7bcc4",
    ink: "#22262c",
    markName: "horseshoe",
    mark: "M-.8-.78H-.36V.08A.36 .36 0 0 0 .36 .08V-.78H.8V.08A.8 .8 0 0 1-.8 .08Z",
  },
];

/** @type {Record<string, string>} */
const LABELS = {
  red: trc("colour", "Red"),
  blue: trc("colour", "Blue"),
  yellow: trc("colour", "Yellow"),
  green: trc("colour", "Green"),
  purple: trc("colour", "Purple"),
  orange: trc("colour", "Orange"),
  cyan: trc("colour", "Cyan"),
  pink: trc("colour", "Pink"),
  slate: trc("colour", "Slate"),
  brown: trc("colour", "Brown"),
  lime: trc("colour", "Lime"),
  teal: trc("colour", "Teal"),
  magenta: trc("colour", "Magenta"),
  sand: trc("colour", "Sand"),
  navy: trc("colour", "Navy"),
  mint: trc("colour", "Mint"),
  wine: trc("colour", "Wine"),
  lilac: trc("colour", "Lilac"),
  olive: trc("colour", "Olive"),
  silver: trc("colour", "Silver"),
  black: trc("colour", "Black"),
  white: trc("colour", "White"),
};

/** A colour's `name` in the reader's language, as a label. @param {string} name */
export const colourLabel = (name) => LABELS[name] ?? name;

/** The same inside a sentence, for a screen reader. @param {string} name */
export const colourWord = (name) => LABELS[name]?.toLocaleLowerCase(language) ?? name;

/**
 * The colour of a seat: its player's choice, or else the seat's own.
 * @param {readonly (Player | null)[]} players
 * @param {number} seat
 * @returns {Colour}
 */
export function colourOf(players, seat) {
  return COLOURS[(players[seat]?.colour ?? seat) % COLOURS.length];
}

/**
 * A seat's player and colour, for a screen reader: "Ada (red)".
 * @param {readonly (Player | null)[]} players
 * @param {number} seat
 */
export function nameOf(players, seat) {
  const name = players[seat]?.name ?? tr("Player {number}", { number: seat + 1 });
  return `${name} (${colourWord(colourOf(players, seat).name)})`;
}

/**
 * A colour's mark in its ink, `size` from its centre to its edge.
 * @param {Colour} colour
 * @param {number} [size]
 * @param {Attributes} [attributes]
 */
export function mark(colour, size = 1, attributes = {}) {
  const shape = { d: colour.mark, fill: colour.ink, transform: `scale(${size})` };
  return svg("path", { ...shape, ...attributes });
}

/**
 * A round playing piece that bears its colour's mark, centred on the origin.
 * @param {Colour} colour
 * @param {number} radius
 * @param {Attributes} [attributes]
 */
export function piece(colour, radius, attributes = {}) {
  return svg(
    "g",
    attributes,
    svg(
      "g",
      { transform: `scale(${radius})` },
      svg("circle", { r: 1, fill: colour.fill }),
      svg("path", { d: "M-1 0A1 1 0 0 0 1 0A1 .86 0 0 1-1 0Z", fill: "#0000002e" }),
      svg("circle", { r: 0.98, fill: "none", stroke: "#00000038", "stroke-width": 0.04 }),
      svg("ellipse", { rx: 0.8, ry: 0.76, cy: -0.06, fill: "#ffffff14" }),
      svg("g", { transform: "translate(0 -.05)" }, mark(colour, 0.42, { "fill-opacity": 0.9 })),
    ),
  );
}

/**
 * A disc with the colour's mark, as tall as the text that it sits in. Screen readers skip it.
 * @param {Colour} colour
 * @param {Attributes} [attributes]
 */
export function chip(colour, attributes = {}) {
  const box = { viewBox: "-1 -1 2 2", width: "1.15em", height: "1.15em" };
  return svg(
    "svg",
    { class: "chip", ...box, overflow: "visible", "aria-hidden": true, ...attributes },
    svg("circle", { r: 1, fill: colour.fill }),
    mark(colour, 0.58),
  );
}
