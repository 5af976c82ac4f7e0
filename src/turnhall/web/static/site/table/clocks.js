/** Everything on the page that counts down between one state and the next. */

/** @import {Scene} from "./scene.js" */
import { gameText, tr } from "turnhall/language.js";
import { fill, set } from "turnhall/svg.js";
import {
  deadlineOf,
  labelled,
  loseTimers,
  secondsLeft,
  startTimers,
  timerRows,
} from "turnhall/timers.js";
import { byId, setText } from "../dom.js";
import { sound } from "../sound.js";
import { LOW_SECONDS, timeLeft } from "../words.js";

const HOUR = 3600;
const UNKNOWN = "–:––";
/** A much longer `setTimeout` would overflow, and run at once. */
const MOST_WAIT_SECONDS = 86_400;

export class Clocks {
  /** @type {Scene | null} */
  #scene = null;
  /** @type {number | null} When the state came. Null while the server cannot be heard. */
  #since = null;
  #timer = 0;
  #warned = false;
  #hurrying = 0;

  /**
   * Start the countdowns from a state that has just arrived.
   * @param {Scene["state"]} state
   * @param {boolean} frozen
   */
  wind(state, frozen) {
    this.#since = performance.now();
    startTimers({ ...state, frozen });
    loseTimers(false);
  }

  /**
   * Show no times until the next state. Clocks stand still while the server is down and run while
   * only the page is cut off, and the page cannot tell which it is.
   */
  lose() {
    this.#since = null;
    loseTimers(true);
    clearTimeout(this.#hurrying);
    this.#tick();
  }

  /** @param {Scene} scene */
  show(scene) {
    this.#scene = scene;
    this.#showTimers(scene);
    this.#tick();
  }

  /** @param {Scene} scene */
  #showTimers({ state, playing, parked }) {
    const label = labelled(state)[0]?.label;
    const isTitled = Boolean(label) && gameText(`${label}`) === byId("headline").textContent;
    fill(set(byId("timers"), { "data-titled": isTitled }), parked ? [] : timerRows(state));
    clearTimeout(this.#hurrying);
    const own = playing && this.#since !== null && deadlineOf(state, state.seat);
    const spare = own ? secondsLeft(own) - Math.min(LOW_SECONDS, own.seconds / 3) : 0;
    if (spare > 0 && spare < MOST_WAIT_SECONDS) {
      this.#hurrying = setTimeout(() => sound("low"), spare * 1000);
    }
  }

  #tick() {
    clearTimeout(this.#timer);
    if (!this.#scene) return;
    const { table, state, me, parked } = this.#scene;
    const known = this.#since !== null || state.outcome !== null;
    const passed = this.#since === null ? 0 : (performance.now() - this.#since) / 1000;

    // At one screen it is the clock of whoever holds the device.
    const hasOwn = state.clocks && table.yours.length > 0 && !state.outcome && !parked;
    document.getElementById("own-clock")?.toggleAttribute("hidden", !hasOwn);
    for (const [seat, seconds] of (state.clocks ?? []).entries()) {
      const face = document.getElementById(`clock-${seat}`);
      if (!face) continue;
      const running = known && state.running.includes(seat);
      const left = running ? seconds - passed : seconds;
      const low = known && left < LOW_SECONDS;
      setText(face, known ? timeLeft(left) : UNKNOWN);
      face.classList.toggle("running", running);
      face.classList.toggle("low", low);
      face.classList.toggle("slow", left >= HOUR);
      if (seat !== state.seat) continue;
      const copy = document.getElementById("own-clock");
      if (copy) setText(set(copy, { class: `own-${face.className}` }), face.textContent ?? "");
      if (me === null) continue;
      if (low && running && !this.#warned) sound("low");
      this.#warned = low && (running || this.#warned);
    }

    const counting = known && !parked && state.status === "countdown";
    const startsIn = Math.max(1, Math.ceil((state.starts_in ?? 0) - passed));
    byId("countdown").hidden = !counting;
    if (counting) setText(byId("countdown"), `${startsIn}`);

    const due = known && state.status === "playing" ? state.first_move_in : null;
    const words = due == null ? "" : dueIn(due - passed, table.seats);
    setText(byId("deadline"), words);

    if (counting || words || (known && state.running.length > 0)) {
      this.#timer = setTimeout(() => this.#tick(), 100);
    }
  }
}

/** How long a first move may take. @param {number} left @param {number} seats */
function dueIn(left, seats) {
  const seconds = Math.max(0, Math.ceil(left));
  const time = left < 100 ? tr("{seconds} s", { seconds }) : timeLeft(left);
  // Among three or more, a missed first move does not call the match off.
  return seats > 2
    ? tr("{time} until a timeout", { time })
    : tr("{time} for a first move", { time });
}
