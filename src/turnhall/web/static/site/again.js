/** Carries a seek from the home page to its table and back, for "New opponent". */

/** @import {Sought, Table} from "../client/types.js" */
import { base } from "./page.js";
import { recall, remember } from "./storage.js";

/** @typedef {Omit<Sought, "players">} Terms */

/** @param {string} table The one that the seek found. @param {Terms} terms */
export function rememberSeek(table, terms) {
  remember("seek", { table, terms });
}

/**
 * Go home, and make the seek that found this table again. If it was made on another device, seek
 * what the table plays.
 * @param {Table} table
 */
export function seekAgain({ id, game, options, seats, rated, clock }) {
  const last = recall("seek", { table: "", terms: {} });
  // This is not in the address, so that no link can start a search.
  remember("again", last.table === id ? last.terms : { game, options, seats, rated, clock });
  location.assign(`${base}/?seek=${encodeURIComponent(game)}`);
}

/** @returns {Terms | null} What `seekAgain` asked for, once. */
export function takeSeek() {
  const terms = recall("again", null);
  remember("again", null);
  return terms;
}
