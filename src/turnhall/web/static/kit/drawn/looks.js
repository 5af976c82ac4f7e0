/** What every kind of piece shares: its colour, its name for a screen reader, and being chosen. */

import { colourOf, colourWord, nameOf } from "../colours.js";
import { tr, trc, trn } from "../language.js";
import { tintOf } from "../tints.js";
import { explained } from "./tips.js";

/** @import {Attributes} from "../svg.js" */
/** @import {Turn} from "./turn.js" */
/** @import {Piece, Scene} from "./types.js" */

/** @type {Record<string, string>} */
const SUITS = {
  clubs: trc("suit", "clubs"),
  diamonds: trc("suit", "diamonds"),
  hearts: trc("suit", "hearts"),
  spades: trc("suit", "spades"),
};

/** @param {Piece} piece @param {Scene} scene */
export function tint({ colour, seat }, { state }) {
  if (colour) return tintOf(colour);
  return seat === undefined ? undefined : colourOf(state.players, seat);
}

/** The attributes of a piece's element. @param {Piece} piece @param {Scene} scene */
export function looks(piece, scene) {
  const colour = tint(piece, scene);
  return {
    class: `drawn-${piece.kind}`,
    "data-key": piece.key,
    "data-lit": piece.lit,
    "data-in-hand": piece.in_hand,
    "data-tinted": Boolean(colour),
    style: colour && { "--fill": colour.fill, "--ink": colour.ink },
    ...explained(piece),
  };
}

/**
 * The attributes that make a piece choosable, if it is tied to a move.
 * @param {Piece} piece
 * @param {Scene} scene
 * @returns {Attributes | null}
 */
export function choosable(piece, { turn }) {
  if (!(piece.moves || piece.steps)) return null;
  const role = turn.roleOf(piece);
  /** @param {Event} event */
  function choose(event) {
    event.preventDefault();
    event.stopPropagation();
    turn.choose(piece);
  }
  return {
    getPiece: () => piece,
    "data-role": role,
    "data-ahead": turn.isAhead(piece),
    "aria-disabled": !role,
    "aria-pressed": role === "chosen" || (role === "start" ? false : null),
    // The second half of a double click would take back the step that the first half took.
    onclick: (event) =>
      (role === "chosen" && event.pointerType === "mouse" && event.detail > 1) || choose(event),
    onkeydown: (event) => {
      if (["Enter", " "].includes(event.key) && !event.repeat) choose(event);
    },
  };
}

/** The piece that a choosable element draws. @param {Element | null} element @returns {Piece | undefined} */
export function pieceOf(element) {
  return element && Reflect.get(element, "getPiece")?.();
}

/** The element that was chosen as that step. @param {number} step @param {Element} board @param {Turn} turn */
export function chosenAt(step, board, turn) {
  return [...board.querySelectorAll("[data-role]")].find((element) => {
    const piece = pieceOf(element);
    return piece && turn.isStep(piece, step);
  });
}

/**
 * Describe a piece in words, for a screen reader.
 * @param {Piece | string} piece
 * @param {Scene} scene
 * @returns {string}
 */
export function spoken(piece, scene) {
  if (typeof piece === "string") return piece;
  const { kind, label, seat, value, lit } = piece;
  const inside = (piece.parts ?? []).map((part) => spoken(part, scene));
  const colour = piece.colour && colourWord(piece.colour);
  const owner = seat === undefined ? colour : nameOf(scene.state.players, seat);
  const mood = lit && tr("highlighted");
  if (kind === "picture") {
    const own = [owner, label ?? tr("picture")].filter(Boolean).join(" ");
    return [own, ...inside, mood].filter(Boolean).join(", ");
  }
  /** @type {Record<string, () => unknown[]>} */
  const kinds = {
    die: () => [colour, value ?? tr("hidden die")],
    dice: () => [diceWords(piece, inside)],
    card: () => [owner, piece.parts ? cardWords(inside.join(" "), value) : tr("face-down card")],
    pile: () => [
      inside.length
        ? tr("pile of {size} topped by {top}", { size: value, top: inside.join(" ") })
        : tr("pile of {size}", { size: value }),
    ],
  };
  const said =
    label ?? (kinds[kind]?.() ?? [owner, ...inside]).filter((part) => part || part === 0);
  return [[said].flat().join(" "), mood].filter(Boolean).join(", ");
}

/** @param {Piece} dice @param {string[]} faces */
function diceWords({ parts = [] }, faces) {
  if (parts.length === 0) return tr("no hidden dice");
  return parts.every((die) => typeof die !== "string" && die.value === undefined)
    ? trn("{count} hidden die", "{count} hidden dice", parts.length)
    : tr("dice {faces}", { faces: faces.join(", ") });
}

/** @param {string} rank @param {string | undefined} suit */
function cardWords(rank, suit) {
  return suit ? trc("card", "{rank} of {suit}", { rank, suit: SUITS[suit] }) : rank;
}
