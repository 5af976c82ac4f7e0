/** Writes the names of territories and continents wherever nothing covers them. */

import { fill, set, svg } from "turnhall/svg.js";
import { continents, distance, height, outlineOf, territories, width } from "./world.js";

/** @import {Point} from "./world.js" */
/** @typedef {[left: number, top: number, right: number, bottom: number]} Box In pixels. */

/** In pixels. The sizes are those of map.css. */
const [NAME_SIZE, LINE, BANNER_SIZE, BANNER_HEIGHT] = [10, 10.5, 11, 18];
/** The sea is searched in squares of this many of the map's units. */
const CELL = Math.max(width, height) / 160;

const pen = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d", { willReadFrequently: true })
);
const isLand = landFinder();
/** By continent: the spots of sea that are nearer to it than to any other, the closest first. */
const waters = findWaters();

export function lettering() {
  const names = territories.map(({ name, label }, territory) => ({
    forms: [[name], inTwo(name)].sort((a, b) => (name.length > 10 ? b.length - a.length : 0)),
    plate: set(pin(label, "risk-name"), { "data-territory": territory }),
  }));
  const banners = continents.map(({ name, bonus, colour }) => ({
    text: `${name} +${bonus}`,
    plate: set(pin([0, 0], "risk-banner"), { style: { "--continent": colour } }),
  }));
  const element = svg(
    "g",
    {},
    [...banners, ...names].map(({ plate }) => plate),
  );
  /** @type {Map<string, number>} */
  const widths = new Map();

  /** @param {string} text @param {number} size */
  function widthOf(text, size) {
    if (!widths.has(text)) {
      pen.font = `650 100px ${getComputedStyle(element).fontFamily}`;
      widths.set(text, pen.measureText(text).width / 100);
    }
    return Number(widths.get(text)) * size;
  }

  /** @param {number} territory @param {number} scale @param {Box} own @param {Box[]} taken */
  function writeName(territory, scale, own, taken) {
    const { forms, plate } = names[territory];
    const [x, y] = territories[territory].label.map((units) => units * scale);
    for (const side of ["below", "above", "right", "left"]) {
      for (const lines of forms) {
        const wide = Math.max(...lines.map((line) => widthOf(line, NAME_SIZE))) + 2;
        const high = lines.length * LINE + 2;
        const left = { right: own[2], left: own[0] - wide }[side] ?? x - wide / 2;
        const top = { below: own[3], above: own[1] - high }[side] ?? y - high / 2;
        /** @type {Box} */
        const box = [left, top, left + wide, top + high];
        const isOnMap = left >= 0 && box[2] <= width * scale;
        if (!isOnMap || taken.some((other) => overlap(box, other))) continue;
        taken.push(box);
        const at = (/** @type {number} */ row) => ({
          x: left + wide / 2 - x,
          y: top + 1 + (row + 0.5) * LINE - y,
        });
        return void fill(
          plate,
          lines.map((line, row) => svg("text", at(row), line)),
        );
      }
    }
    fill(plate);
  }

  /** @param {number} continent @param {number} scale @param {Box[]} taken */
  function hangBanner(continent, scale, taken) {
    const { text, plate } = banners[continent];
    const [across, down] = [widthOf(text, BANNER_SIZE) / 2 + 7, BANNER_HEIGHT / 2];
    /** @param {Point} spot @returns {Box} */
    const boxAt = ([x, y]) => [
      x * scale - across,
      y * scale - down,
      x * scale + across,
      y * scale + down,
    ];
    const spot = waters[continent].find((each) => {
      const box = boxAt(each);
      return isAtSea(box, scale) && !taken.some((other) => overlap(box, other));
    });
    if (!spot) return void fill(plate);
    taken.push(boxAt(spot));
    fill(
      set(plate, { style: { translate: `${spot[0]}px ${spot[1]}px` } }),
      svg("rect", { x: -across, y: -down, width: 2 * across, height: 2 * down, rx: down }),
      svg("text", {}, text),
    );
  }

  return {
    element,

    /**
     * A name that has no room is left for a closer look.
     * @param {number} scale
     * @param {Box[]} pieces By territory: what its token covers, around its label.
     * @param {boolean} withNames
     */
    arrange(scale, pieces, withNames) {
      const tokens = pieces.map((box, territory) => {
        const { label } = territories[territory];
        return /** @type {Box} */ (box.map((edge, side) => edge + label[side % 2] * scale));
      });
      const taken = [...tokens];
      for (const [territory, own] of tokens.entries()) {
        if (withNames) writeName(territory, scale, own, taken);
        else fill(names[territory].plate);
      }
      for (const continent of continents.keys()) hangBanner(continent, scale, taken);
    },
  };
}

/** @param {Point} point @param {string} className */
function pin([x, y], className) {
  return svg("g", { class: className, style: { translate: `${x}px ${y}px` } });
}

/** A name on two lines, if it has a space. @param {string} name */
function inTwo(name) {
  const offCentre = (/** @type {number} */ at) => Math.abs(at - name.length / 2);
  const spaces = [...name.matchAll(/ /g)].map(({ index }) => index);
  const [split] = spaces.sort((a, b) => offCentre(a) - offCentre(b));
  return split ? [name.slice(0, split), name.slice(split + 1)] : [name];
}

/** @param {Box} one @param {Box} other */
function overlap(one, other) {
  return one[0] < other[2] && other[0] < one[2] && one[1] < other[3] && other[1] < one[3];
}

/** @param {Box} box @param {number} scale */
function isAtSea(box, scale) {
  const [left, top, right, bottom] = box.map((pixels) => pixels / scale);
  if (left < 0 || top < 0 || right > width || bottom > height) return false;
  for (let y = top; y < bottom + CELL; y += CELL) {
    for (let x = left; x < right + CELL; x += CELL) if (isLand(x, y)) return false;
  }
  return true;
}

/** @returns {(x: number, y: number) => boolean} */
function landFinder() {
  const [columns, rows] = [width, height].map((units) => Math.ceil(units / CELL) + 2);
  Object.assign(pen.canvas, { width: columns, height: rows });
  pen.scale(1 / CELL, 1 / CELL);
  pen.fill(new Path2D(outlineOf([...territories.keys()])), "evenodd");
  const { data } = pen.getImageData(0, 0, columns, rows);
  return (x, y) => data[4 * (Math.floor(y / CELL) * columns + Math.floor(x / CELL)) + 3] > 40;
}

function findWaters() {
  /** @type {{spot: Point, far: number}[][]} */
  const found = continents.map(() => []);
  for (let y = CELL; y < height; y += 2 * CELL) {
    for (let x = CELL; x < width; x += 2 * CELL) {
      if (isLand(x, y)) continue;
      const gaps = territories.map(({ label }) => distance(label, [x, y]));
      const { continent } = territories[gaps.indexOf(Math.min(...gaps))];
      const far = continents[continent].members.reduce((sum, land) => sum + gaps[land], 0);
      found[continent].push({ spot: [x, y], far });
    }
  }
  return found.map((spots) => spots.sort((a, b) => a.far - b.far).map(({ spot }) => spot));
}
