/**
 * The translations into the page's language. English has none.
 * For another language, the page's import map puts the server's own module in place of this one.
 */

/** @import {Written} from "./phrasebook.js" */

export const language = /** @type {string} */ ("en");

/** By game, and the site's own under "". @type {Record<string, Written>} */
export const phrasebooks = {};
