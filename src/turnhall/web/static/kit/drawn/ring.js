/** Seats round a table. Each has two places, one for a wide board and one for a tall board. */

import { html, range } from "../svg.js";
import { panelled } from "./layout.js";

/** @import {Piece, Scene} from "./types.js" */
/** @typedef {{row: number, centre: number, width: number}} Place The last two are in percent. */

/** The most seats in the top row. */
const ACROSS = { wide: 4, tall: 3 };
/** A table of more seats than this gets a longer top row. */
const CROWD = 12;
const SIDE = 24.5;

/** @param {Piece} piece @param {Scene} scene */
export function ring(piece, scene) {
  const [centre, ...parts] = piece.parts ?? [];
  const own = parts.findIndex((part) => ownerOf(part) === scene.state.seat);
  const turned = [...parts.splice(Math.max(own, 0)), ...parts];
  const [middle, ...seats] = scene.inside({ ...piece, parts: [centre, ...turned] });
  const more = seats.length > CROWD ? 2 : 0;
  const [wide, tall] = [ACROSS.wide + more, ACROSS.tall + more / 2].map((across) =>
    arrange(seats.length, across),
  );
  const placed = seats.map((seat, index) => {
    const style = {
      ...styleOf("wide", wide.places[index]),
      ...styleOf("tall", tall.places[index]),
    };
    const isOwn = index === 0 && own >= 0;
    return html("div", { class: "drawn-place", "data-own": isOwn, style }, seat);
  });
  const style = { "--wide-rows": wide.rows, "--tall-rows": tall.rows };
  // A phone's page then puts its own list of players below the board.
  const listsPlayers = panelled(piece).length > 0;
  const marks = { "data-lists-players": listsPlayers, "data-crowd": more > 0 };
  const attributes = { class: "drawn-ring", style, ...marks };
  return html("div", attributes, html("div", { class: "drawn-centre" }, middle), placed);
}

/**
 * The seat of the first panel or player's name in a part.
 * @param {Piece | string} part
 * @returns {number | undefined}
 */
function ownerOf(part) {
  if (typeof part === "string") return undefined;
  if (["panel", "player"].includes(part.kind) && part.seat !== undefined) return part.seat;
  return part.parts?.map(ownerOf).find((seat) => seat !== undefined);
}

/**
 * Place the seats clockwise from the middle of the bottom row. `rows` is how many lie between the
 * top row and the bottom one.
 * @param {number} count
 * @param {number} across
 */
function arrange(count, across) {
  const bottom = count > 6 ? 3 : 1;
  const rest = count - bottom;
  const each = Math.max(Math.ceil((rest - across) / 2), rest > 2 ? 1 : 0);
  const [top, rows] = [rest - 2 * each, Math.max(each, 1)];
  /** @param {number} row @param {number} length @returns {Place[]} */
  function line(row, length) {
    const share = Math.min(100 / length, 36);
    const centre = (/** @type {number} */ index) => 50 + (index - (length - 1) / 2) * share;
    return range(length).map((index) => ({ row, centre: centre(index), width: share - 2 }));
  }
  /** @param {number} centre @returns {Place[]} */
  const side = (centre) => range(each).map((index) => ({ row: index + 2, centre, width: SIDE }));

  // The first seat is the viewer's, and gets more room.
  const first = { row: rows + 2, centre: 50, width: bottom > 1 ? 45 : 100 };
  const flank = (/** @type {number} */ centre) =>
    bottom > 1 ? [{ row: rows + 2, centre, width: 26 }] : [];
  const [left, right] = [side(SIDE / 2).reverse(), side(100 - SIDE / 2)];
  return { rows, places: [first, ...flank(13), ...left, ...line(1, top), ...right, ...flank(87)] };
}

/** @param {string} shape @param {Place} place */
function styleOf(shape, { row, centre, width }) {
  return {
    [`--${shape}-row`]: row,
    [`--${shape}-left`]: `${centre - width / 2}%`,
    [`--${shape}-width`]: `${width}%`,
  };
}
