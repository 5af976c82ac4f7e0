/** The map file. A game that extends this one serves its own at the same address. */

import { tr } from "turnhall/language.js";

/** @typedef {[number, number]} Point */

/**
 * @typedef {object} Territory
 * @property {string} name
 * @property {string} outline
 * @property {Point} label
 * @property {number} continent
 * @property {number[]} neighbours
 */

/** @type {{name: string, width: number, height: number, continents: any[], territories: any[], routes?: any[], picture?: string}} */
const file = await (await fetch(new URL("assets/map.json", import.meta.url))).json();

// People edit the file, so an id may differ in case or spacing, and a border be given only once.
/** @param {{id: string}[]} entries */
function numbering(entries) {
  const tidy = (/** @type {string} */ id) => id.trim().toLowerCase().normalize();
  const numbers = new Map(entries.map(({ id }, number) => [tidy(id), number]));
  return (/** @type {string} */ id) => numbers.get(tidy(id)) ?? -1;
}
const [territoryOf, continentOf] = [file.territories, file.continents].map(numbering);

/** @param {"borders" | "sea_routes"} way @returns {number[][]} */
function pairs(way) {
  return file.territories.flatMap((land, one) =>
    (land[way] ?? []).map((/** @type {string} */ id) => [one, territoryOf(id)]),
  );
}

/** @param {number[]} pair */
const keyOf = (pair) => `${pair.toSorted()}`;

export const { width, height } = file;
export const picture =
  file.picture && new URL(`assets/${encodeURIComponent(file.picture)}`, import.meta.url).href;

/** @type {Territory[]} */
export const territories = file.territories.map((land) => ({
  ...land,
  name: tr(land.name.trim()),
  continent: continentOf(land.continent),
  neighbours: [],
}));

for (const [one, other] of [...pairs("borders"), ...pairs("sea_routes")]) {
  if (territories[one].neighbours.includes(other)) continue;
  territories[one].neighbours.push(other);
  territories[other].neighbours.push(one);
}

/** @type {{name: string, bonus: number, colour: string, members: number[]}[]} */
export const continents = file.continents.map((continent, number) => ({
  colour: "#999999",
  ...continent,
  name: tr(continent.name.trim()),
  members: [...territories.keys()].filter((land) => territories[land].continent === number),
}));

/** @type {Map<string, Point[][]>} The lines of each sea route. */
export const routes = new Map();
for (const pair of pairs("sea_routes")) {
  routes.set(keyOf(pair), [pair.map((end) => territories[end].label)]);
}
for (const { between, lines } of file.routes ?? []) {
  routes.set(keyOf(between.map(territoryOf)), lines);
}

/** @param {Point} from @param {Point} to */
export function distance(from, to) {
  return Math.hypot(to[0] - from[0], to[1] - from[1]);
}

/**
 * The way from one label to another: one leg, or two if a sea route leaves the edge of the map.
 * @param {number} source @param {number} target
 * @returns {[Point, Point][]}
 */
export function legs(source, target) {
  const [from, to] = [territories[source].label, territories[target].label];
  const lines = routes.get(keyOf([source, target])) ?? [];
  const edges = lines.flat().filter(([x, y]) => x <= 0 || y <= 0 || x >= width || y >= height);
  if (lines.length < 2 || edges.length !== 2) return [[from, to]];
  const [exit, entry] = edges.toSorted((a, b) => distance(from, a) - distance(from, b));
  return [
    [from, exit],
    [entry, to],
  ];
}

/** How far apart the labels are where the map is crowded. Tokens are sized by it. */
export const spacing = territories
  .map((one) =>
    territories.filter((other) => other !== one).map((t) => distance(one.label, t.label)),
  )
  .map((distances) => Math.max(1, Math.min(...distances)))
  .sort((a, b) => a - b)[Math.floor(territories.length / 5)];

/** One path for several territories. @param {number[]} members */
export function outlineOf(members) {
  // "M0 0" first, since an outline may begin with a relative move.
  return members.map((territory) => `M0 0${territories[territory].outline}`).join("");
}

/** @param {number} territory */
export const called = (territory) => territories[territory].name;
