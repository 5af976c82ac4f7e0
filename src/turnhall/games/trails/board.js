import { nameOf } from "turnhall/colours.js";
import { steer } from "turnhall/steer.js";
import { html, set, svg } from "turnhall/svg.js";
import { under } from "turnhall/taps.js";
import { arena } from "./arena.js";
import { clearAhead } from "./trail.js";

/** @import {Board, Context, Line, State} from "turnhall/types.js" */
/** @import {Heading, Rider} from "./trail.js" */
/** @typedef {{size: number, riders: Rider[], out: number[], ticks: number}} View */
/** @typedef {{type: "crashed" | "left", seat: number, tick: number}} Event */

const TICKS_A_SECOND = 10;
/** @type {Heading[]} */
const CLOCKWISE = ["up", "right", "down", "left"];

// On a phone the pad goes below the arena, or beside it.
export const narrowAspect = 0.74;
export const shortAspect = 1.5;

/** @param {HTMLElement} element @param {Context<unknown, Heading>} context @returns {Board} */
export function mount(element, { play }) {
  /** @type {State<View, Heading, Event> | undefined} */
  let state;
  /** @type {{heading: Heading, shownBy: number} | undefined} The last turn, and the tick that will show it. */
  let asked;
  /** @type {Heading | undefined} Chosen during the countdown, and sent when it ends. */
  let opening;
  let lastSaid = "";

  const field = arena();
  const keys = CLOCKWISE.map((heading) => key(heading, turn));
  const pad = html("div", { class: "trails-pad", role: "group", "aria-label": "Steering" }, keys);
  // A key acts as it goes down: a click would come a cell late.
  pad.onpointerdown = (event) => {
    const pressed = keys.findIndex((each) => each.contains(under(event)));
    if (pressed >= 0) turn(CLOCKWISE[pressed]);
  };
  const voice = html("p", { class: "sr-only", "aria-live": "polite" });
  const root = html("div", { class: "trails" }, field.element, pad, voice);
  element.append(root);
  const stopSteering = steer(
    root,
    () => myRider() !== undefined,
    (heading, from) => {
      // A thumb that slips on a key has already turned.
      if (!from?.closest("button")) turn(heading);
    },
  );

  /** The viewer's rider, if they can steer it now or once the countdown ends. */
  function myRider() {
    if (!state || state.seat === null || state.view.out.includes(state.seat)) return undefined;
    const canSteer = state.moves.length > 0 || state.status === "countdown";
    return canSteer ? state.view.riders[state.seat] : undefined;
  }

  /** The way the rider will face once every turn asked for is made. @param {Rider} rider */
  function course(rider) {
    if (asked && ticks() < asked.shownBy) return asked.heading;
    return rider.turns.at(-1) ?? rider.heading;
  }

  function ticks() {
    return state?.view.ticks ?? 0;
  }

  /** @param {Heading} heading */
  async function turn(heading) {
    const rider = myRider();
    if (!rider) return;
    const isATurn = (CLOCKWISE.indexOf(heading) - CLOCKWISE.indexOf(course(rider))) % 2 !== 0;
    if (state?.status === "countdown") {
      opening = isATurn ? heading : undefined;
      return point();
    }
    const mine = { heading, shownBy: Infinity };
    if (isATurn) asked = mine;
    point();
    // Sent even if it looks useless from here: only the server knows which way the rider faces.
    await play(heading);
    mine.shownBy = ticks() + 1;
  }

  function point() {
    const rider = myRider();
    field.point(rider && (opening ?? course(rider)));
  }

  /** Tell a screen reader how far the wall is, after each turn. @param {View} view */
  function speak({ riders, size }) {
    const rider = myRider();
    if (!rider || rider.heading === lastSaid) return;
    lastSaid = rider.heading;
    voice.textContent = `${rider.heading}, ${clearAhead(rider, riders, size)} clear`;
  }

  return {
    /** @param {State<View, Heading, Event>} next */
    update(next) {
      state = next;
      const { view, players, status } = next;
      field.update(next);
      const riders = view.riders.map(
        (_, seat) => `${nameOf(players, seat)} is ${view.out.includes(seat) ? "out" : "riding"}.`,
      );
      set(field.element, { "aria-label": `The arena. ${riders.join(" ")}` });
      set(root, { "data-live": myRider() !== undefined });
      set(pad, { inert: myRider() === undefined });
      speak(view);
      if (opening && status !== "countdown") {
        turn(opening);
        opening = undefined;
      }
      point();
    },
    destroy() {
      stopSteering();
      field.destroy();
    },
  };
}

/** @param {Event} event @returns {Line} */
export function describe({ type, seat, tick }) {
  const seconds = (tick / TICKS_A_SECOND).toFixed(1);
  return { seat, text: `${type === "left" ? "leaves" : "crashes"} after ${seconds} s` };
}

/** @param {State<View>} state */
export function prompt({ view, moves, seat, status }) {
  const isAboutToRide = status === "countdown" && seat !== null && !view.out.includes(seat);
  if (moves.length > 0 || isAboutToRide) return "Steer with arrows or swipes";
  if (status !== "playing") return null;
  const riding = `${view.riders.length - view.out.length} riding`;
  return seat !== null && view.out.includes(seat) ? `You are out. ${riding}` : riding;
}

/** @param {Heading} heading @param {(heading: Heading) => void} turn */
function key(heading, turn) {
  const transform = `rotate(${90 * CLOCKWISE.indexOf(heading)})`;
  return html(
    "button",
    {
      "aria-label": heading,
      style: { "grid-area": heading },
      onclick: (/** @type {MouseEvent} */ click) => click.detail === 0 && turn(heading),
    },
    svg(
      "svg",
      { viewBox: "-10 -10 20 20", "aria-hidden": true },
      svg("path", { d: "M-6 3L0-3L6 3", transform }),
    ),
  );
}
