/** Say things in the reader's language. */

/** @typedef {Record<string, string | number>} Values */

/** The page's language, for `Intl`. */
export const language = document.documentElement.lang || "en";

/**
 * Translate text. Each `{name}` in it stands for one of `values`.
 * @param {string} text @param {Values} [values]
 */
export function tr(text, values = {}) {
  return text.replace(/\{(\w+)\}/g, (whole, name) => `${values[name] ?? whole}`);
}

/**
 * Translate text that depends on a number, which is `{count}` in it.
 * @param {string} one @param {string} many @param {number} count @param {Values} [values]
 */
export function trn(one, many, count, values = {}) {
  return tr(count === 1 ? one : many, { count, ...values });
}

/**
 * Translate text that means different things in different places. `_context` says which.
 * @param {string} _context @param {string} text @param {Values} [values]
 */
export function trc(_context, text, values = {}) {
  return tr(text, values);
}

/**
 * Translate text whose values may be elements, such as a player's name, for `append`.
 * @param {string} text @param {Record<string, string | number | Node>} values
 * @returns {(string | Node)[]}
 */
export function trNodes(text, values) {
  return text.split(/\{(\w+)\}/).map((part, index) => {
    const value = index % 2 ? values[part] : part;
    return value instanceof Node ? value : `${value}`;
  });
}
