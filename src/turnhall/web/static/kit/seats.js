/** What the rules say of a seat: its name, and whether anyone is in it. */

import { colourWord } from "./colours.js";
import { gameText } from "./language.js";
import { html, svg } from "./svg.js";
import { tintOf } from "./tints.js";

/** @import {State} from "./types.js" */

/**
 * A seat's name on a tag of its colour, or null if the rules have given it neither.
 * @param {Pick<State, "seat_names" | "game">} state
 * @param {number} seat
 */
export function seatTag({ seat_names: names = [], game }, seat) {
  const { name, colour } = names.find((each) => each.seat === seat) ?? {};
  if (!name && !colour) return null;
  const tint = colour ? tintOf(colour) : undefined;
  const style = tint && { "--tag": tint.fill, "--tag-ink": tint.ink };
  const unspoken = name ? {} : { role: "img", "aria-label": colour && colourWord(colour) };
  return html(
    "bdi",
    { class: "kit-seat-name", style, ...unspoken },
    name ? gameText(name, game) : null,
  );
}

/** What stands in for a player's `chip` at an empty chair. */
export function emptyChip() {
  const box = { viewBox: "-1 -1 2 2", width: "1.15em", height: "1.15em" };
  const dashes = { "stroke-width": 0.14, pathLength: 16, "stroke-dasharray": 1 };
  return svg(
    "svg",
    { class: "chip", ...box, "aria-hidden": true, "data-shows": "empty" },
    svg("circle", { r: 0.9, fill: "none", stroke: "currentcolor", ...dashes }),
  );
}
