/** The board of a game that has no board.js: its view, a button for each move, and a box to type in. */

import { flight } from "./flight.js";
import { inkGlyphs } from "./glyphs.js";
import { tr, trc, trn } from "./language.js";
import { outline } from "./outline.js";
import { html, keep, set } from "./svg.js";
import { isRecord, words } from "./words.js";

/** @import {Board, Context, State} from "./types.js" */
/** @typedef {{move: unknown, label: string}} Choice */

export const aspect = 1.15;
export const narrowAspect = 0.7;

/** How many more buttons each "Show more" brings. */
const PAGE = 60;

/** @param {HTMLElement} element @param {Context} context @returns {Board} */
export function mount(element, { play }) {
  const turn = flight(play, draw);
  /** @type {Choice[]} */
  let choices = [];
  let canMove = false;
  let shown = PAGE;

  const view = html("section", {
    class: "generic-view",
    "aria-label": tr("Position"),
    tabindex: 0,
  });
  const buttons = html("div", { role: "group", "aria-label": tr("Legal moves"), tabindex: -1 });
  const note = html("p", { role: "status" });
  const submit = html("button", { class: "primary" }, trc("make a move", "Play"));
  const input = html("input", {
    "aria-label": tr("Find or type a move"),
    placeholder: tr("Find or type a move"),
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
    oninput: () => showFirst(PAGE),
  });
  const form = html("form", { onsubmit: playTyped }, input, submit);
  const controls = html("div", { class: "generic-moves" }, form, note, buttons);
  element.append(html("div", { class: "generic" }, view, controls));

  /** @param {number} count */
  function showFirst(count) {
    shown = count;
    turn.redraw();
  }

  /** @param {unknown} move */
  async function send(move) {
    const typed = input.value;
    if (!(await turn.send(move))) return;
    if (input.value === typed) input.value = "";
    showFirst(PAGE);
  }

  /** @param {SubmitEvent} event */
  function playTyped(event) {
    event.preventDefault();
    if (canMove && input.value.trim()) send(readMove(input.value.trim(), choices));
  }

  /** @param {State} state @param {unknown} sent */
  function draw(state, sent) {
    const { moves, players, seat, game } = state;
    const known = essentials(state);
    keep(view, JSON.stringify([known, players]), () => outline(known, players, "", game));
    inkGlyphs(view);

    canMove = state.status === "playing" && seat !== null && state.active.includes(seat);
    choices = moves.map((move) => ({ move, label: words(move, players, game) }));
    set(controls, { hidden: seat === null || state.status === "over" || state.frozen });
    set(submit, { "aria-disabled": !canMove });
    set(buttons, { "aria-busy": sent !== undefined });
    drawButtons();
  }

  function drawButtons() {
    const wanted = fold(input.value).split(" ");
    const found = choices.filter(({ label }) => wanted.every((part) => fold(label).includes(part)));
    const page = found.slice(0, shown);
    const hadFocus = buttons.contains(document.activeElement);
    keep(buttons, JSON.stringify([page, found.length > shown]), () => [
      ...page.map(({ move, label }) => html("button", { onclick: () => send(move) }, label)),
      found.length > shown &&
        html("button", { class: "quiet", onclick: showMore }, tr("Show more")),
    ]);
    inkGlyphs(buttons);
    if (hadFocus && !buttons.contains(document.activeElement)) buttons.focus();

    const count =
      page.length < choices.length &&
      trn("{shown} of {count} move shown", "{shown} of {count} moves shown", choices.length, {
        shown: page.length,
      });
    const text = canMove ? count : tr("Not your turn");
    keep(note, text, () => text);
  }

  function showMore() {
    const firstNew = shown;
    showFirst(shown + PAGE);
    buttons.querySelectorAll("button")[firstNew]?.focus();
  }

  return { update: turn.update, destroy() {} };
}

/** The view, less the fields of every game that the page shows anyway. @param {State} state */
function essentials({ view, players }) {
  if (!(isRecord(view) && view.seats === players.length && Array.isArray(view.out))) return view;
  const { seats: _seats, outcome: _outcome, out, ...own } = view;
  return out.length > 0 ? { ...own, out } : own;
}

/** @param {string} text */
function fold(text) {
  return text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
}

/**
 * What typed text means: the move with that label, or else JSON, or else the text itself.
 * @param {string} text
 * @param {Choice[]} choices
 * @returns {unknown}
 */
export function readMove(text, choices) {
  const listed =
    choices.find(({ label }) => label === text) ??
    choices.find(({ label }) => fold(label) === fold(text));
  if (listed) return listed.move;
  // In a game of words, "true" and "1984" are words too.
  const ofWords = choices.length > 0 && choices.every(({ move }) => typeof move === "string");
  try {
    const value = JSON.parse(text);
    const isLiteral = value === null || ["number", "boolean"].includes(typeof value);
    return ofWords && isLiteral ? text : value;
  } catch {
    return text;
  }
}
