/** Text, and the boxes that arrange other pieces. */

import { chip, colourOf } from "../colours.js";
import { tr, trc } from "../language.js";
import { emptyChip, seatTag } from "../seats.js";
import { html } from "../svg.js";
import { countdown, deadlineOf } from "../timers.js";
import { choosable, looks } from "./looks.js";

/** @import {Piece, Scene} from "./types.js" */

const REMARKS = { won: trc("beside a name", "won"), out: trc("beside a name", "out") };

/** @param {Piece} piece @param {Scene} scene */
export function line(piece, scene) {
  return html("p", { class: `drawn-line drawn-${piece.kind}` }, spacedOut(piece, scene));
}

/** A piece's parts, with spaces between them. @param {Piece} piece @param {Scene} scene */
export function spacedOut(piece, scene) {
  return scene.inside(piece).flatMap((part, index) => (index ? [" ", part] : [part]));
}

/** @param {Piece} piece @param {Scene} scene */
export function box(piece, scene) {
  return html("div", { class: `drawn-${piece.kind}` }, apart(piece, scene));
}

/** @param {Piece} piece @param {Scene} scene */
export function hand(piece, scene) {
  const slots = scene.inside(piece).map((card) => html("span", {}, card));
  return html("div", { class: "drawn-hand" }, slots);
}

/** @param {Piece} piece @param {Scene} scene */
export function player({ seat = 0 }, scene) {
  const deadline = scene.unshown.delete(seat) && deadlineOf(scene.state, seat);
  return html("span", { class: "drawn-player" }, who(seat, scene), deadline && countdown(deadline));
}

/** @param {number} seat @param {Scene} scene */
export function who(seat, { state }) {
  if (state.empty?.includes(seat)) return [emptyChip(), html("bdi", {}, tr("Free seat"))];
  const whole = state.players[seat]?.name ?? tr("Player {number}", { number: seat + 1 });
  // Where a name is cut short, its number is what tells "Easy bot 12" from "Easy bot 13".
  const [start, number] = whole.split(/(?= \d{1,4}$)/);
  const name = html(
    "bdi",
    {},
    number ? [html("span", {}, start), html("span", {}, number)] : whole,
  );
  const colour = colourOf(state.players, seat);
  return [chip(colour, { "data-shows": colour.name }), name];
}

/** The seats that have a panel, anywhere in this piece. @param {Piece | string} piece */
export function panelled(piece) {
  if (typeof piece === "string") return [];
  /** @type {number[]} */
  const inside = (piece.parts ?? []).flatMap(panelled);
  return piece.kind === "panel" && piece.seat !== undefined ? [piece.seat, ...inside] : inside;
}

/** @param {Piece} piece @param {Scene} scene */
export function panel(piece, scene) {
  const { seat, label } = piece;
  const { state } = scene;
  const standing = seat === undefined ? null : standingOf(seat, scene);
  const remark = (standing === "won" || standing === "out") && REMARKS[standing];
  const you = seat === state.seat ? trc("beside a name", "you") : "";
  const aside = remark && html("span", { class: "drawn-remark" }, you && ", ", remark);
  const deadline = deadlineOf(state, seat ?? null);
  const title = html(
    "p",
    { class: "drawn-title" },
    seat !== undefined && html("span", { class: "drawn-player" }, who(seat, scene)),
    seat !== undefined && seatTag(state, seat),
    label && html("span", {}, label),
    (you || aside) && html("small", {}, you, aside),
  );
  const control = choosable(piece, scene);
  const attributes = { ...looks(piece, scene), "data-standing": standing };
  const role = control && { role: "button", tabindex: 0, ...control };
  return html(
    "div",
    { ...attributes, ...role },
    title.hasChildNodes() && title,
    apart(piece, scene),
    deadline && countdown(deadline),
  );
}

/** @param {number} seat @param {Scene} scene */
export function standingOf(seat, { state }) {
  if (state.empty?.includes(seat)) return "empty";
  const places = state.outcome?.places ?? [];
  if (places[seat] === 1 && (places.length === 1 || places.some((place) => place > 1)))
    return "won";
  if (state.out?.includes(seat)) return "out";
  return state.active.includes(seat) && !state.excused?.includes(seat) ? "active" : null;
}

/** A box's parts, with each run of bare text in an element so that it is laid out alone. */
export function apart(/** @type {Piece} */ piece, /** @type {Scene} */ scene) {
  return scene.inside(piece).map((part) => (typeof part === "string" ? html("p", {}, part) : part));
}
