/** Signs that are black or white by their meaning, such as chessmen, stay so in every theme. */

import { html } from "./svg.js";

const WHITE = "♔♕♖♗♘♙⛀⛁☖○□";
/** Each is the solid twin of the white sign in the same place. */
const BLACK = "♚♛♜♝♞♟⛂⛃☗●■";
const GLYPH = new RegExp(`([${WHITE}${BLACK}])[\ufe0e\ufe0f]?`);
/** The selector keeps a phone from drawing the black pawn as an emoji. */
const AS_TEXT = "\ufe0e";

/**
 * Give each such sign in an element its own colours, in place of those of the text around it.
 * @template {Element} E
 * @param {E} element
 * @returns {E}
 */
export function inkGlyphs(element) {
  if (!GLYPH.test(element.textContent ?? "")) return element;
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
  for (const text of texts) {
    const runs = text.data.split(GLYPH);
    if (runs.length === 1 || text.parentElement?.closest("svg, .kit-glyph")) continue;
    const inked = runs.map((run, index) => (index % 2 ? glyph(run) : run));
    text.replaceWith(html("span", {}, inked));
  }
  return element;
}

/** @param {string} sign */
function glyph(sign) {
  const twin = BLACK[WHITE.indexOf(sign)];
  return html("span", { class: "kit-glyph", "data-filling": twin && twin + AS_TEXT }, sign);
}
