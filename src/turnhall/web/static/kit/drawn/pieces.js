/** Tokens, dice and cards. */

import { piece as disc, mark } from "../colours.js";
import { html, svg } from "../svg.js";
import { spacedOut } from "./layout.js";
import { sizeOfWords, sizeToFit, widthOf } from "./lettering.js";
import { choosable, looks, spoken, tint } from "./looks.js";

/** @import {Child} from "../svg.js" */
/** @import {Piece, Scene} from "./types.js" */

/** Where the pips of each face go, on a square of three by three. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
/** The selector after each sign keeps a phone from drawing it as an emoji. */
const SUITS = { spades: "♠\ufe0e", hearts: "♥\ufe0e", diamonds: "♦\ufe0e", clubs: "♣\ufe0e" };
const PLAIN = { name: "", fill: "#e9e1cf", ink: "#26231e", mark: "", markName: "" };
const BOX = "-1 -1 2 2";
/** A card's text goes in its corner too, if it is no longer than this. */
const CORNER = 3;
/** As a share of a card's width. */
const LARGEST_WORDS = 0.3;

/** @type {WeakMap<Scene, number>} */
const cardWords = new WeakMap();

/** @param {Piece} piece @param {Scene} scene */
export function token(piece, scene) {
  const colour = tint(piece, scene) ?? PLAIN;
  if (!piece.parts) return thing(piece, scene, svg("svg", { viewBox: BOX }, disc(colour, 1)));
  const badge = mark(colour, 1, { transform: "translate(0 .66) scale(.17)" });
  const words = inscribed(piece.parts.join(" "), colour.ink, colour.mark ? -0.12 : 0);
  const face = svg("svg", { viewBox: BOX }, disc({ ...colour, mark: "" }, 1), words, badge);
  return thing(piece, scene, face);
}

/** @param {Piece} piece @param {Scene} scene */
export function die(piece, scene) {
  const { value } = piece;
  const pips = typeof value === "number" && value > 0 && PIPS[value];
  const pip = (/** @type {number} */ place) =>
    svg("circle", { cx: ((place % 3) - 1) / 2, cy: (Math.floor(place / 3) - 1) / 2, r: 0.185 });
  const marks = pips ? pips.map(pip) : inscribed(`${value ?? "?"}`, "currentColor", 0);
  const face = svg("svg", { viewBox: BOX, "data-hidden": value === undefined }, marks);
  return thing(piece, scene, face);
}

/** @param {Piece} piece @param {Scene} scene */
export function dice(piece, scene) {
  const name = { role: "img", "aria-label": spoken(piece, scene) };
  return html("span", { class: "drawn-dice", ...name }, scene.inside(piece));
}

/** @param {Piece} piece @param {Scene} scene */
export function card(piece, scene) {
  if (!piece.parts) return thing(piece, scene, html("span", { class: "drawn-back" }));
  const [first, more] = piece.parts;
  if (typeof first === "object" && first.kind === "picture" && !more) {
    const side = `drawn-${first.value.is_back ? "back" : "face"} drawn-pictured`;
    return thing(piece, scene, html("span", { class: side }, scene.inside(piece)));
  }
  const suit = SUITS[/** @type {keyof typeof SUITS} */ (piece.value)];
  const index = indexOf(piece);
  const corner = html("span", { class: "drawn-corner", "data-text": `${index}\n${suit ?? ""}` });
  const size = index ? 1 / (suit ? 1 : widthOf(index)) : sizeOnCards(piece, scene);
  const middle = html(
    "span",
    { class: "drawn-middle", style: { "--words": size } },
    index && suit ? suit : [...spacedOut(piece, scene), suit],
  );
  const attributes = { class: "drawn-face", "data-suit": piece.value };
  return thing(piece, scene, html("span", attributes, index ? corner : null, middle));
}

/** A card's text, if it is short enough to go in the corner too. @param {Piece} card */
function indexOf({ parts = [] }) {
  const words = parts.every((part) => typeof part === "string") ? parts.join(" ") : "";
  return [...words].length <= CORNER ? words : "";
}

/** The size of the words on this card, and on all others. @param {Piece} piece @param {Scene} scene */
function sizeOnCards(piece, scene) {
  /** @param {Piece | string} part @returns {Piece[]} */
  function worded(part) {
    if (typeof part === "string") return [];
    return part.kind === "card" && !indexOf(part) ? [part] : (part.parts ?? []).flatMap(worded);
  }
  const shared =
    cardWords.get(scene) ?? sizeOfWords("cards", worded(scene.state.board.piece), scene);
  cardWords.set(scene, shared);
  // A card that is only in a closer look may have more to say than those on the board.
  return Math.min(shared, sizeToFit(piece), LARGEST_WORDS);
}

/** @param {Piece} piece @param {Scene} scene */
export function pile(piece, scene) {
  const top = piece.parts ? scene.inside(piece) : piece.value > 0 && card({ kind: "card" }, scene);
  const count = html("span", { class: "drawn-count", "data-text": piece.value });
  const depth = Math.min(piece.value, 2);
  return thing(piece, scene, html("span", { "data-depth": depth }, top, count));
}

/**
 * Draw a piece as a picture, or as a button if it is tied to a move.
 * @param {Piece} piece
 * @param {Scene} scene
 * @param {HTMLElement | SVGElement} face
 */
function thing(piece, scene, face) {
  const control = choosable(piece, scene);
  const role = control ? { role: "button", tabindex: 0, ...control } : { role: "img" };
  face.ariaHidden = "true";
  for (const inner of face.querySelectorAll("[role=img]")) inner.removeAttribute("tabindex");
  face.dataset.shows = JSON.stringify([piece.kind, piece.parts, piece.value, tint(piece, scene)]);
  return html(
    "span",
    { ...looks(piece, scene), ...role, "aria-label": spoken(piece, scene) },
    face,
  );
}

/** Text that fits a round or square face. @returns {Child} */
function inscribed(/** @type {string} */ text, /** @type {string} */ ink, /** @type {number} */ y) {
  const size = Math.min(1.15, 1.55 / widthOf(text));
  // Set large and scaled down, since a browser may refuse tiny type.
  const transform = `translate(0 ${y}) scale(${size / 100})`;
  return svg("text", { fill: ink, "font-size": 100, transform }, text);
}
