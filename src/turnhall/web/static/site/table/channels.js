/** Which chat channels a viewer has, which one they are in, and what they have yet to read. */

/** @import {Channel, ChatLine} from "../../client/types.js" */
/** @import {Scene} from "./scene.js" */
import { gameText, tr } from "turnhall/language.js";

/**
 * @typedef {object} Tab
 * @property {string} name
 * @property {string} title
 * @property {boolean} isPrivate
 * @property {boolean} canHear
 * @property {boolean} canSpeak
 * @property {ChatLine[]} lines
 * @property {number} unread
 */

/** @type {Record<string, string>} The rules name any others. */
const TITLES = { table: tr("Table"), spectators: tr("Spectators") };
const PHONE = matchMedia("(width < 58rem), (pointer: coarse)");

export class Channels {
  /** @type {Tab[]} */
  tabs = [];
  /** The channel that is shown, and written in. During a match only the player changes it. */
  chosen = "";
  /** Whether private channels lie behind a button that every player has, for a neighbour to see. */
  isGuarded = false;
  /** Whether the player has opened that button, in this match. */
  isOpened = false;
  /** @type {Map<string, number>} By channel, the newest line that has been shown. */
  #read = new Map();
  /** The same for a channel that has not been opened. */
  #readAtFirst = 0;
  /** Lines up to this number are not news. */
  #newest = 0;
  /** Private lines up to this number are from an earlier match, whose teams may have differed. */
  #outdated = 0;
  #ordinary = "";
  /** @type {string | null} */
  #match = null;

  get current() {
    return /** @type {Tab} */ (this.tabs.find(({ name }) => name === this.chosen));
  }

  /**
   * @param {Scene} scene
   * @param {boolean} isPlayer
   * @param {boolean} isTyping Then the channel stays, even if it has closed.
   * @returns {ChatLine[]} The lines that have just been said.
   */
  follow({ game, table, state, inPlay }, isPlayer, isTyping) {
    const ordinary = isPlayer ? "table" : "spectators";
    const newest = table.chat.at(-1)?.number ?? 0;
    const isNewSide = ordinary !== this.#ordinary;
    // Numbers start again for someone who has been away from their seat.
    if (isNewSide || (newest < this.#newest && table.muted.length === 0)) {
      this.#read.clear();
      this.#newest = this.#readAtFirst = newest;
      this.#outdated = 0;
    } else if (state.match !== this.#match) {
      this.#outdated = this.#newest;
    }
    if ((isNewSide || state.match !== this.#match) && !isTyping) this.chosen = ordinary;
    this.chosen ||= ordinary;
    if (state.match !== this.#match) this.isOpened = false;
    [this.#ordinary, this.#match] = [ordinary, state.match];

    const mine = (isPlayer && state.channels) || [];
    // A bot that plays on for someone has their secrets to keep.
    const isLive = inPlay || table.yours.some((seat) => state.stand_ins.includes(seat));
    const hasSecrets = !game.open && isLive && state.match !== null && !state.outcome;
    const hasLines = table.chat.some((l) => l.channel !== ordinary && l.number > this.#outdated);
    this.isGuarded = hasSecrets && (mine.length > 0 || hasLines) && PHONE.matches;
    if (this.chosen !== ordinary) this.isOpened = true;
    const isShut = this.isGuarded && !this.isOpened;
    const open = mine.filter(({ name }) => name === ordinary || !isShut);
    const lines = table.chat.filter(
      ({ channel, number }) => channel === ordinary || (!isShut && number > this.#outdated),
    );
    const names = [ordinary, ...open.map((c) => c.name), ...lines.map((l) => l.channel)];
    this.#read.set(this.chosen, Math.max(newest, this.#newest));
    this.tabs = [...new Set([...names, this.chosen])].map((name) => this.#tab(name, open, lines));

    const said = lines.filter(({ number }) => number > this.#newest);
    this.#newest = Math.max(newest, this.#newest);
    return said;
  }

  /**
   * @param {string} name
   * @param {Channel[]} open
   * @param {ChatLine[]} all
   * @returns {Tab}
   */
  #tab(name, open, all) {
    const isOrdinary = name === this.#ordinary;
    const channel = open.find((each) => each.name === name);
    const lines = all.filter((line) => line.channel === name);
    const read = this.#read.get(name) ?? this.#readAtFirst;
    return {
      name,
      title: Object.hasOwn(TITLES, name)
        ? TITLES[name]
        : gameText(name).replace(/^./u, (first) => first.toUpperCase()),
      isPrivate: !isOrdinary && name !== "table",
      canHear: channel?.can_hear ?? isOrdinary,
      canSpeak: channel?.can_speak ?? isOrdinary,
      lines,
      unread: lines.filter(({ number }) => number > read).length,
    };
  }
}
