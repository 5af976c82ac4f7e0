/** The timer and the best times. The server's log gives every time, so all screens agree. */

import { language, tr } from "turnhall/language.js";
import { html, keep, set } from "turnhall/svg.js";

/** @import {ReadTimes, State, Times} from "turnhall/types.js" */
/** @import {View} from "./board.js" */

const REDRAW_MS = 200;
const RETRY_MS = 3000;
const WHOLE = new Intl.NumberFormat(language, { minimumIntegerDigits: 2 });
const TENTHS = new Intl.NumberFormat(language, {
  minimumIntegerDigits: 2,
  minimumFractionDigits: 1,
});

/** Such as "1:07.3". @param {number} seconds */
export function written(seconds, isExact = true) {
  const tenths = Math.floor(seconds * 10);
  const rest = (tenths % 600) / 10;
  return `${Math.floor(tenths / 600)}:${isExact ? TENTHS.format(rest) : WHOLE.format(Math.floor(rest))}`;
}

/** @param {ReadTimes | undefined} read @param {number} size @param {() => void} redraw */
export function stopwatch(read, size, redraw) {
  /** @type {Times | null} */
  let times = null;
  /** @type {number | null} When the race began, by this device's clock. */
  let began = null;
  /** @type {Map<number, number>} */
  const finishes = new Map();
  // The times must reach this ply, where the race last began, was finished by someone, or ended.
  let needed = { ply: 0, stage: "" };
  let isAsking = false;
  let isStopped = false;
  let isRunning = false;

  const face = html("b", { role: "timer", "aria-label": tr("Time"), hidden: !read });
  const bests = html("p", { class: "fifteen-bests" });
  const element = html("div", { class: "fifteen-clock" }, face, bests);
  const ticking = setInterval(showRunning, REDRAW_MS);

  const now = () => (began === null ? null : (Date.now() - began) / 1000);
  const isFresh = () => (times?.plies.length ?? 0) > needed.ply;

  function showRunning() {
    const text = written(now() ?? 0, false);
    if (isRunning && face.textContent !== text) face.textContent = text;
  }

  async function ask() {
    if (!read || isAsking || isStopped || isFresh()) return;
    isAsking = true;
    const { ply } = needed;
    const reply = await read();
    times = reply ?? times;
    if (reply?.now != null) began = Date.now() - reply.now * 1000;
    if (!reply || reply.plies.length <= ply) await new Promise((go) => setTimeout(go, RETRY_MS));
    isAsking = false;
    if (!isStopped) redraw();
  }

  /** @param {State<View>} state */
  function showBests({ seat, frozen }) {
    const best = { ...times?.best };
    const mine = frozen || seat === null ? undefined : finishes.get(seat);
    const isRecord = mine !== undefined && !(best[size] < mine);
    if (isRecord) best[size] = mine;
    keep(bests, JSON.stringify([best, isRecord]), () => {
      const rows = Object.entries(best).map(([side, seconds]) =>
        html("span", { "data-this": side === `${size}` }, `${side}×${side} ${written(seconds)}`),
      );
      const title = isRecord ? tr("New best!") : tr("Your best");
      return rows.length > 0 && [html("i", { "data-new": isRecord }, title), ...rows];
    });
  }

  return {
    element,
    now,
    finishes,

    /**
     * @param {State<View>} state
     * @param {number} watched The seat whose puzzle is on show.
     * @param {number | "running"} [late] The time of that puzzle, if it has gone on after the race.
     */
    draw(state, watched, late) {
      const { view, ply, outcome, frozen } = state;
      const hasBegun = view.puzzles.some(({ slides }) => slides > 0);
      const stage = `${hasBegun} ${view.finished} ${Boolean(outcome)}`;
      if (frozen || stage !== needed.stage) needed = { ply, stage };
      if (times && isFresh()) {
        for (const seat of view.finished) finishes.set(seat, times.last_moves[seat]);
      }
      ask();

      const isFinisher = view.finished.includes(watched);
      isRunning = late === "running" || !(isFinisher || outcome || frozen);
      const stopped = late ?? (isFinisher ? finishes.get(watched) : times?.plies[ply]);
      if (!isRunning && typeof stopped === "number") face.textContent = written(stopped);
      showRunning();
      set(face, { "data-finished": isFinisher });
      showBests(state);
    },

    stop() {
      isStopped = true;
      clearInterval(ticking);
    },
  };
}
