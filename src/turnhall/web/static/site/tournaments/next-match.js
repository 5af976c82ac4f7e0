/** Follows where a tournament wants the visitor, and takes them there. */

/** @import {NextMatch} from "./types.js" */
import { Refusal } from "../../client/client.js";
import { client, tablePath } from "../page.js";
import { recall, remember } from "../storage.js";

export const WAIT_SECONDS = 25;
export const RETRY_MS = 2000;
const PAUSE_MS = 250;
const MOST_REMEMBERED = 20;

/** @param {number} ms */
export const rest = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Tell of each change, until the visitor has no more matches to wait for.
 * @param {string} tournament
 * @param {(next: NextMatch) => void} listener
 */
export async function followNextMatch(tournament, listener) {
  for (let after = null; ; ) {
    try {
      /** @type {NextMatch} */
      const next = await client.ask("next_match", { tournament, after, wait: WAIT_SECONDS });
      // A server that is stopping answers at once, with no news.
      if (next.tag === after) await rest(PAUSE_MS);
      else listener(next);
      if (next.status === "over" || (next.entry !== "in" && !next.table)) return;
      after = next.tag;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!error.passing) return;
      await rest(RETRY_MS);
    }
  }
}

/** @returns {string[]} */
const visited = () => recall("tournament-tables", []);

/** @param {string} table */
export function noteVisit(table) {
  remember("tournament-tables", [...new Set([table, ...visited()])].slice(0, MOST_REMEMBERED));
}

/**
 * Open a table, unless this browser has been there: a player may leave it to see the standings.
 * @param {string} table
 */
export function takeTo(table) {
  if (visited().includes(table)) return;
  noteVisit(table);
  location.assign(tablePath(table));
}
