/** Asks for one judgement at a time, so the server works only while this page is open. */

/** @import {Node, Tree} from "./tree.js" */
import { tr } from "turnhall/language.js";
import { Refusal } from "../../client/client.js";
import { client } from "../page.js";

const SECONDS = { quick: 0.4, deep: 2 };
const WAIT_SECONDS = 40;
const RETRY_MS = 2000;
const SLOW_MS = 6000;
/** How often a judgement that was cut short is asked for, before the reader must ask. */
const TRIES = 2;

export class Judging {
  seconds = SECONDS.quick;
  /** @type {string | null} Why nothing is coming just now. */
  holdUp = null;
  #tree;
  #shown;
  #changed;
  #running = false;
  #broken = false;
  /** @type {Map<Node, number>} */
  #cutShort = new Map();

  /**
   * @param {Tree} tree
   * @param {() => Node} shown The position on the board, which goes first.
   * @param {() => void} changed
   */
  constructor(tree, shown, changed) {
    this.#tree = tree;
    this.#shown = shown;
    this.#changed = changed;
  }

  get isDeep() {
    return this.seconds === SECONDS.deep;
  }

  deepen() {
    this.seconds = SECONDS.deep;
    this.retry();
  }

  /** Ask again for whatever was cut short. */
  retry = () => {
    this.#cutShort.clear();
    this.resume();
  };

  /** @param {Node} node */
  isDue = (node) =>
    node.seconds < this.seconds && node.refusal === null && (this.#cutShort.get(node) ?? 0) < TRIES;

  /** The chart's positions that are still to do. */
  backlog() {
    return this.#broken ? [] : this.#tree.spine(this.#shown()).filter(this.isDue);
  }

  async resume() {
    if (this.#running) return;
    this.#running = true;
    for (let node = this.#next(); node; node = this.#next()) {
      await this.#judge(node);
      this.#changed();
      if (this.holdUp) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    this.#running = false;
  }

  #next() {
    return this.isDue(this.#shown()) ? this.#shown() : this.backlog()[0];
  }

  /** @param {Node} node */
  async #judge(node) {
    const { seconds } = this;
    const request = { ...this.#tree.terms, log: node.log, seconds, wait: WAIT_SECONDS };
    const slow = setTimeout(
      () => {
        this.holdUp ??= tr("Waiting for the bot. It may be busy, or starting for the first time.");
        this.#changed();
      },
      SLOW_MS + 3000 * seconds,
    );
    try {
      const appraisal = await client.ask("judge", request);
      if (appraisal.provisional) this.#cutShort.set(node, (this.#cutShort.get(node) ?? 0) + 1);
      else node.seconds = seconds;
      if (!(appraisal.provisional && node.seconds)) node.appraisal = appraisal;
      this.holdUp = null;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.holdUp = error.passing ? error.message : null;
      node.refusal = error.passing ? null : error.message;
      // A bot that fails once would most likely fail on every position.
      this.#broken ||= !error.passing && error.code !== "forbidden";
    } finally {
      clearTimeout(slow);
    }
  }
}
