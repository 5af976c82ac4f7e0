import { nameOf } from "turnhall/colours.js";
import { language, tr, trc, trn } from "turnhall/language.js";
import { steer } from "turnhall/steer.js";
import { html, set, svg } from "turnhall/svg.js";
import { arena } from "./arena.js";
import { isLinedUp, isOut, roundNews, scoreboard, TICKS_A_SECOND } from "./rounds.js";
import { clearAhead } from "./trail.js";

/** @import {Board, Context, Line, State} from "turnhall/types.js" */
/** @import {Heading, Rider} from "./trail.js" */
/** @import {Rounds} from "./rounds.js" */
/** @typedef {{wins?: number}} Options */
/** @typedef {{size: number, riders: Rider[], out: number[], ticks: number, rounds?: Rounds}} View */
/**
 * @typedef {{type: "crashed" | "left", seat: number, tick: number}
 *   | {type: "skipped", seat?: undefined} | {type: "round", seat: number | null, number: number}} Event
 */

const NAMES = {
  up: trc("direction", "up"),
  right: trc("direction", "right"),
  down: trc("direction", "down"),
  left: trc("direction", "left"),
};
const TENTHS = new Intl.NumberFormat(language, { minimumFractionDigits: 1 });
/** @type {Heading[]} */
const CLOCKWISE = ["up", "right", "down", "left"];

// On a phone the pad goes below the arena, or beside it.
/** @param {Options} options */
export const narrowAspect = ({ wins = 1 }) => (wins > 1 ? 0.7 : 0.74);
export const shortAspect = 1.5;

/** @param {HTMLElement} element @param {Context<Options, Heading>} context @returns {Board} */
export function mount(element, { play, options: { wins = 1 } }) {
  /** @type {State<View, Heading, Event> | undefined} */
  let state;
  /** @type {{heading: Heading, shownBy: number} | undefined} The last turn, and the tick that will show it. */
  let asked;
  /** @type {Heading | undefined} Chosen during a countdown, and sent when it ends. */
  let opening;
  let lastSaid = "";

  const field = arena();
  const keys = CLOCKWISE.map((heading) => key(heading, turn));
  const pad = html(
    "div",
    { class: "trails-pad", role: "group", "aria-label": tr("Steering") },
    keys,
  );
  // A key acts as it goes down: a click would come a cell late. A touch between keys takes the nearest.
  pad.onpointerdown = (event) => {
    const gaps = keys.map((each) => distance(event, each));
    turn(CLOCKWISE[gaps.indexOf(Math.min(...gaps))]);
  };
  const voice = html("p", { class: "sr-only", "aria-live": "polite" });
  const rounds = scoreboard(wins);
  const above = wins > 1 && [rounds.score, rounds.banner];
  const root = html(
    "div",
    { class: "trails", "data-lists-players": wins > 1 },
    field.element,
    above,
    pad,
    voice,
  );
  element.append(root);
  const stopSteering = steer(
    root,
    () => myRider() !== undefined,
    (heading, from) => {
      // A thumb that slips on a key has already turned.
      if (!(from && pad.contains(from))) turn(heading);
    },
  );

  /** The viewer's rider, if they can steer it now or once the countdown ends. */
  function myRider() {
    if (!state || state.seat === null || isOut(state.view, state.seat)) return undefined;
    const canSteer = state.moves.length > 0 || isCountingDown(state);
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
    if (state && isCountingDown(state)) {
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
    const clear = clearAhead(rider, riders, size);
    voice.textContent = trn("{heading}, {count} clear", "{heading}, {count} clear", clear, {
      heading: NAMES[rider.heading],
    });
  }

  return {
    /** @param {State<View, Heading, Event>} next */
    update(next) {
      state = next;
      const { view, players } = next;
      if (view.rounds?.pause) asked = undefined;
      field.update(next);
      rounds.update(next);
      const riders = view.riders.map((_, seat) => {
        const name = nameOf(players, seat);
        return isOut(view, seat)
          ? tr("{name} is out.", { name })
          : tr("{name} is riding.", { name });
      });
      set(field.element, { "aria-label": [tr("The arena."), ...riders].join(" ") });
      set(root, { "data-live": myRider() !== undefined });
      set(pad, { inert: myRider() === undefined });
      speak(view);
      if (opening && !isCountingDown(next)) {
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
export function describe(event) {
  if (event.type === "skipped") return { text: tr("Only bots are left, so the most room wins") };
  const { seat } = event;
  if (event.type === "round") {
    const { number } = event;
    if (seat === null) return { text: tr("Nobody wins round {number}", { number }) };
    return { seat, text: tr("wins round {number}", { number }) };
  }
  const seconds = TENTHS.format(event.tick / TICKS_A_SECOND);
  if (event.type === "left") return { seat, text: tr("leaves after {seconds} s", { seconds }) };
  return { seat, text: tr("crashes after {seconds} s", { seconds }) };
}

/** @param {State<View>} state */
export function prompt(state) {
  const { view, moves, seat, status } = state;
  const isAboutToRide = isCountingDown(state) && seat !== null && !isOut(view, seat);
  if (moves.length > 0 || isAboutToRide) return tr("Steer with arrows or swipes");
  if (status !== "playing") return null;
  if (roundNews(state)) return roundNews(state);
  const riding = view.riders.filter((_, each) => !isOut(view, each)).length;
  return seat !== null && isOut(view, seat)
    ? trn("You are out. {count} riding", "You are out. {count} riding", riding)
    : trn("{count} riding", "{count} riding", riding);
}

/** Before the match, or before a later round. @param {State<View>} state */
function isCountingDown({ status, view, frozen }) {
  return status === "countdown" || (status === "playing" && !frozen && isLinedUp(view));
}

/** How far a pointer is from an element, in pixels. @param {PointerEvent} event @param {Element} element */
function distance({ clientX: x, clientY: y }, element) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
}

/** @param {Heading} heading @param {(heading: Heading) => void} turn */
function key(heading, turn) {
  const transform = `rotate(${90 * CLOCKWISE.indexOf(heading)})`;
  return html(
    "button",
    {
      "aria-label": NAMES[heading],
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
