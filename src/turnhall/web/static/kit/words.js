/** Plain words for the moves and events of a game that we know nothing about. */

import { gameText, tr } from "./language.js";
import { phrasebookOf } from "./phrasebook.js";

/** @import {Line, Player, Setting} from "./types.js" */

// Only a field's name can tell a seat from any other small number, so these are the plain cases.
const SEAT_FIELD = /^(.+_)?(seat|player|owner|winner|loser|dealer|leader)$|^to_move$/;

/** @param {unknown} value @returns {value is Record<string, unknown>} */
export function isRecord(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** @param {unknown} value @param {Player[]} players @returns {value is number} */
export function isSeat(value, players) {
  return typeof value === "number" && value in players;
}

/** @param {string} field */
export function holdsSeat(field) {
  return SEAT_FIELD.test(field);
}

/** Split a name into words: "to_move" and "toMove" are both "to move". @param {string} name */
export function spaced(name) {
  return name.replace(/_+/g, " ").replace(/(?<=[a-z])[A-Z]/g, (cap) => ` ${cap.toLowerCase()}`);
}

/** A field's name, in the reader's language. @param {string} field @param {string} [game] */
export const fieldName = (field, game) => spaced(game ? gameText(field, game) : field);

/**
 * Any value on one line: `{type: "bid", count: 3, face: 5}` is "bid: count 3, face 5".
 * @param {unknown} value
 * @param {Player[]} players
 * @param {string} [game] Whose translations to use, if any.
 * @returns {string}
 */
export function words(value, players, game) {
  /** @param {unknown} part */
  const inner = (part) => {
    const text = words(part, players, game);
    return typeof part === "object" && text.includes(" ") ? `(${text})` : text;
  };
  if (Array.isArray(value)) return value.map(inner).join(", ") || tr("none");
  if (typeof value === "boolean") return value ? tr("yes") : tr("no");
  if (typeof value === "string") {
    if (!value.trim()) return JSON.stringify(value);
    return game && !phrasebookOf(game).isTyped ? gameText(value, game) : value;
  }
  if (!isRecord(value)) return `${value ?? tr("none")}`;

  const kind = typeof value.type === "string" ? fieldName(value.type, game) : "";
  const fields = Object.entries(value)
    .filter(([field]) => !(kind && field === "type"))
    .map(([field, part]) => {
      const text = holdsSeat(field) && isSeat(part, players) ? players[part].name : inner(part);
      return `${fieldName(field, game)} ${text}`;
    });
  return [kind, fields.join(", ")].filter(Boolean).join(": ") || tr("none");
}

/**
 * A line for any event. One with a `seat` is credited to that player.
 * @param {unknown} event
 * @param {Setting} setting
 * @returns {Line}
 */
export function describe(event, { players, game }) {
  /** A sentence is the game's own, even where players type. @param {unknown} text */
  const told = (text) =>
    game && typeof text === "string" && text.trim()
      ? gameText(text, game)
      : words(text, players, game);
  if (!isRecord(event)) return { text: told(event) };
  /** @param {Record<string, unknown>} fields */
  const said = (fields) => {
    const only = Object.keys(fields).join();
    if (only === "text,player" && isSeat(fields.player, players)) {
      return `${told(fields.text)} ${players[fields.player].name}`;
    }
    if (only === "text") return told(fields.text);
    return words(only === "move" ? fields.move : fields, players, game);
  };
  const { seat, ...rest } = event;
  return isSeat(seat, players) ? { seat, text: said(rest) } : { text: said(event) };
}
