/** The button that takes back a move which the rules have made undoable. */

/** @import {Watch} from "../../client/watch.js" */
/** @import {Scene} from "./scene.js" */
import { byId } from "../dom.js";
import { attempt } from "../page.js";

export class Undo {
  #button = byId("undo");

  /** @param {Watch} watch */
  constructor(watch) {
    const undo = () =>
      watch.command("takeback", { turn: watch.state?.turn }).catch((refusal) => {
        // A second press came before the first was shown, or the match has moved on.
        if (refusal.code !== "stale_turn" && watch.state?.can_undo) throw refusal;
      });
    this.#button.onclick = () => attempt(undo);
    addEventListener("keydown", (event) => {
      const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey) && !event.shiftKey;
      if (!isUndo || this.#button.hidden || event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      this.#button.click();
    });
  }

  /** @param {Scene} scene */
  show({ state, playing }) {
    const isHidden = !(
      playing &&
      state.can_undo &&
      byId("curtain").hidden &&
      byId("looking").hidden
    );
    if (isHidden && document.activeElement === this.#button) byId("board").focus();
    this.#button.hidden = isHidden;
  }
}
