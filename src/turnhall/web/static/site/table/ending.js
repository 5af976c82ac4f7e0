/** Makes a result look like the win, loss or draw that it is. */

/** @import {Scene} from "./scene.js" */
import { COLOURS } from "turnhall/colours.js";
import { html, range, set } from "turnhall/svg.js";
import { byId, icon, repaint, setText } from "../dom.js";
import { seriesLine } from "./series.js";

const ICONS = { won: "cup", decided: "cup", lost: "flag", drawn: "equal", void: "cross" };
const CONFETTI = 48;
const STILL = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * How the match went for this viewer. For a spectator, or at one screen, it is only "decided".
 * @param {Scene} scene
 * @returns {keyof typeof ICONS | null}
 */
export function verdictOf({ state: { outcome }, me }) {
  if (!outcome) return null;
  const { places } = outcome;
  if (!places?.length) return "void";
  if (places.length > 1 && places.every((place) => place === 1)) return "drawn";
  if (me === null) return places.includes(1) ? "decided" : "void";
  return places[me] === 1 ? "won" : "lost";
}

export class Ending {
  #wasRunning = false;

  /** @param {Scene} scene */
  show(scene) {
    const verdict = verdictOf(scene);
    set(byId("match"), { "data-verdict": verdict });
    repaint(byId("medal"), verdict && icon(ICONS[verdict]));
    setText(byId("series"), verdict ? seriesLine(scene) : "");
    const isCheered = verdict === "won" || (verdict === "decided" && scene.oneScreen);
    if (isCheered && this.#wasRunning && !STILL.matches) throwConfetti();
    this.#wasRunning = scene.playing;
  }
}

/** From both lower corners of the board. It takes no taps, and clears itself away. */
function throwConfetti() {
  const sky = byId("stage").appendChild(html("div", { id: "confetti", "aria-hidden": true }));
  const flights = range(CONFETTI).map((index) => {
    const [from, towards] = index % 2 ? [0, 1] : [100, -1];
    const [across, up] = [towards * (10 + 60 * Math.random()), 45 + 50 * Math.random()];
    /** @param {number} share @param {number} height */
    const at = (share, height) => `${from + share * across}cqw ${100 - height}cqh`;
    const scrap = html("i", { style: { background: COLOURS[index % 8].fill } });
    return sky.appendChild(scrap).animate(
      [
        { translate: at(0, 0), easing: "ease-out" },
        { translate: at(0.7, up), opacity: 1, offset: 0.35, easing: "ease-in" },
        { translate: at(1, up - 50), opacity: 0, rotate: `1 1 1 ${2 + 3 * Math.random()}turn` },
      ],
      { duration: 1600 + 900 * Math.random(), fill: "forwards" },
    ).finished;
  });
  Promise.allSettled(flights).then(() => sky.remove());
}
