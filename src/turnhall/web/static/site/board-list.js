/** A list of matches, each with a small board. */

/** @import {Listing, State} from "../client/types.js" */
/** @import {Child} from "turnhall/svg.js" */
import { html } from "turnhall/svg.js";
import { repaint } from "./dom.js";
import { gameNamed, listingLink } from "./listing.js";
import { SmallBoard } from "./small-board.js";
import { named } from "./words.js";

/**
 * @typedef {object} Card
 * @property {HTMLElement} element
 * @property {HTMLElement} words
 * @property {SmallBoard | undefined} board
 * @property {Listing} table
 * @property {State} [drawn]
 */

/** A match keeps its card from one showing to the next, so its board is mounted only once. */
export class BoardList {
  /** @type {Map<string, Card>} */
  #cards = new Map();
  #list;

  /** @param {HTMLElement} list */
  constructor(list) {
    this.#list = list;
  }

  /**
   * @param {Listing[]} tables
   * @param {(table: Listing) => Child} aside
   * @param {string} [without] The id of a user who goes without saying.
   * @returns {Card[]} One for each table.
   */
  show(tables, aside, without) {
    const old = this.#cards;
    this.#cards = new Map(
      tables.map((table) => {
        const key = `${table.id} ${table.match}`;
        const card = old.get(key) ?? newCard(table);
        old.delete(key);
        card.table = table;
        repaint(card.words, listingLink(table, without), aside(table));
        return [key, card];
      }),
    );
    for (const { board, element } of old.values()) {
      board?.destroy();
      element.remove();
    }
    const cards = [...this.#cards.values()];
    for (const [at, { element }] of cards.entries()) {
      const there = this.#list.children[at] ?? null;
      if (there !== element) this.#list.insertBefore(element, there);
    }
    return cards;
  }
}

/** @param {Card} card @param {State} state */
export function drawCard(card, state) {
  if (state === card.drawn || state.match !== card.table.match) return;
  card.drawn = state;
  card.board?.show(state, named(card.table.players, gameNamed(card.table.game)));
}

/** @param {Listing} table @returns {Card} */
function newCard(table) {
  const game = gameNamed(table.game);
  const board = game && new SmallBoard(game, table.options);
  const words = html("div", { class: "words" });
  const picture = board?.element ?? html("span", { class: "small-board" });
  return { element: html("li", {}, picture, words), words, board, table };
}
