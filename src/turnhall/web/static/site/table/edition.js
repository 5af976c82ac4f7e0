/** Brings in a game's new board and description when a deploy changes them under an open page. */

/** @import {Table} from "../../client/types.js" */
import { boardFolder, useEdition } from "../board.js";
import { given } from "../page.js";

const RETRY_MS = 2000;
const PATIENCE_MS = 10_000;
/** A board.js that fails this often is broken, or cannot be loaded beside its old self. */
const MOST_FAILURES = 3;

export class Edition {
  /** Whether the page is about to have the table's edition, and so should wait to draw. */
  isComing = false;
  /** @type {string | null} */
  #wanted = null;
  #isFetching = false;
  #tries = 0;
  #failures = 0;
  #onNews;

  /** @param {(isNew: boolean) => void} onNews Called after each try. */
  constructor(onNews) {
    this.#onNews = onNews;
  }

  /** Whether the table's views may not be those that the page's board was made for. */
  get isOther() {
    return this.#wanted !== given.game.edition;
  }

  /** @param {Table} table A parked one has no edition, and keeps the board that it has. */
  follow({ edition = null }) {
    this.#wanted = edition;
    if (this.#isFetching || !edition || !this.isOther) return;
    this.#isFetching = this.isComing = true;
    this.#fetchUntilCurrent();
  }

  /** Fetch until the edition is right. In a cluster's deploy, nodes may have different ones. */
  async #fetchUntilCurrent() {
    while (this.#wanted && this.isOther) {
      const isNew = await this.#fetch().catch(() => false);
      this.isComing = false;
      this.#onNews(isNew);
      if (!isNew) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    this.#isFetching = false;
  }

  async #fetch() {
    const reply = await fetch(location.pathname, { signal: AbortSignal.timeout(PATIENCE_MS) });
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    const { game } = JSON.parse(page.body.dataset.given ?? "{}");
    if (game?.edition !== this.#wanted) return false;

    // A page keeps each module for good, even one that failed, so every try has its own address.
    const folder = `@${game.edition}.${++this.#tries}/`;
    try {
      if (game.has_board) await import(`${boardFolder(game, folder)}board.js`);
    } catch {
      if (++this.#failures >= MOST_FAILURES) location.reload();
      return false;
    }
    this.#failures = 0;
    useEdition(folder);
    given.game = game;
    document.title = page.title;
    for (const part of page.querySelectorAll("[data-of-game]")) {
      document.getElementById(part.id)?.replaceWith(part);
    }
    return true;
  }
}
