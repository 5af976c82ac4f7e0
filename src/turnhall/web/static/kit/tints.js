/** The colours that rules may ask for, by name or as `#rgb`. They have no marks. */

import { COLOURS } from "./colours.js";

/** @import {Colour} from "./colours.js" */

/** @type {Colour[]} */
const NAMED = [
  ...COLOURS.map((colour) => ({ ...colour, mark: "" })),
  { name: "black", fill: "#2b2a2e", ink: "#ffffff", mark: "", markName: "" },
  { name: "white", fill: "#fbf8f1", ink: "#26231e", mark: "", markName: "" },
];
/** At this luminance, black and white ink have the same contrast. */
const MIDDLE = 0.179;

/** @param {string} wanted @returns {Colour | undefined} */
export function tintOf(wanted) {
  if (!wanted.startsWith("#")) return NAMED.find(({ name }) => name === wanted);
  const ink = luminance(wanted.slice(1)) > MIDDLE ? "#000000" : "#ffffff";
  return { name: wanted, fill: wanted, ink, mark: "", markName: "" };
}

/** As WCAG defines it. @param {string} digits Three or six. */
function luminance(digits) {
  const whole = digits.length === 3 ? digits.replace(/./g, "$&$&") : digits;
  return [0.2126, 0.7152, 0.0722].reduce((sum, weight, index) => {
    const part = Number.parseInt(whole.slice(2 * index, 2 * index + 2), 16) / 255;
    return sum + weight * (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
  }, 0);
}
