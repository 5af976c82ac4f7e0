/** Holds a move back until its player confirms it, if they have asked for that. */

/** @import {Scene} from "./scene.js" */
import { tr } from "turnhall/language.js";
import { words } from "turnhall/words.js";
import { byId, setText } from "../dom.js";
import { given } from "../page.js";
import { recall, remember } from "../storage.js";

const CONTROLS = given.game.has_board ? "button" : "button, [role=button], [role=gridcell]";

export class Confirm {
  /** @type {Scene | null} */
  #scene = null;
  /** @type {{move: string, turn: number, answer: (isMeant: boolean) => void} | null} */
  #held = null;
  /** What was just pressed on the board, by the name that the board gives it. */
  #pressed = "";
  /** @type {Element | null} Where the focus goes back to. */
  #focused = null;
  /** The last move's `turn`, while the same player goes on moving. @type {number | null} */
  #lastTurn = null;
  #hasLongTurns = false;
  #isTrusting = false;
  #choice = byId("confirming", HTMLInputElement);

  constructor() {
    this.#choice.checked = recall("confirming", false);
    this.#choice.onchange = () => remember("confirming", this.#choice.checked);
    byId("confirm-yes").onclick = () => this.#answer(true);
    byId("confirm-no").onclick = () => this.cancel();
    byId("confirm-all").onclick = () => {
      this.#isTrusting = true;
      this.#answer(true);
    };
    addEventListener("keydown", ({ key }) => key === "Escape" && this.cancel());
    // A key that was held down on the board must not confirm as well.
    byId("confirm").onkeydown = (event) => {
      if (event.repeat) event.preventDefault();
    };
    this.#listenToBoard();
  }

  /**
   * @param {unknown} move
   * @returns {true | Promise<boolean>} Whether to send it.
   */
  ask(move) {
    this.cancel();
    const scene = this.#scene;
    if (!scene || !this.#isWorthAsking(scene, move)) return true;
    const { state, players } = scene;
    this.#hasLongTurns ||= this.#lastTurn !== null && this.#lastTurn !== state.turn;
    this.#lastTurn = state.turn;
    this.#focused = document.activeElement;
    // A board.js shows the move itself, and its own numbers would mean nothing.
    const plain = given.game.has_board
      ? tr("Play this move?")
      : words(move, players, given.game.name);
    setText(byId("confirm-move"), this.#pressed || plain);
    byId("confirm-all").hidden = !this.#hasLongTurns;
    byId("confirm").hidden = false;
    byId("confirm-yes").focus({ preventScroll: true });
    return new Promise((answer) => {
      this.#held = { move: JSON.stringify(move), turn: state.turn, answer };
    });
  }

  cancel() {
    this.#answer(false);
  }

  /** @param {Scene} scene */
  show(scene) {
    const [before, { state }] = [this.#scene?.state ?? scene.state, scene];
    this.#scene = scene;
    byId("preferences").hidden = scene.mine.length === 0 || isRapid(scene);
    const isSameSeat = state.match === before.match && state.seat === before.seat;
    if (!isSameSeat || `${state.active}` !== `${before.active}`) {
      [this.#lastTurn, this.#isTrusting] = [null, false];
    }
    if (!this.#held) return;
    const { move, turn } = this.#held;
    const isListed = (/** @type {unknown[]} */ all) => all.some((m) => JSON.stringify(m) === move);
    const mayMove = scene.playing && state.active.includes(state.seat ?? -1);
    const isWithdrawn = isListed(before.moves) && !isListed(state.moves);
    if (!(isSameSeat && mayMove) || state.turn !== turn || isWithdrawn) this.cancel();
  }

  /** @param {Scene} scene @param {unknown} move */
  #isWorthAsking(scene, move) {
    const isForced = JSON.stringify(scene.state.moves) === JSON.stringify([move]);
    return this.#choice.checked && !(isRapid(scene) || isForced || this.#isTrusting);
  }

  /** @param {boolean} isMeant */
  #answer(isMeant) {
    if (!this.#held) return;
    const { answer } = this.#held;
    this.#held = null;
    if (byId("confirm").contains(document.activeElement)) {
      const back = this.#focused?.isConnected ? this.#focused : byId("board");
      /** @type {HTMLElement} */ (back).focus({ preventScroll: true });
    }
    byId("confirm").hidden = true;
    answer(isMeant);
  }

  /** Learn what a move is called, and let a new tap on the board take the place of the old. */
  #listenToBoard() {
    let isNewTap = false;
    /** @param {Event} event */
    const note = ({ type, target }) => {
      const control = target instanceof Element ? target.closest(CONTROLS) : null;
      this.#pressed = control?.getAttribute("aria-label") ?? control?.textContent ?? "";
      setTimeout(() => (this.#pressed = ""));
      if (type === "click" && isNewTap) this.cancel();
    };
    const first = { capture: true };
    // The click that ends a drag began before its move was held.
    byId("board").addEventListener("pointerdown", () => (isNewTap = this.#held !== null), first);
    for (const type of ["click", "keydown"]) byId("board").addEventListener(type, note, first);
  }
}

/** Whether moves are made as fast as a player can: in a realtime game, or a race with no rounds. */
function isRapid(/** @type {Scene} */ { game, state }) {
  return Boolean(game.tick_seconds) || (game.race && !state.timers?.length);
}
