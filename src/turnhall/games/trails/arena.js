/** Draws the arena, gliding from each tick to the next. */

import { colourOf, mark } from "turnhall/colours.js";
import { tr } from "turnhall/language.js";
import { keep, range, reducedMotion, set, svg } from "turnhall/svg.js";
import { isOut } from "./rounds.js";
import { pointOf, STEPS, trailAt } from "./trail.js";

/** @import {Player, State} from "turnhall/types.js" */
/** @import {Event, View} from "./board.js" */
/** @import {Heading} from "./trail.js" */

// A little longer than a tick, so that riders are still moving when a late one arrives.
const GLIDE_MS = 120;
const LONGEST_GLIDE = 5;
const TICKS_WITH_NAMES = 10;

export function arena() {
  const [floor, walls, heads, names] = range(4).map(() => svg("g"));
  const element = svg("svg", { class: "kit-board", role: "img" }, floor, walls, heads, names);
  /** @type {ReturnType<typeof figure>[]} */
  const figures = [];
  /** @type {State<View, Heading, Event> | undefined} */
  let state;
  /** @type {Heading | undefined} */
  let asked;
  let glide = { from: 0, began: 0 };
  let frame = 0;

  /** The tick to show, with a fraction. @param {number} now */
  function shownAt(now) {
    const done = Math.min(1, Math.max(0, now - glide.began) / GLIDE_MS);
    return glide.from + ((state?.view.ticks ?? 0) - glide.from) * done;
  }

  function paint(now = performance.now()) {
    cancelAnimationFrame(frame);
    if (!state) return;
    const { view, seat: mine } = state;
    const ticks = shownAt(now);
    for (const [seat, rider] of view.riders.entries()) {
      const { points, step } = trailAt(rider, view.size, ticks);
      const [right, down] = seat === mine && asked ? STEPS[asked] : step;
      const { wall, head, nose } = figures[seat];
      set(wall, { d: `M${points.join("L")}` });
      set(head, { transform: `translate(${points[points.length - 1]})` });
      set(nose, { transform: `rotate(${(Math.atan2(down, right) * 180) / Math.PI})` });
    }
    if (ticks < view.ticks) frame = requestAnimationFrame(paint);
  }

  return {
    element,

    /** @param {State<View, Heading, Event>} next */
    update(next) {
      const { view, players, events, seat: mine } = next;
      const now = performance.now();
      const gained = view.ticks - (state?.view.ticks ?? -Infinity);
      const glides = gained > 0 && gained <= LONGEST_GLIDE && !reducedMotion();
      if (gained !== 0) glide = { from: glides ? shownAt(now) : view.ticks, began: now };
      state = next;

      set(element, { viewBox: `-1 -1 ${view.size + 1} ${view.size + 1}` });
      keep(floor, view.size, () => ground(view.size));
      for (const seat of view.riders.keys()) {
        figures[seat] ??= figure(walls, heads);
        const { wall, head, body } = figures[seat];
        const colour = colourOf(players, seat);
        const isWreck = isOut(view, seat);
        const isNews = events.some(({ event }) => event.seat === seat);
        const style = { "--colour": colour.fill };
        set(wall, { style });
        set(head, { style, "data-out": isWreck, "data-mine": seat === mine });
        keep(body, `${colour.name} ${isWreck}`, () =>
          isWreck ? wreck(isNews) : [svg("circle", { r: 0.85 }), mark(colour, 0.55)],
        );
      }
      keep(names, JSON.stringify([players, mine]), () => nameTags(view, players, mine));
      set(names, { class: "trails-names", "data-gone": view.ticks > TICKS_WITH_NAMES });
      paint(now);
    },

    /** Point the viewer's rider the way they have asked, ahead of the server. @param {Heading} [heading] */
    point(heading) {
      asked = heading;
      paint();
    },

    destroy: () => cancelAnimationFrame(frame),
  };
}

/** @param {SVGElement} walls @param {SVGElement} heads */
function figure(walls, heads) {
  const wall = walls.appendChild(svg("path", { class: "trails-wall" }));
  const nose = svg("path", { class: "trails-nose", d: "M1.05-.55L1.8 0L1.05.55Z" });
  const body = svg("g");
  const head = heads.appendChild(svg("g", { class: "trails-head" }, nose, body));
  return { wall, head, nose, body };
}

/** @param {number} size */
function ground(size) {
  const lines = range((size - 1) / 4 + 1).map((n) => `M${4 * n}-.5v${size}M-.5 ${4 * n}h${size}`);
  const box = { x: -0.75, y: -0.75, width: size + 0.5, height: size + 0.5, rx: 0.4 };
  return [
    svg("rect", { class: "trails-floor", ...box }),
    svg("path", { class: "trails-lines", d: lines.join("") }),
  ];
}

/** @param {boolean} fresh */
function wreck(fresh) {
  const spikes = range(16).map((n) => {
    const [reach, angle] = [n % 2 ? 0.55 : 1.3, (n * Math.PI) / 8];
    return [reach * Math.cos(angle), reach * Math.sin(angle)];
  });
  return [
    fresh && svg("circle", { class: "trails-blast", r: 6 }),
    svg("path", { class: "trails-wreck", d: `M${spikes.join("L")}Z` }),
  ];
}

/** Who starts where. @param {View} view @param {Player[]} players @param {number | null} mine */
function nameTags({ riders, size }, players, mine) {
  const height = size / 27;
  return riders.map(({ trail }, seat) => {
    const [x, y] = pointOf(trail[0], size);
    const name = seat === mine ? tr("You") : [...players[seat].name].slice(0, 12).join("");
    const look = { class: seat === mine ? "mine" : null, "font-size": height, "stroke-width": 0.5 };
    return svg("text", { ...look, x, y: y - 2.2 - height / 2 }, name);
  });
}
