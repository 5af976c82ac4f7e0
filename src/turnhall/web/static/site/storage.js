/** Small preferences, kept in the browser when it allows that. */

/**
 * @template T
 * @param {string} key
 * @param {T} usual
 * @returns {T}
 */
export function recall(key, usual) {
  try {
    return JSON.parse(localStorage.getItem(`turnhall.${key}`) ?? "null") ?? usual;
  } catch {
    return usual;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(`turnhall.${key}`, JSON.stringify(value));
  } catch {
    // Storage is full or forbidden, and a preference is not worth an error.
  }
}
