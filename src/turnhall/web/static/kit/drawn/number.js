/** A control for any number in a range: a box to type in, a slider and shortcuts. */

import { html } from "../svg.js";

/** @import {Piece, Scene} from "./types.js" */

/** @param {Piece} piece @param {Scene} scene */
export function numberBox(piece, scene) {
  const { turn } = scene;
  const { least = 0, most = 0, step, path } = piece.value;
  /** @type {[string, number | null][]} */
  const shortcuts = piece.value.shortcuts;
  const disabled = !(piece.moves && turn.canMove);
  const [typed, type] = scene.recall(turn.typed, piece.moves ? `${least}` : "");
  const shared = {
    min: least,
    max: most,
    step,
    disabled,
    oninput: (/** @type {Event & {target: HTMLInputElement}} */ event) => type(event.target.value),
  };

  const buttons = shortcuts.map(([name, number]) => {
    const attributes = { "aria-pressed": typed === `${number}`, disabled };
    return html("button", { ...attributes, onclick: () => type(`${number}`) }, name);
  });
  const slider = html("input", {
    type: "range",
    ...shared,
    value: typed || least,
    "aria-label": piece.label,
  });
  const box = html("input", {
    type: "number",
    ...shared,
    value: typed,
    required: true,
    inputmode: least < 0 ? null : "numeric",
    "aria-label": piece.label,
    style: { "--digits": Math.max(4, `${least}`.length, `${most}`.length) },
    onfocus: (event) => event.target.select(),
  });

  /** The browser has already refused a number that is not in the range. @param {Event} event */
  function submit(event) {
    event.preventDefault();
    const move = withNumber(piece.moves?.[0], path, Number(typed));
    if (turn.allows(move)) turn.send(move);
  }
  const confirm = html("button", { class: "primary", disabled }, piece.label);
  return html(
    "div",
    { class: "drawn-number" },
    html("div", { class: "drawn-options" }, buttons, slider),
    html("div", {}, scene.inside(piece), html("form", { onsubmit: submit }, confirm, box)),
  );
}

/**
 * A copy of a move, with this number at the end of the path.
 * @param {any} move
 * @param {(string | number)[] | null} path Null if there is only the one move.
 * @param {number} number
 * @returns {unknown}
 */
function withNumber(move, path, number) {
  if (!path) return move;
  if (path.length === 0) return number;
  const [key, ...rest] = path;
  return Object.assign(structuredClone(move), { [key]: withNumber(move[key], rest, number) });
}
