/** The choice between moves that have the same steps, as in a promotion. */

import { tr } from "../language.js";
import { html, set } from "../svg.js";
import { isRecord, words } from "../words.js";
import { spacedOut } from "./layout.js";
import { chosenAt, spoken } from "./looks.js";
import { keyOf } from "./turn.js";

/** @import {Turn} from "./turn.js" */
/** @import {Piece, Scene} from "./types.js" */

/** In pixels, from the piece and from the window's edge. */
const GAP = 6;

/** A button for each move that the steps so far could mean. @param {Scene} scene */
export function endings(scene) {
  const { turn, state } = scene;
  const moves = turn.complete;
  if (moves.length === 0) return null;
  const named = choicesIn(state.board.piece).flatMap(({ label, parts = [] }) =>
    /** @type {Piece[]} */ (parts).map((option) => ({ label, option, key: keyOf(option.value) })),
  );
  const found = moves.map((move) => named.find(({ key }) => key === keyOf(move)));
  const buttons = moves.map((move, index) => {
    const [option, onclick] = [found[index]?.option, () => turn.send(move)];
    const plain =
      moves.length > 1 ? words(distinctive(move, moves), state.players, state.game) : tr("Done");
    if (!option) return html("button", { class: "primary", onclick }, plain);
    const attributes = { class: "drawn-button", "aria-label": spoken(option, scene), onclick };
    return html("button", attributes, spacedOut(option, scene));
  });
  const title = found.find(Boolean)?.label;
  const group = { role: "group", "aria-label": title ?? tr("Finish the move") };
  return html(
    "div",
    // It may cover the board only if no more steps can be chosen there.
    { class: "drawn-row drawn-endings", popover: !turn.canGoOn && "manual", ...group },
    title && html("p", { "aria-hidden": true }, title),
    buttons,
    html("button", { onclick: () => turn.cancel() }, tr("Cancel")),
  );
}

/** Float the choice beside the piece that was chosen last. */
export function placeEndings(/** @type {HTMLElement} */ table, /** @type {Turn} */ turn) {
  const menu = table.querySelector(".drawn-endings[popover]");
  if (!(menu instanceof HTMLElement)) return;
  menu.togglePopover(true);
  const { left, right, top, bottom } = (
    chosenAt(turn.steps - 1, table, turn) ?? table
  ).getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = menu;
  const room = document.documentElement;
  /** @param {number} wanted @param {number} most */
  const within = (wanted, most) => Math.max(GAP, Math.min(wanted, most - GAP));
  const fitsBelow = bottom + height + 2 * GAP <= room.clientHeight;
  const x = within((left + right - width) / 2, room.clientWidth - width);
  const y = within(fitsBelow ? bottom + GAP : top - GAP - height, room.clientHeight - height);
  set(menu, { style: { translate: `${x + scrollX}px ${y + scrollY}px` } });
}

/** @param {Piece | string} piece @returns {Piece[]} */
function choicesIn(piece) {
  if (typeof piece === "string") return [];
  return piece.kind === "choices" ? [piece] : (piece.parts ?? []).flatMap(choicesIn);
}

/** A move, less the parts that all of these moves share. @param {any} move @param {any[]} moves */
function distinctive(move, moves) {
  if (!(isRecord(move) || Array.isArray(move))) return move;
  const own = Object.entries(move).filter(([name, part]) =>
    moves.some((other) => JSON.stringify(other?.[name]) !== JSON.stringify(part)),
  );
  const isWord = own.length === 1 && typeof own[0][1] === "string";
  return isWord || Array.isArray(move) ? own.map(([, part]) => part) : Object.fromEntries(own);
}
