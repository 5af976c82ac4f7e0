/** The buttons and the slider under the map. */

import { tr, trc } from "turnhall/language.js";
import { fill, html, set } from "turnhall/svg.js";
import { die } from "./dice.js";

/** @import {Attributes, Child} from "turnhall/svg.js" */
/** @import {Scene} from "./phases.js" */

/** @param {Child} content @param {() => unknown} onclick @param {Attributes} [attributes] */
export function button(content, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, content);
}

/**
 * A slider over the numbers among the moves, and a button that plays the one chosen.
 * @param {Scene} scene
 * @param {(count: number) => string | string[]} caption The button's text, and any small print.
 */
export function howMany({ moves, send }, caption, { least = false, name = tr("Armies") } = {}) {
  const counts = moves.filter((move) => typeof move === "number");
  const [min, max] = [counts[0], counts[counts.length - 1]];
  const slider = html("input", { type: "range", min, max, "aria-label": name });
  const confirm = button(null, () => send(slider.valueAsNumber), { class: "primary" });

  /** @param {number} count */
  function choose(count) {
    slider.valueAsNumber = count;
    const [text, note] = [caption(slider.valueAsNumber)].flat();
    fill(confirm, text, note && " ", note && html("small", {}, note));
    set(slider, { "aria-valuetext": confirm.textContent });
  }

  /** @param {string} sign @param {string} label @param {number} by */
  function nudge(sign, label, by) {
    const onclick = () => choose(slider.valueAsNumber + by);
    return html("button", { type: "button", class: "quiet", "aria-label": label, onclick }, sign);
  }

  slider.oninput = () => choose(slider.valueAsNumber);
  slider.onkeydown = ({ key }) => void (key === "Enter" && confirm.click());
  choose(least ? min : max);
  const parts = [nudge("−", tr("One fewer"), -1), slider, nudge("+", tr("One more"), 1)];
  return [min < max && html("div", { class: "risk-slider" }, parts), confirm];
}

/**
 * A button for each number of dice that may be rolled.
 * @param {Scene} scene
 * @param {(dice: number) => string} titleFor
 */
export function diceButtons({ moves, send }, titleFor) {
  const rolls = moves.filter((move) => typeof move === "object" && "dice" in move);
  const buttons = rolls.map((roll) => {
    const title = titleFor(roll.dice);
    const attributes = { type: "button", title, "aria-label": title, onclick: () => send(roll) };
    return html("button", attributes, die(roll.dice));
  });
  return html(
    "div",
    { class: "risk-rolls" },
    html("span", { "aria-hidden": true }, trc("dice", "Roll")),
    buttons,
  );
}
