/** The button that hurries the bots. It appears once they have kept the player waiting. */

/** @import {Watch} from "../../client/watch.js" */
/** @import {Scene} from "./scene.js" */
import { tr } from "turnhall/language.js";
import { set } from "turnhall/svg.js";
import { byId } from "../dom.js";
import { attempt, given, toast } from "../page.js";
import { recall, remember } from "../storage.js";

/** Bots that make fewer moves in a row than this are not worth a button. */
const LONG_RUN = 2;

export class Hurry {
  #button = byId("hurry");
  #key = `hurry.${given.game.name}`;
  #isOn = recall(this.#key, false);
  /** @type {number | null} The ply at which only bots were left to move. */
  #since = null;
  #hasRivals = false;
  #watch;

  /** @param {Watch} watch */
  constructor(watch) {
    this.#watch = watch;
    set(this.#button, { "aria-pressed": this.#isOn });
    this.#button.onclick = () => {
      this.#isOn = !this.#isOn;
      remember(this.#key, this.#isOn);
      set(this.#button, { "aria-pressed": this.#isOn });
      if (this.#isOn && this.#hasRivals) {
        toast(tr("The bots will hurry once every player here has asked."), "good");
      }
      attempt(() => watch.command("hurry", { on: this.#isOn }));
    };
  }

  /** @param {Scene} scene */
  show({ game, table, state, playing, mine, rivals }) {
    const isBot = (/** @type {number} */ seat) =>
      table.players[seat]?.bot || state.stand_ins.includes(seat);
    const mayAsk = playing && !game.tick_seconds && mine.some(({ left }) => !left);
    const isWaiting = mayAsk && state.active.length > 0 && state.active.every(isBot);
    // The server forgets the wish when it restarts, so each run of moves repeats it.
    if (isWaiting && this.#since === null && this.#isOn) {
      this.#watch.command("hurry").catch(() => {});
    }
    this.#since = isWaiting ? (this.#since ?? state.ply) : null;
    this.#hasRivals = rivals.some(({ present }) => present);
    const isLong = this.#since !== null && (this.#isOn || state.ply - this.#since >= LONG_RUN);
    if (!isLong && document.activeElement === this.#button) byId("board").focus();
    this.#button.hidden = !isLong;
  }
}
