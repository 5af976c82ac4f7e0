/** Buttons, choosers, checklists and boxes to type in. */

import { readMove } from "../generic.js";
import { tr } from "../language.js";
import { html } from "../svg.js";
import { spaced, words } from "../words.js";
import { spacedOut } from "./layout.js";
import { choosable, looks, spoken } from "./looks.js";

/** @import {Piece, Scene} from "./types.js" */

/** A field with more numbers than this gets a slider. */
const MOST_NUMBERS = 6;

/** @param {Piece} piece @param {Scene} scene */
export function button(piece, scene) {
  const idle = piece.closer ? { "aria-haspopup": "dialog" } : { "aria-disabled": true };
  const control = choosable(piece, scene) ?? idle;
  const attributes = { ...looks(piece, scene), ...control, "aria-label": piece.label };
  return html("button", attributes, html("span", {}, spacedOut(piece, scene)));
}

/** @param {Piece} piece @param {Scene} scene */
export function chooser(piece, scene) {
  const { turn } = scene;
  const fields = /** @type {(Piece & {parts: Piece[]})[]} */ (piece.parts ?? []);
  const moves = piece.moves ?? [];
  /** @type {number[][]} For each move, its option in each field. */
  const picks = piece.value;
  const [picked, pick] = scene.recall(turn.picks, 0);
  const now = picks[picked] ?? picks[0];
  const move = moves[picks.indexOf(now)];

  /** Set one field, and change the others as little as it takes to make a move. */
  function choose(/** @type {number} */ field, /** @type {number} */ option) {
    /** @param {number[]} other */
    const distance = (other) => other.reduce((sum, at, n) => sum + Math.abs(at - now[n]), 0);
    const fitting = picks.filter((other) => other[field] === option);
    const [nearest] = fitting.sort((a, b) => distance(a) - distance(b));
    if (nearest) pick(picks.indexOf(nearest));
  }

  const rows = fields.map(({ label = "", parts }, field) => {
    const name = label === "value" ? `${piece.label}` : spaced(label);
    const isNumber = (/** @type {Piece} */ option) =>
      option.parts?.every((part) => typeof part === "string" && /\d/.test(part));
    const control = parts.length > MOST_NUMBERS && parts.every(isNumber) ? slider : options;
    return html(
      "div",
      { class: "drawn-field", role: "group", "aria-label": name },
      label !== "value" && html("span", { "aria-hidden": true }, name),
      control(name, parts, now[field], (option) => choose(field, option), scene),
    );
  });
  const chosen = fields.map(({ parts }, field) => parts[now[field]]);
  const summary = chosen.flatMap((option) => [html("span", {}, scene.inside(option)), " "]);
  const confirm = { class: "primary", ...choosable({ kind: "button", moves: [move] }, scene) };
  const said = [piece.label, ...chosen.map((option) => spoken(option, scene))].join(" ");
  const submit = html("button", { ...confirm, "aria-label": said }, `${piece.label} `, summary);
  return html("div", { class: "drawn-chooser" }, rows, submit);
}

/** @param {Piece} piece @param {Scene} scene */
export function checklist(piece, scene) {
  const all = /** @type {Piece[]} */ (piece.parts ?? []);
  /** @type {number[][]} For each move, its options. */
  const picks = piece.value;
  const [ticked, tick] = scene.recall(scene.turn.ticks, []);
  // Copies of a thing share a value, so either of two sevens stands for "a seven".
  /** @param {number[]} list @param {number} option */
  const copies = (list, option) => list.filter((n) => all[n].value === all[option].value).length;
  /** @param {number[]} pick @param {number[]} some */
  const holds = (pick, some) => some.every((n) => copies(some, n) <= copies(pick, n));

  const buttons = all.map((option, index) => {
    const isTicked = ticked.includes(index);
    const then = isTicked ? ticked.filter((n) => n !== index) : [...ticked, index];
    const isOpen = picks.some((pick) => holds(pick, then));
    const attributes = { "aria-pressed": isTicked, "aria-disabled": !isOpen };
    const onclick = () => isOpen && tick(then);
    const said = spoken(option, scene);
    return html("button", { ...attributes, "aria-label": said, onclick }, scene.inside(option));
  });
  const made = picks.findIndex((pick) => pick.length === ticked.length && holds(pick, ticked));
  const moves = made < 0 ? [] : [piece.moves?.[made]];
  const confirm = { class: "primary", ...choosable({ kind: "button", moves }, scene) };
  const group = { class: "drawn-options", role: "group", "aria-label": piece.label };
  const field = html("div", { class: "drawn-field" }, html("div", group, buttons));
  return html("div", { class: "drawn-chooser" }, field, html("button", confirm, piece.label));
}

/** @typedef {(name: string, all: Piece[], at: number, choose: (option: number) => void, scene: Scene) => HTMLElement} Control */

/** @type {Control} */
function options(_name, all, at, choose, scene) {
  const buttons = all.map((option, index) => {
    const attributes = { "aria-pressed": index === at, onclick: () => choose(index) };
    return html("button", attributes, scene.inside(option));
  });
  return html("div", { class: "drawn-options" }, buttons);
}

/** @type {Control} */
function slider(name, all, at, choose, scene) {
  /** @param {string} label @param {string} sign @param {number} to */
  const step = (label, sign, to) => {
    const attributes = { "aria-label": label, "aria-disabled": !all[to], tabindex: -1 };
    return html("button", { ...attributes, onclick: () => choose(to) }, sign);
  };
  const input = html("input", {
    type: "range",
    max: all.length - 1,
    value: at,
    "aria-label": name,
    "aria-valuetext": spoken(all[at], scene),
    oninput: (event) => choose(event.target.valueAsNumber),
  });
  const shown = html("b", { "aria-hidden": true }, scene.inside(all[at]));
  const [less, more] = [step(tr("Less"), "−", at - 1), step(tr("More"), "+", at + 1)];
  return html("div", { class: "drawn-slider" }, less, shown, more, input);
}

/** @param {Piece} piece @param {Scene} scene */
export function textBox({ label, value }, { state, turn }) {
  /** @param {SubmitEvent & {target: HTMLFormElement}} event */
  async function submit(event) {
    event.preventDefault();
    const input = /** @type {HTMLInputElement} */ (event.target.elements[0]);
    const typed = input.value;
    if (!(turn.canMove && typed.trim())) return;
    const choices = state.moves.map((move) => ({ move, label: words(move, state.players) }));
    if ((await turn.send(readMove(typed.trim(), choices))) && input.value === typed)
      input.value = "";
  }
  const quiet = { autocomplete: "off", autocapitalize: "none", spellcheck: "false" };
  return html(
    "form",
    { class: "drawn-text-box", hidden: state.seat === null || !!state.outcome, onsubmit: submit },
    html("input", { "aria-label": value ?? label, placeholder: value, ...quiet }),
    html("button", { class: "primary", "aria-disabled": !turn.canMove }, label),
  );
}
