/** Draws the map and its armies. It knows no rules: each phase says what may be chosen. */

import { camera, HEADINGS } from "turnhall/camera.js";
import { mark } from "turnhall/colours.js";
import { language, tr, trn } from "turnhall/language.js";
import { fill, keep, set, svg } from "turnhall/svg.js";
import { under } from "turnhall/taps.js";
import { lettering } from "./lettering.js";
import { sideOf } from "./sides.js";
import * as world from "./world.js";

/** @import {Colour} from "turnhall/colours.js" */
/** @import {Step} from "./phases.js" */
/** @import {State} from "./types.js" */

const { territories, continents, called, outlineOf } = world;

/** In pixels from one territory to the next: the room that a finger needs, and the most to give. */
const [FINGER, CLOSEST] = [32, 160];
/** The room from which names are written. A picture has its own, which ours should not crowd. */
const NAMED = world.picture ? 50 : 30;
/** Names are arranged again each time that the zoom changes by this factor. */
const ZOOM_STEP = 1.07;
const list = new Intl.ListFormat(language, { type: "unit" });

/**
 * @param {object} listeners
 * @param {(territory: number | null) => void} listeners.choose Null is the sea.
 * @param {(territory: number | null) => void} listeners.point The mouse or the keyboard is there.
 */
export function drawMap({ choose, point }) {
  /** @type {number[]} */
  let choices = [];
  let cursor = 0;
  let zoom = 0;
  /** @type {{digits: number, isTagged: boolean}[]} By territory. */
  let pieces = [];
  let arranged = "";

  const lands = territories.map(({ outline, neighbours }, territory) =>
    svg("path", {
      class: "risk-land",
      d: outline,
      role: "button",
      "data-territory": territory,
      "aria-description": tr("Next to {lands}", { lands: list.format(neighbours.map(called)) }),
      onfocus: () => moveCursor(territory),
      onblur: () => point(null),
    }),
  );
  const tokens = territories.map((_, territory) => pinned(territory, "risk-token"));
  const rims = svg("g", { class: "risk-rims" });
  const ring = svg("path", { class: "risk-cursor" });
  const arrows = svg("g");
  const tags = svg("g");
  const effects = svg("g");
  const changes = svg("g");
  const names = lettering();
  const title = tr(
    "Map. Arrow keys move about, N goes to the next choice, Enter chooses, Escape goes back.",
  );
  const element = svg(
    "svg",
    { class: "kit-board risk-map", role: "group", "aria-label": title },
    svg("g", { "aria-hidden": true }, backdrop(), continents.map(coast), seaRoutes()),
    continents.map(({ name, bonus, members }) =>
      svg(
        "g",
        {
          role: "group",
          "aria-label": tr("{continent}, bonus {bonus}", { continent: name, bonus }),
        },
        members.map((territory) => lands[territory]),
      ),
    ),
    svg(
      "g",
      { "aria-hidden": true },
      continents.map(frontier),
      rims,
      ring,
      arrows,
      names.element,
      changes,
      tokens,
      tags,
      effects,
    ),
  );

  const lens = camera(element, {
    bounds: { x: 0, y: 0, width: world.width, height: world.height },
    start: FINGER / world.spacing,
    closest: CLOSEST / world.spacing,
    moved({ scale }) {
      set(element, { style: { "--token": tokenSize(scale) / scale, "--pixel": 1 / scale } });
      zoom = ZOOM_STEP ** Math.floor(Math.log(scale) / Math.log(ZOOM_STEP));
      arrangeNames();
    },
  });

  /** For the smallest map and the largest tokens of this step of zoom, so that all of it fits. */
  function arrangeNames() {
    const key = JSON.stringify([zoom, pieces]);
    if (!zoom || !pieces.length || key === arranged) return;
    arranged = key;
    const size = tokenSize(zoom * ZOOM_STEP);
    const boxes = pieces.map(({ digits, isTagged }) => {
      const half = Math.max(halfWidth(digits) + 1, isTagged ? 16 : 0);
      const box = [-half - 5, isTagged ? -26 : -16, Math.max(half, halfWidth(digits) + 5), 13];
      return /** @type {import("./lettering.js").Box} */ (box.map((edge) => edge * size));
    });
    names.arrange(zoom, boxes, world.spacing * zoom >= NAMED);
  }

  /** @param {number} territory */
  function moveCursor(territory) {
    set(lands[cursor], { tabindex: -1 });
    cursor = territory;
    set(lands[cursor], { tabindex: 0 });
    set(ring, { d: territories[cursor].outline });
    if (!lands[cursor].matches(":focus-visible")) return;
    point(cursor);
    lens.show([territories[cursor].label]);
  }

  element.onclick = (event) => choose(territoryOf(event.target));
  // With nothing to choose, a click leaves the arrow keys to the page: a replay steps by them.
  element.onmousedown = (event) => void (choices.length || event.preventDefault());
  element.onpointerover = (event) => point(territoryOf(under(event)));
  element.onpointerleave = (event) => event.pointerType === "mouse" && point(null);
  element.onkeydown = (event) => {
    const key = event.ctrlKey || event.metaKey || event.altKey ? "" : event.key;
    const next = choices.find((territory) => territory > cursor) ?? choices[0] ?? cursor;
    if (key in HEADINGS) lands[towards(cursor, HEADINGS[key])].focus({ preventScroll: true });
    else if (key.toLowerCase() === "n") lands[next].focus({ preventScroll: true });
    else if (key === "Enter" || key === " ") choose(cursor);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  for (const land of lands) set(land, { tabindex: -1 });
  element.classList.toggle("pictured", Boolean(world.picture));
  moveCursor(0);

  return {
    element,
    lens,
    effects,
    focus: () => lands[choices.includes(cursor) ? cursor : (choices[0] ?? cursor)].focus(),

    /** Dim all but these territories, or with none, stop. @param {number[]} lit */
    spotlight(lit) {
      for (const [territory, land] of lands.entries()) {
        land.classList.toggle("unlit", lit.length > 0 && !lit.includes(territory));
      }
    },

    /**
     * @param {State} state
     * @param {Step} step
     * @param {Map<number, number>} taken Who had each territory that has lately changed hands.
     */
    update({ view, players }, { source, target, offers = new Map(), hostile, repeats }, taken) {
      choices = [...offers.keys()].sort((a, b) => a - b);
      const chosen = [source, target].filter((territory) => territory !== undefined);
      for (const [territory, owner] of view.owners.entries()) {
        const side = owner === null ? null : sideOf(players, owner);
        const [count, offer] = [view.armies[territory], offers.get(territory)];
        const role = chosen.includes(territory) ? "chosen" : offer ? "offered" : null;
        const about = { territory: called(territory) };
        const holder = side
          ? trn(
              "{territory}: {count} army, {name} ({colour})",
              "{territory}: {count} armies, {name} ({colour})",
              count,
              { ...about, name: side.name, colour: side.colourWord },
            )
          : tr("{territory}: unclaimed", about);
        set(lands[territory], {
          "aria-label": [holder, offer?.hint].filter(Boolean).join(". "),
          "aria-pressed": role === "chosen" || null,
          "data-role": role,
          style: { "--owner": side?.colour.fill },
        });
        set(tokens[territory], { "data-role": role });
        keep(tokens[territory], `${side?.colour.name} ${count}`, () => token(side?.colour, count));
      }
      fill(
        tags,
        [...offers].map(([territory, { tag }]) => tag && tagged(territory, tag)),
      );
      pieces = view.armies.map((count, territory) => ({
        digits: Math.max(2, `${count}`.length),
        isTagged: Boolean(offers.get(territory)?.tag),
      }));
      arrangeNames();
      keep(changes, `${[...taken]}`, () =>
        [...taken].map(([territory, loser]) => changed(territory, sideOf(players, loser).colour)),
      );
      set(element, { "data-repeats": Boolean(repeats) });
      element.classList.toggle("choosing", choices.length > 0);
      element.classList.toggle("hostile", Boolean(hostile));
      keep(rims, `${choices} ${chosen}`, () =>
        [...choices, ...chosen].map((territory) => rim(territory, chosen)),
      );
      keep(arrows, `${source} ${target}`, () =>
        chosen.length > 1 ? arrow(chosen[0], chosen[1]) : [],
      );
    },
  };
}

/** @param {EventTarget | null} target */
export function territoryOf(target) {
  const found = target instanceof Element && target.closest("[data-territory]");
  return found ? Number(found.getAttribute("data-territory")) : null;
}

/** A group at a territory's label, for things that keep their size as the map zooms.
 * @param {number} territory @param {string} className */
export function pinned(territory, className) {
  const [x, y] = territories[territory].label;
  const style = { translate: `${x}px ${y}px` };
  return svg("g", { class: `risk-pin ${className}`, "data-territory": territory, style });
}

/** @param {number} source @param {number} target */
export function arrow(source, target) {
  return world.legs(source, target).map(([from, to], leg, { length }) => {
    const span = world.distance(from, to);
    const turn = Math.atan2(to[1] - from[1], to[0] - from[0]);
    const head = svg("path", { class: "risk-pin", d: "M-13 0l-12-7l2.5 7l-2.5 7z" });
    return svg(
      "g",
      { class: "risk-arrow", style: { translate: `${to[0]}px ${to[1]}px`, rotate: `${turn}rad` } },
      svg("line", { x1: -span, class: "edge" }),
      svg("line", { x1: -span }),
      leg === length - 1 && head,
    );
  });
}

/** How many pixels each of a token's own units takes. @param {number} scale */
function tokenSize(scale) {
  const room = world.spacing * scale;
  return Math.min(Math.max(room * 0.25, Math.min(9.5, room * 0.48)), 16) / 12;
}

/** @param {number} digits */
function halfWidth(digits) {
  return 12 + 3.5 * Math.max(0, digits - 2);
}

/** A token of its last owner's, peeping out from under the new one.
 * @param {number} territory @param {Colour} colour */
function changed(territory, colour) {
  const old = svg("circle", { class: "risk-disc", cx: -8, cy: -5, r: 10, fill: colour.fill });
  return fill(pinned(territory, "risk-taken"), old);
}

/** @param {Colour | undefined} colour @param {number} count */
function token(colour, count) {
  if (!colour) return svg("circle", { class: "risk-disc vacant", r: 6 });
  const half = halfWidth(`${count}`.length);
  const disc = { x: -half, y: -12, width: 2 * half, height: 24, rx: 12 };
  return [
    svg("rect", { class: "risk-disc", ...disc, fill: colour.fill }),
    svg("text", { class: "risk-count", fill: colour.ink }, count),
    svg(
      "g",
      { transform: `translate(${half - 1} -10)` },
      svg("circle", { class: "risk-badge", r: 5.4, fill: colour.fill }),
      mark(colour, 3.5),
    ),
  ];
}

/** @param {number} territory @param {string} text */
function tagged(territory, text) {
  return fill(
    pinned(territory, "risk-tag"),
    svg("rect", { x: -15, y: -25, width: 30, height: 14, rx: 4 }),
    svg("text", { y: -18 }, text),
  );
}

/** @param {number} territory @param {number[]} chosen */
function rim(territory, chosen) {
  const { outline } = territories[territory];
  return svg("path", { d: outline, class: chosen.includes(territory) ? "chosen" : null });
}

function backdrop() {
  const { picture: href, width, height } = world;
  return href ? svg("image", { href, width, height, preserveAspectRatio: "none" }) : null;
}

/** A band of a continent's colour on its own side, wherever it meets another by land.
 * @param {{members: number[], colour: string}} continent @param {number} number */
function frontier({ members, colour }, number) {
  const beyond = new Set(members.flatMap((land) => territories[land].neighbours));
  const d = outlineOf([...beyond].filter((land) => !members.includes(land)));
  const id = `risk-continent-${number}`;
  return svg(
    "g",
    { class: "risk-frontier" },
    svg("clipPath", { id }, svg("path", { d: outlineOf(members), "clip-rule": "evenodd" })),
    svg(
      "g",
      { "clip-path": `url(#${id})` },
      svg("path", { d, stroke: colour }),
      svg("path", { d, class: "line" }),
    ),
  );
}

/** @param {{members: number[], colour: string}} continent */
function coast({ members, colour }) {
  return svg("path", { class: "risk-coast", d: outlineOf(members), stroke: colour });
}

function seaRoutes() {
  const lines = [...world.routes.values()].flat();
  return svg("path", {
    class: "risk-routes",
    d: lines.map((line) => `M${line.join("L")}`).join(""),
  });
}

/** The nearest territory in a direction, or the same one at the map's edge.
 * @param {number} from @param {[number, number]} heading */
function towards(from, [dx, dy]) {
  const [x, y] = territories[from].label;
  const costs = territories.map(({ label }) => {
    const ahead = (label[0] - x) * dx + (label[1] - y) * dy;
    const aside = Math.abs((label[0] - x) * dy + (label[1] - y) * dx);
    return ahead > aside / 2 ? ahead + 1.5 * aside : Number.POSITIVE_INFINITY;
  });
  const least = Math.min(...costs);
  return Number.isFinite(least) ? costs.indexOf(least) : from;
}
