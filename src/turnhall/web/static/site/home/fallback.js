/** Ends a search with a match against bots, at a tap or when nobody has come. */

/** @import {Terms} from "../again.js" */
/** @import {Game} from "../page.js" */
import { trn } from "turnhall/language.js";
import { byId, setText } from "../dom.js";
import { attempt, client } from "../page.js";
import { recall, remember } from "../storage.js";
import { Plan } from "./plan.js";
import { openTable } from "./start.js";

const WAIT_SECONDS = 30;

/**
 * It only withdraws the search. Call `play` once the server says that the search has ended, since
 * an opponent may have been found first.
 */
export class Fallback {
  isChosen = false;
  #terms;
  #game;
  #left = WAIT_SECONDS;
  #timer;
  #button = byId("fall-back", HTMLButtonElement);
  #box = byId("fall-back-later", HTMLInputElement);

  /** @param {Terms} terms @param {Game} game */
  constructor(terms, game) {
    this.#terms = terms;
    this.#game = game;
    byId("fallback").hidden = game.bot_levels.length === 0;
    this.#button.disabled = true;
    this.#button.onclick = () => this.#choose();
    this.#box.checked = game.bot_levels.length > 0 && recall("fallback", false);
    this.#box.onchange = () => {
      remember("fallback", this.#box.checked);
      this.#left = WAIT_SECONDS;
      this.#label();
    };
    this.#timer = setInterval(() => this.#tick(), 1000);
    this.#label();
  }

  /** The server has the search. After a reconnect it may have it again. */
  queued() {
    this.#button.disabled = this.isChosen;
    if (this.isChosen) this.#choose();
  }

  stop() {
    clearInterval(this.#timer);
  }

  play() {
    const { options, seats, clock } = this.#terms;
    const plan = new Plan([this.#game], false).quick("bot");
    const bots = Array(seats - 1).fill(plan.level);
    const settings = { ...plan.settings(), options, seats, clock, bots, rated: false };
    attempt(() => openTable(settings));
  }

  #choose() {
    this.isChosen = this.#button.disabled = true;
    attempt(() => client.ask("unseek"));
  }

  #tick() {
    // A match that began in a hidden tab would be called off for want of a first move.
    if (!this.#box.checked || this.#button.disabled || document.hidden) return;
    if (--this.#left === 0) this.#choose();
    this.#label();
  }

  #label() {
    const words = trn(
      "Play a bot if nobody comes in {count} second",
      "Play a bot if nobody comes in {count} seconds",
      this.#left,
    );
    setText(byId("fall-back-when"), words);
  }
}
