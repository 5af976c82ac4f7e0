/** Counts the rules' timers and deadlines down, between one state and the next. */

import { gameText, tr } from "./language.js";
import { html, set } from "./svg.js";

/** @import {State, Timer} from "./types.js" */
/** @typedef {Pick<State, "timers" | "status" | "frozen">} Timed */

const TICK_MS = 200;
/** A countdown turns red for this long, or for its last third if that is shorter. */
const LOW_SECONDS = 10;
const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];

/** @type {WeakMap<Timer, number>} When each running timer ends, by `performance.now`. */
const ends = new WeakMap();
let isLost = false;
let ticking = 0;

/** Start a state's timers from now, unless they are running already. @param {Timed} state */
export function startTimers({ timers = [], status, frozen }) {
  if (status !== "playing" || frozen) return;
  for (const timer of timers) {
    if (!timer.still && !ends.has(timer)) ends.set(timer, performance.now() + timer.left * 1000);
  }
}

/**
 * Show no times while the server cannot be heard, since its timers may be standing still.
 * @param {boolean} lost
 */
export function loseTimers(lost) {
  if (lost === isLost) return;
  isLost = lost;
  tick();
}

/** How long one of `state.timers` has left at this moment. @param {Timer} timer */
export function secondsLeft(timer) {
  const end = ends.get(timer);
  return end === undefined ? timer.left : until(end);
}

/** @param {Pick<State, "timers">} state @param {number | null} seat */
export function deadlineOf({ timers = [] }, seat) {
  return seat === null ? undefined : timers.find((timer) => timer.seat === seat);
}

/** The timers that are nobody's deadline. @param {Pick<State, "timers">} state */
export function labelled({ timers = [] }) {
  return timers.filter(({ seat }) => seat == null);
}

/** An element that counts one of `state.timers` down by itself. @param {Timer} timer */
export function countdown(timer) {
  ticking ||= setTimeout(tick, TICK_MS);
  const face = html("span", {
    class: "kit-countdown",
    role: "timer",
    "data-seconds": timer.seconds,
    "data-left": timer.left,
    "data-ends": ends.get(timer),
  });
  return paint(face);
}

/**
 * What goes beside a board: the viewer's own deadline, and then each timer with its label.
 * @param {Pick<State, "timers" | "seat" | "game">} state
 */
export function timerRows(state) {
  return [deadlineOf(state, state.seat) ?? [], labelled(state)].flat().map((timer) => {
    const isOwn = timer.seat != null;
    const label = html("bdi", {}, isOwn ? tr("Your time") : gameText(`${timer.label}`, state.game));
    return html("p", { class: "kit-timer", "data-own": isOwn }, label, " ", countdown(timer));
  });
}

function tick() {
  clearTimeout(ticking);
  const faces = document.querySelectorAll(".kit-countdown");
  for (const face of faces) if (face instanceof HTMLElement) paint(face);
  ticking = faces.length > 0 ? setTimeout(tick, TICK_MS) : 0;
}

/** It reads only attributes, because a board may copy them to another element. */
function paint(/** @type {HTMLElement} */ face) {
  const { dataset } = face;
  const seconds = Number(dataset.seconds);
  const left = dataset.ends ? until(Number(dataset.ends)) : Number(dataset.left);
  const text = isLost ? "–:––" : written(Math.ceil(left));
  if (face.textContent !== text) face.textContent = text;
  return set(face, {
    "data-low": !isLost && left <= Math.min(LOW_SECONDS, seconds / 3),
    style: { "--share": isLost || !seconds ? 0 : (left / seconds).toFixed(2) },
  });
}

/** @param {number} end */
function until(end) {
  return Math.max(0, (end - performance.now()) / 1000);
}

/** @param {number} left In whole seconds. */
function written(left) {
  const two = (/** @type {number} */ value) => `${Math.floor(value)}`.padStart(2, "0");
  const [days, hours] = [Math.floor(left / DAY), Math.floor((left % DAY) / HOUR)];
  if (days > 0) return tr("{days}d {hours}h", { days, hours });
  if (hours > 0) return tr("{hours}h {minutes}m", { hours, minutes: two((left % HOUR) / MINUTE) });
  return `${Math.floor(left / MINUTE)}:${two(left % MINUTE)}`;
}
