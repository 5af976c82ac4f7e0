/** Put a Python board's drawing into the reader's language. */

import { gameText, language, tr } from "../language.js";
import { phrasebookOf } from "../phrasebook.js";

/** @import {State} from "../types.js" */
/** @import {Piece} from "./types.js" */

/** What the helpers of `turnhall.board` write by themselves. */
const USUAL = new Map([
  ["Board", tr("Board")],
  ["Total", tr("Total")],
  ["face-down card", tr("face-down card")],
]);
/** A board knows a new drawing by its identity. @type {WeakMap<object, object>} */
const done = new WeakMap();

/** @param {State} state @param {string} game @returns {State["board"]} */
export function translatedBoard({ board, view }, game) {
  const phrasebook = phrasebookOf(game);
  if (!board || language === "en") return board;
  // A drawing is made from the view alone, so whatever a player typed is in there.
  const typed = new Set(phrasebook.isTyped ? textsIn(view) : []);
  /** @param {string} text */
  const say = (text) => {
    if (typed.has(text)) return text;
    return (!phrasebook.has(text) && USUAL.get(text)) || gameText(text, game);
  };
  if (!done.has(board)) done.set(board, { ...board, piece: translated(board.piece, say) });
  return done.get(board);
}

/** @param {Piece} piece @param {(text: string) => string} say @returns {Piece} */
function translated(piece, say) {
  /** @param {Piece | string} part */
  const inner = (part) => (typeof part === "string" ? say(part) : translated(part, say));
  const { kind, parts, closer, label, tip, value } = piece;
  const made = { ...piece };
  if (parts) made.parts = parts.map(inner);
  if (Array.isArray(closer)) made.closer = closer.map(inner);
  // "value" is how a chooser says that its field has no name.
  if (label && !(kind === "field" && label === "value")) made.label = say(label);
  if (tip) made.tip = say(tip);
  if (["text_box", "die"].includes(kind) && typeof value === "string") made.value = say(value);
  if (kind === "number_box") {
    /** @type {[string, number][]} */
    const shortcuts = value.shortcuts;
    made.value = { ...value, shortcuts: shortcuts.map(([name, number]) => [say(name), number]) };
  }
  return made;
}

/** @param {unknown} value @returns {string[]} */
function textsIn(value) {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.entries(value).flat().flatMap(textsIn) : [];
}
