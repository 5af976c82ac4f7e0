/** Say things in the reader's language. */

import { BLANK, CONTEXT, phrasebookOf } from "./phrasebook.js";
import { language } from "./phrasebooks.js";

/** @typedef {Record<string, string | number>} Values */

export { language };

/** A game's scripts get their own copy of this module, by the page's import map. */
const OWN = phrasebookOf(new URL(import.meta.url).searchParams.get("game") ?? "");
const SITE = phrasebookOf("");

/** @param {string} key */
const phrasebookFor = (key) => (OWN.has(key) ? OWN : SITE);

/** @param {string} message @param {Values} values */
const fill = (message, values) => message.replace(BLANK, (all, name) => `${values[name] ?? all}`);

/**
 * Translate text. Each `{name}` in it stands for one of `values`.
 * @param {string} text @param {Values} [values]
 */
export function tr(text, values = {}) {
  return fill(phrasebookFor(text).message(text), values);
}

/**
 * Translate text that depends on a number, which is `{count}` in it.
 * @param {string} one @param {string} many @param {number} count @param {Values} [values]
 */
export function trn(one, many, count, values = {}) {
  const written = count.toLocaleString(language);
  return fill(phrasebookFor(one).counted(one, many, count), { count: written, ...values });
}

/**
 * Translate text that means different things in different places. `context` says which.
 * @param {string} context @param {string} text @param {Values} [values]
 */
export function trc(context, text, values = {}) {
  return tr(context + CONTEXT + text, values);
}

/**
 * Translate text whose values may be elements, such as a player's name, for `append`.
 * @param {string} text @param {Record<string, string | number | Node>} values
 * @returns {(string | Node)[]}
 */
export function trNodes(text, values) {
  const parts = phrasebookFor(text).message(text).split(BLANK);
  return parts.map((part, index) => {
    const value = index % 2 ? values[part] : part;
    return value instanceof Node ? value : `${value}`;
  });
}

/**
 * Translate what a game's rules wrote, such as a timer's label or the reason for a result.
 * @param {string} english
 * @param {string} [game] By default, the one that the page is about.
 */
export function gameText(english, game = document.body.dataset.game) {
  const phrasebook = game ? phrasebookOf(game) : OWN;
  return phrasebook.translate(english, !phrasebook.isTyped);
}

/** Translate a sentence that the server sent in English. @param {string} english */
export function siteText(english) {
  return SITE.translate(english, false);
}
