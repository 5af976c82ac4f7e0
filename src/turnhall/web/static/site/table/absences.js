/** Finds out how soon a player who has gone away can be claimed against. */

/** @import {Timer} from "turnhall/types.js" */
/** @import {Scene} from "./scene.js" */
import { startTimers } from "turnhall/timers.js";
import { client } from "../page.js";

export class Absences {
  /** @type {Timer[]} */
  #timers = [];
  /** The moment that the server was last asked about. */
  #asked = "";
  #isAsking = false;
  #onNews;

  /** @param {() => void} onNews */
  constructor(onNews) {
    this.#onNews = onNews;
  }

  /**
   * The time until the first claim, and whom it is against.
   * @param {Scene} scene
   */
  soonest({ game, table, state, rivals, awaited }) {
    const away = rivals
      .filter(({ seat, present }) => !present && awaited.includes(seat) && !table.clock?.days)
      .map(({ seat }) => seat);
    const moment = away.length > 0 ? `${away} ${game.tick_seconds ? "" : state.version}` : "";
    if (!moment) [this.#timers, this.#asked] = [[], ""];
    else if (moment !== this.#asked && !this.#isAsking) this.#ask(table.id, moment);
    return this.#timers.find(({ seat }) => away.includes(seat ?? -1));
  }

  /** @param {string} table @param {string} moment */
  async #ask(table, moment) {
    [this.#isAsking, this.#asked] = [true, moment];
    /** @type {{absences: {seat: number, left: number}[]} | null} */
    const reply = await client.ask("claims", { table }).catch(() => null);
    this.#isAsking = false;
    if (!reply) this.#asked = "";
    const absences = reply?.absences.toSorted((a, b) => a.left - b.left) ?? [];
    this.#timers = absences.map(({ seat, left }) => ({ seat, left, seconds: left }));
    startTimers({ timers: this.#timers, status: "playing" });
    if (reply) this.#onNews();
  }
}
