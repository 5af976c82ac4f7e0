/** The match's time, which passes only on request, and the lists of its timers and channels. */

import { byId } from "../../site/dom.js";
import { fill, html } from "../svg.js";
import { countdown, startTimers } from "../timers.js";

/** @import {PendingTimer, ShownMatch} from "./types.js" */

/** Counts the real seconds for which the match's time has been left to run. */
export class Stopwatch {
  isRunning = false;
  #since = 0;
  #counted = 0;

  /** @param {boolean} on */
  run(on) {
    this.#counted = this.take();
    this.isRunning = on;
  }

  /** The seconds since it was last asked. */
  take() {
    const now = performance.now();
    const seconds = this.#counted + (this.isRunning ? (now - this.#since) / 1000 : 0);
    [this.#since, this.#counted] = [now, 0];
    return seconds;
  }
}

/** A timer's call, as the author would write it. @param {{method: string, args: unknown[]}} call */
export function callText({ method, args }) {
  return `${method}(${args.map((arg) => JSON.stringify(arg)).join(", ")})`;
}

/** Once a match has had a timer its room is kept, so that the buttons stay put. */
export function showTimers(/** @type {ShownMatch} */ { timers }) {
  if (timers.length > 0) byId("time").hidden = false;
  for (const id of ["skip", "next-timer"]) byId(id, HTMLButtonElement).disabled = !timers.length;
  startTimers({ timers, status: "playing" });
  const none = html("li", { class: "note" }, "No timer is pending.");
  fill(byId("timers"), timers.length > 0 ? timers.map(timerRow) : none);
}

/** @param {PendingTimer} timer */
function timerRow(timer) {
  const { seat, label } = timer;
  const shown = seat === null ? (label ?? html("i", {}, "secret")) : `Seat ${seat}'s deadline`;
  const call = html("code", {}, callText(timer));
  return html("li", {}, html("span", {}, call, " ", html("bdi", {}, shown)), countdown(timer));
}

/** @param {ShownMatch} match */
export function showChannels({ channels }) {
  byId("talk").hidden = channels.length === 0;
  const seats = (/** @type {number[]} */ list) => html("td", {}, list.join(", ") || "nobody");
  const rows = channels.map(({ name, hear, speak }) =>
    html("tr", {}, html("th", { scope: "row" }, name), seats(hear), seats(speak)),
  );
  fill(byId("channels"), rows);
}
