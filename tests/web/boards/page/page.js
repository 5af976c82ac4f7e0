/** The browser's half of harness.py. */

import { stage } from "turnhall/stage.js";

const element = document.getElementById("board");
const waiting = [];
let board;

export async function mount(table) {
  board?.destroy();
  waiting.length = 0;
  const play = (move) => new Promise((resolve) => waiting.push({ move, resolve }));
  board = await stage(element, { ...table, play });
  element.style.setProperty("--aspect", board.aspect);
  element.style.setProperty("--narrow-aspect", board.narrowAspect);
  element.style.setProperty("--short-aspect", board.shortAspect ?? board.aspect);
}

/** The oldest move in flight, as JSON. */
export function inFlight() {
  return waiting.length ? JSON.stringify(waiting[0].move) : null;
}

/** Accept that move with the state that shows it, or refuse it with null. */
export function answer(state) {
  const { resolve } = waiting.shift();
  if (state) board.update(state);
  resolve(Boolean(state));
}

export const update = (state) => board.update(state);
export const describe = (event) => board.describe(event);
export const prompt = (state) => board.prompt(state);
export const destroy = () => board.destroy();
