/** The board that a game draws in Python. A state with no drawing is shown by the generic board. */

import { flight } from "../flight.js";
import * as generic from "../generic.js";
import { inkGlyphs } from "../glyphs.js";
import { tr } from "../language.js";
import { html, keep, set } from "../svg.js";
import { actionBar, barKeeper, withBarLast } from "./bar.js";
import { button, checklist, chooser, textBox } from "./controls.js";
import { dragger } from "./dragging.js";
import { endings, placeEndings } from "./endings.js";
import { Files } from "./files.js";
import { fitter } from "./fit.js";
import { grid } from "./grids.js";
import { box, hand, line, panel, panelled, player } from "./layout.js";
import { morph } from "./morph.js";
import { numberBox } from "./number.js";
import { picture } from "./pictures.js";
import { card, dice, die, pile, token } from "./pieces.js";
import { plane, zoom } from "./plane.js";
import { ring } from "./ring.js";
import { backdrop, flap } from "./scenery.js";
import { scoreSheet } from "./scores.js";
import { beforeSliding } from "./slide.js";
import { Tips } from "./tips.js";
import { Turn } from "./turn.js";

/** @import {Board, Context, State} from "../types.js" */
/** @import {Piece, Scene} from "./types.js" */

export const { aspect, narrowAspect } = generic;

/** @type {Record<string, (piece: Piece, scene: Scene) => HTMLElement | null>} */
const KINDS = {
  ...{ text: line, heading: line, note: line, row: box, column: box, cell: box, hexes: grid },
  ...{ hand, panel, player, grid, token, die, dice, card, pile, button, chooser, checklist },
  ...{ backdrop, flap, tiles: box, ring, faded: box },
  ...{ picture, plane, zoom },
  // `endings` draws them, when they are needed.
  choices: () => null,
  // The page shows it, on its status line.
  prompt: () => null,
  text_box: textBox,
  number_box: numberBox,
  action_bar: actionBar,
  score_sheet: scoreSheet,
};

/** The words of the drawing's first `prompt`. @param {State} state */
export const prompt = ({ board }) => (board ? promptsIn(board.piece)[0]?.parts?.join(" ") : null);

/** @param {Piece | string} piece @returns {Piece[]} */
function promptsIn(piece) {
  if (typeof piece === "string") return [];
  return piece.kind === "prompt" ? [piece] : (piece.parts ?? []).flatMap(promptsIn);
}

/** @param {HTMLElement} element @param {Context} context @returns {Board} */
export function mount(element, context) {
  /** @type {{source: unknown, board: Board} | undefined} */
  let mounted;
  return {
    update(state) {
      const source = state.board ? mountDrawing : generic.mount;
      if (mounted?.source !== source) {
        mounted?.board.destroy();
        element.replaceChildren();
        mounted = { source, board: source(element, context) };
      }
      mounted.board.update(state);
    },
    destroy: () => mounted?.board.destroy(),
  };
}

/** @param {HTMLElement} element @param {Context} context @returns {Board} */
function mountDrawing(element, { play, folder }) {
  const { update, send, redraw } = flight(play, draw);
  const turn = new Turn(send, redraw);
  /** @type {number[]} */
  const cursors = [];
  const table = html("div", { class: "drawn-table" });
  const frame = html(
    "section",
    { class: "drawn", "aria-label": tr("Position"), tabindex: 0 },
    table,
  );
  const hint = html("p", { class: "sr-only", role: "status" });
  frame.addEventListener("keydown", ({ key }) => key === "Escape" && turn.cancel());
  element.append(frame, hint);
  const { fit, refit, stop } = fitter(frame, table);
  /** @type {Scene["viewports"]} */
  const viewports = [];
  const files = new Files(folder, () => {
    if (!frame.isConnected) return;
    redraw();
    refit();
  });
  const bar = barKeeper(frame);
  const tips = new Tips(frame);
  const drags = dragger(frame, turn);
  /** @type {unknown} */
  let shown;

  /** @param {State} state @returns {Scene} */
  function sceneOf(state) {
    const used = new Map();
    const inPanels = panelled(state.board.piece);
    /** @type {Scene} */
    const scene = {
      state,
      turn,
      cursors,
      files,
      viewports,
      unshown: new Set([...state.players.keys()].filter((seat) => !inPanels.includes(seat))),
      inside: ({ parts = [] }) =>
        parts.map((part) => (typeof part === "string" ? part : KINDS[part.kind](part, scene))),
      recall(memory, usual) {
        const index = used.get(memory) ?? 0;
        used.set(memory, index + 1);
        /** @param {typeof usual} value */
        const change = (value) => {
          memory[index] = value;
          redraw();
        };
        return [memory[index] ?? usual, change];
      },
    };
    return scene;
  }

  /** @param {State} state @param {unknown} sent */
  function draw(state, sent) {
    turn.follow(state);
    const scene = sceneOf(state);
    const hadFocus = frame.contains(document.activeElement);
    const wasEnding = table.querySelector(".drawn-endings");
    const drawn = scene.inside({ kind: "table", parts: withBarLast(state.board.piece) });
    const slide = state.board === shown ? null : beforeSliding(frame, table, drags.dropped);
    shown = state.board;
    morph(table, inkGlyphs(html("div", {}, drawn, endings(scene))));
    set(frame, {
      "aria-busy": sent !== undefined,
      "data-moving": turn.canMove,
      "data-under-way": turn.isUnderWay,
    });
    fit();
    bar.follow();
    tips.follow(scene);
    placeEndings(table, turn);
    slide?.();

    const ending = table.querySelector(".drawn-endings button");
    if (ending instanceof HTMLElement && !wasEnding) ending.focus();
    else if (hadFocus && !frame.contains(document.activeElement)) frame.focus();
    const words = turn.isUnderWay && tr("Chosen. Now choose the next step, or press Escape.");
    keep(hint, words, () => words);
    drags.follow(state, sent);
  }

  function destroy() {
    stop();
    bar.stop();
    tips.stop();
    drags.stop();
  }

  return { update, destroy };
}
