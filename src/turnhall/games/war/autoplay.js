/** The switch that turns a player's cards for them. */

import { tr } from "turnhall/language.js";
import { html } from "turnhall/svg.js";

// Long enough to read a card. A trick that has been taken, or a war, stays on show for longer.
const ANSWER_MS = 700;
const LEAD_MS = 1200;

/** @param {() => void} turn Turns the player's next card. */
export function autoplay(turn) {
  let timer = 0;
  /** @type {number | null} The pause before the next card, while it is the player's to turn. */
  let pause = null;
  const box = html("input", { type: "checkbox", role: "switch", onchange: restart });

  function restart() {
    clearTimeout(timer);
    if (box.checked && pause !== null) timer = setTimeout(turn, pause);
  }

  return {
    element: html("label", { class: "war-auto" }, box, tr("Auto-play")),

    /** @param {boolean} canTurn @param {boolean} leads */
    update(canTurn, leads) {
      const next = canTurn ? (leads ? LEAD_MS : ANSWER_MS) : null;
      if (next === pause) return;
      pause = next;
      restart();
    },

    stop: () => clearTimeout(timer),
  };
}
