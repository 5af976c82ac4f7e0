/** Calls a player back to the page: by sound, by the tab's title and by screen reader. */

/** @import {Scene} from "./scene.js" */
import { tr } from "turnhall/language.js";
import { announce } from "../page.js";
import { sound } from "../sound.js";
import { verdictOf } from "./ending.js";

export class Alerts {
  /** @type {Scene | null} */
  #before = null;
  #said = "";
  #title = document.title;

  /** Take note of the page's title. Call this when it has been given a new one. */
  retitle() {
    this.#title = document.title;
  }

  /**
   * @param {Scene} scene
   * @param {{headline: string, detail: string}} status
   */
  show(scene, { headline, detail }) {
    const before = this.#before;
    this.#before = scene;
    const call = calling(scene);
    document.title = call ? `● ${call} · ${this.#title}` : this.#title;

    const words =
      scene.state.outcome || scene.parked
        ? `${headline.replace(/[^!！]$/, "$&.")} ${detail}`
        : headline;
    if (words !== this.#said) announce(words);
    this.#said = words;

    if (!before) return;
    const { state, game } = scene;
    if (state.outcome && !before.state.outcome) {
      const verdict = verdictOf(scene);
      sound(verdict === "won" || verdict === "lost" ? verdict : "end");
    } else if (call && call !== calling(before)) {
      sound(scene.playing ? "turn" : "call");
    } else if (before.gathering && !scene.gathering) {
      sound("call");
    } else if (state.ply > before.state.ply && !game.tick_seconds) {
      // In a race every seat is always moving, and only one's own moves are worth hearing.
      if (scene.awaited.length < 2 || state.turn !== before.state.turn) sound("move");
    }
  }
}

/**
 * What the table is waiting for this player to do, if anything.
 * @param {Scene} scene
 */
function calling({ game, table, state, me, myTurn, mine, rivals }) {
  if (me === null || table.seats === 1 || table.parked) return null;
  if (myTurn) return game.tick_seconds ? null : tr("Your turn");
  if (mine[0]?.ready) return null;
  if (state.status === "choosing") return tr("Ready?");
  return state.status === "over" && rivals.some(({ ready }) => ready) ? tr("Rematch?") : null;
}
