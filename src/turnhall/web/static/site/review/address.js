/** Keeps a variation in the page's address, so that a reload or a link brings it back. */

/** @import {Entry, Sheet} from "./types.js" */
import { base } from "../page.js";

/**
 * @param {string} game
 * @param {Sheet} sheet
 */
export const boardPath = (game, sheet) =>
  `${base}/analysis/${encodeURIComponent(game)}#${pack(sheet)}`;

/** @param {Sheet} sheet */
export function pack({ options, seats, seed, log, players, outcome }) {
  const short = log.map((entry) => (entry.kind === "move" ? [entry.seat, entry.move] : entry));
  const text = JSON.stringify({ options, seats, seed, log: short, players, outcome });
  const bytes = Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte));
  return btoa(bytes.join("")).replaceAll("=", "");
}

/**
 * Read a variation from a link, or null if the link is damaged. The server checks the moves.
 * @param {string} hash
 * @returns {Sheet | null}
 */
export function unpack(hash) {
  try {
    const bytes = Uint8Array.from(atob(decodeURIComponent(hash)), (char) => char.charCodeAt(0));
    const sheet = JSON.parse(new TextDecoder().decode(bytes));
    /** @param {Entry | [number, unknown]} item */
    const entry = (item) =>
      Array.isArray(item) ? { kind: "move", seat: item[0], move: item[1] } : item;
    const players = sheet.players?.map((/** @type {unknown} */ name) => name && `${name}`);
    return Number.isInteger(sheet.seats) ? { ...sheet, players, log: sheet.log.map(entry) } : null;
  } catch {
    return null;
  }
}

/** Make a seed for a free board, so that a game of chance is dealt afresh. */
export const newSeed = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(16);
