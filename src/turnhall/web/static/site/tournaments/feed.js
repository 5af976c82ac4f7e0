/** Keeps one page of a tournament fresh, for as long as anyone is looking. */

/** @import {Tournament} from "./types.js" */
import { siteText } from "turnhall/language.js";
import { Refusal } from "../../client/client.js";
import { client, toast } from "../page.js";
import { RETRY_MS, rest, WAIT_SECONDS } from "./next-match.js";

/** A large field changes all the time and has many viewers, so each asks less often. */
const REST_MS = { least: 200, perEntrant: 5, most: 10_000 };

export class Feed {
  #stop = new AbortController();
  #query;
  #show;

  /**
   * @param {() => object} query The fields of the `tournament` request, as they should be now.
   * @param {(tournament: Tournament) => void} show
   */
  constructor(query, show) {
    this.#query = query;
    this.#show = show;
    document.addEventListener("visibilitychange", () => this.restart());
  }

  /** Ask at once, and forget any answer that is on its way. */
  restart() {
    this.#stop.abort();
    this.#stop = new AbortController();
    if (!document.hidden) this.#follow(this.#stop.signal);
  }

  /** @param {AbortSignal} signal */
  async #follow(signal) {
    const root = document.documentElement;
    for (let [after, failures] = ["", 0]; !signal.aborted; ) {
      // After a failure it does not wait, so that the page knows at once that it is back.
      const fields = { ...this.#query(), after, wait: failures ? 0 : WAIT_SECONDS };
      try {
        /** @type {Tournament} */
        const tournament = await client.ask("tournament", fields, signal);
        if (signal.aborted) return;
        root.removeAttribute("data-lost");
        this.#show(tournament);
        const isSettled = tournament.status === "over" && tournament.tag === after;
        if (isSettled) return;
        [after, failures] = [tournament.tag, 0];
        const { least, perEntrant, most } = REST_MS;
        await rest(Math.min(most, least + perEntrant * tournament.entrants));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        if (signal.aborted) return;
        if (!error.passing) return toast(siteText(error.message));
        root.toggleAttribute("data-lost", ++failures > 1);
        await rest(RETRY_MS);
      }
    }
  }
}
