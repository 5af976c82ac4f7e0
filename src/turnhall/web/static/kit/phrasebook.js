/** The translations of the site, or of one game. `language/phrasebook.py` is the server's. */

import { phrasebooks } from "./phrasebooks.js";

/**
 * @typedef {object} Written
 * @property {Record<string, [string[], string | null]>} entries Its forms, and the English for many.
 * @property {(n: number) => number | boolean} plural Which form suits a number.
 * @property {string} thousands
 * @property {boolean} [typed] Whether the game's players can type text of their own into it.
 */

/** As gettext joins a context to its message. */
export const CONTEXT = "\x04";
export const BLANK = /\{(\w+)(?::[^{}]*)?\}/g;

const GROUPED = /^[-+−]?\d{1,3}(,\d{3})+$/;
const COUNT = /^-?\d[\d,]*$/;
const LONGEST_SENTENCE = 500;
/** @type {Written} */
const ENGLISH = { entries: {}, plural: (n) => n !== 1, thousands: "," };

class Phrasebook {
  #entries;
  #plural;
  #thousands;
  /** @type {{fixed: string[], names: string[], one: string}[] | undefined} */
  #patterns;

  /** @param {Written} written */
  constructor({ entries, plural, thousands, typed = false }) {
    this.#entries = new Map(Object.entries(entries));
    this.#plural = plural;
    this.#thousands = thousands;
    this.isTyped = typed;
  }

  /** @param {string} key */
  has(key) {
    return this.#entries.has(key);
  }

  /** The translation of a message, with its blanks still to fill. @param {string} key */
  message(key) {
    return this.#entries.get(key)?.[0][0] ?? key.slice(key.indexOf(CONTEXT) + 1);
  }

  /** The form that suits a number. @param {string} one @param {string} many @param {number} count */
  counted(one, many, count) {
    const forms = this.#entries.get(one)?.[0];
    if (!forms) return count === 1 ? one : many;
    return forms[Math.min(Number(this.#plural(Math.abs(count))), forms.length - 1)];
  }

  /**
   * Translate finished text, by finding the message that it was made from.
   * @param {string} english
   * @param {boolean} deep Whether to translate what filled its blanks too.
   * @returns {string}
   */
  translate(english, deep) {
    const source = this.#sourceOf(english);
    if (!source) return this.#number(english);
    const { one, values, isCapitalised } = source;
    const count = this.#entries.get(one)?.[1] ? (values.count ?? "1") : "1";
    const form = this.counted(one, one, Number(count.replaceAll(",", "")));
    const text = form.replace(BLANK, (_, name) => {
      const value = values[name] ?? count;
      return deep ? this.translate(value, true) : this.#number(value);
    });
    return isCapitalised ? text.charAt(0).toUpperCase() + text.slice(1) : text;
  }

  /** @param {string} english */
  #number(english) {
    return GROUPED.test(english) ? english.replaceAll(",", this.#thousands) : english;
  }

  /**
   * @param {string} english
   * @returns {{one: string, values: Record<string, string>, isCapitalised: boolean} | undefined}
   */
  #sourceOf(english) {
    const texts = [...new Set([english, english.charAt(0).toLowerCase() + english.slice(1)])];
    const whole = texts.find((text) => this.has(text) && text.search(BLANK) < 0);
    if (whole) return { one: whole, values: {}, isCapitalised: whole !== english };
    if (english.length > LONGEST_SENTENCE) return;
    this.#patterns ??= patternsOf(this.#entries);
    for (const { fixed, names, one } of this.#patterns) {
      for (const text of texts) {
        const read = readBlanks(fixed, text);
        const values = read && Object.fromEntries(names.map((name, at) => [name, read[at]]));
        if (values && (!this.#entries.get(one)?.[1] || COUNT.test(values.count ?? "1"))) {
          return { one, values, isCapitalised: text !== english };
        }
      }
    }
  }
}

/** @type {Map<string, Phrasebook>} */
const made = new Map();

/** A game's phrasebook, or with "" the site's. @param {string} game */
export function phrasebookOf(game) {
  const written = Object.hasOwn(phrasebooks, game) ? phrasebooks[game] : ENGLISH;
  const phrasebook = made.get(game) ?? new Phrasebook(written);
  made.set(game, phrasebook);
  return phrasebook;
}

/**
 * The messages that have blanks. Those that say the most come first.
 * @param {Map<string, Written["entries"][string]>} entries
 */
function patternsOf(entries) {
  const patterns = [...entries].flatMap(([one, [, many]]) =>
    (many ? [one, many] : [one]).map((text) => {
      const parts = text.split(BLANK);
      const [fixed, names] = [0, 1].map((odd) => parts.filter((_, at) => at % 2 === odd));
      return { fixed, names, one, length: fixed.join("").length };
    }),
  );
  return patterns
    .filter(({ names, one, length }) => names.length && length && !one.includes(CONTEXT))
    .sort((a, b) => b.length - a.length);
}

/** What lies between these fixed parts, if the text has them. @param {string[]} fixed @param {string} text */
function readBlanks([first, ...fixed], text) {
  const last = fixed.pop() ?? "";
  if (!text.startsWith(first) || !text.endsWith(last)) return null;
  let rest = text.slice(first.length, text.length - last.length);
  const values = [];
  for (const part of fixed) {
    const end = rest.indexOf(part, 1);
    if (end < 0) return null;
    values.push(rest.slice(0, end));
    rest = rest.slice(end + part.length);
  }
  return rest ? [...values, rest] : null;
}
