/** Lays out any view as lists and tables. */

import { chip, colourOf, nameOf } from "./colours.js";
import { tr } from "./language.js";
import { html, range } from "./svg.js";
import { fieldName, holdsSeat, isRecord, isSeat, words } from "./words.js";

/** @import {Child} from "./svg.js" */
/** @import {Player} from "./types.js" */

const BOARD_FIELD = /^(board|cells|grid|squares)$/;
const SEATS_FIELD = /^(out|active|winners)$/;
const BY_SEAT_FIELD = /^(scores|points|hands|hand_sizes|lives|players)$|_(by|per)_seat$/;

/** A longer list is written as text, since an element for each item would be slow to draw. */
const MOST_TILES = 500;

/**
 * @param {unknown} value
 * @param {Player[]} players
 * @param {string} [field] The name that the value goes by, which hints at what it is.
 * @param {string} [game] Whose translations to use, if any.
 * @returns {Child}
 */
export function outline(value, players, field = "", game = undefined) {
  if (Array.isArray(value) && value.length > 0) return list(value, players, field, game);
  if (isRecord(value) && Object.keys(value).length > 0) {
    const entries = Object.entries(value);
    return pairs(
      entries.map(([name, part]) => [fieldName(name, game), outline(part, players, name, game)]),
    );
  }
  if (holdsSeat(field) && isSeat(value, players)) return player(value, players);
  const isEmpty = typeof value === "object";
  return html("span", { class: isEmpty ? "generic-none" : null }, words(value, players, game));
}

/**
 * @param {unknown[]} items
 * @param {Player[]} players
 * @param {string} field
 * @param {string} [game]
 * @returns {Child}
 */
function list(items, players, field, game) {
  if (BY_SEAT_FIELD.test(field) && items.length === players.length) {
    return pairs(
      items.map((item, seat) => [player(seat, players), outline(item, players, "", game)]),
    );
  }
  if (SEATS_FIELD.test(field) && items.every((item) => isSeat(item, players))) {
    return tiles(items.map((seat) => player(seat, players)));
  }
  if (items.every(isPlain)) {
    const side = Math.sqrt(items.length);
    if (BOARD_FIELD.test(field) && Number.isInteger(side)) {
      const rows = range(side).map((row) => items.slice(row * side, (row + 1) * side));
      return board(rows, players, true);
    }
    if (items.length > MOST_TILES) return words(items, players, game);
    return tiles(items.map((item) => outline(item, players, "", game)));
  }
  if (items.every(Array.isArray) && BOARD_FIELD.test(field) && items.flat().every(isPlain)) {
    return board(items, players, false);
  }
  if (items.every(isRecord) && new Set(items.map((item) => `${Object.keys(item)}`)).size === 1) {
    return table(items, players, game);
  }
  return pairs(items.map((item, index) => [index, outline(item, players, "", game)]));
}

/** @param {unknown} value */
function isPlain(value) {
  return value === null || typeof value !== "object";
}

/** @param {number} seat @param {Player[]} players */
function player(seat, players) {
  const name = html("bdi", {}, players[seat].name);
  return html("span", { class: "generic-player" }, chip(colourOf(players, seat)), name);
}

/** @param {[Child, Child][]} entries */
function pairs(entries) {
  const rows = entries.map(([name, value]) =>
    html("div", {}, html("dt", {}, name), html("dd", {}, value)),
  );
  return html("dl", {}, rows);
}

/** @param {Child[]} items */
function tiles(items) {
  const children = items.map((item) => html("li", {}, item));
  return html("ul", { class: "generic-tiles" }, children);
}

/**
 * Draw records that have the same fields as rows and columns.
 * @param {Record<string, unknown>[]} items
 * @param {Player[]} players
 * @param {string} [game]
 */
function table(items, players, game) {
  const fields = Object.keys(items[0]);
  const head = ["#", ...fields].map((field) =>
    html("th", { scope: "col" }, fieldName(field, game)),
  );
  const rows = items.map((item, index) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, index),
      fields.map((field) => html("td", {}, outline(item[field], players, field, game))),
    ),
  );
  return html("table", {}, html("tr", {}, head), rows);
}

/**
 * Draw rows of cells. If all are seats or empty, a seat is drawn as its player's piece.
 * @param {unknown[][]} rows
 * @param {Player[]} players
 * @param {boolean} numbered Whether an empty cell shows its index, which is often its move.
 */
function board(rows, players, numbered) {
  const ofSeats = players.length > 1 && rows.flat().every((v) => v === null || isSeat(v, players));
  /** @param {unknown} value @param {number} index @returns {Child | Child[]} */
  function content(value, index) {
    if (value === null) return [html("small", {}, numbered && index), unseen(` ${tr("empty")}`)];
    if (!(ofSeats && isSeat(value, players))) return `${value}`;
    return [chip(colourOf(players, value)), unseen(nameOf(players, value))];
  }
  const lines = rows.map((row, r) => {
    const cells = row.map((value, c) => html("td", {}, content(value, r * row.length + c)));
    return html("tr", {}, cells);
  });
  return html("table", { class: "generic-board" }, lines);
}

/** @param {string} text */
function unseen(text) {
  return html("span", { class: "sr-only" }, text);
}
