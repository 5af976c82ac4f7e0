/** What every kind of piece shares: its colour, its name for a screen reader, and being chosen. */

import { colourOf, nameOf } from "../colours.js";
import { tintOf } from "../tints.js";
import { explained } from "./tips.js";

/** @import {Attributes} from "../svg.js" */
/** @import {Turn} from "./turn.js" */
/** @import {Piece, Scene} from "./types.js" */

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
  const { kind, label, seat, colour, value, lit } = piece;
  const inside = (piece.parts ?? []).map((part) => spoken(part, scene));
  const owner = seat === undefined ? colour : nameOf(scene.state.players, seat);
  /** @type {Record<string, unknown[]>} */
  const kinds = {
    die: [colour, value ?? "hidden die"],
    dice: [allHidden(piece) ? `${inside.length || "no"} hidden dice` : `dice ${inside.join(", ")}`],
    card: piece.parts ? [owner, ...inside, value && `of ${value}`] : [owner, "face-down card"],
    pile: [`pile of ${value}`, ...inside.map((top) => `topped by ${top}`)],
  };
  if (kind === "picture") {
    const own = [owner, label ?? "picture"].filter(Boolean).join(" ");
    return [own, ...inside, lit && "highlighted"].filter(Boolean).join(", ");
  }
  const said = label ?? (kinds[kind] ?? [owner, ...inside]).filter((part) => part || part === 0);
  return [[said].flat().join(" "), lit && "highlighted"].filter(Boolean).join(", ");
}

/** @param {Piece} dice */
function allHidden({ parts = [] }) {
  return parts.every((die) => typeof die !== "string" && die.value === undefined);
}
