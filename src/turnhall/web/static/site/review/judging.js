/** Asks for one judgement at a time, so the server works only while this page is open. */

/** @import {Node, Tree} from "./tree.js" */
import { Refusal } from "../../client/client.js";
import { client } from "../page.js";

const SECONDS = { quick: 0.4, deep: 2 };
const WAIT_SECONDS = 40;
const RETRY_MS = 2000;

export class Judging {
  seconds = SECONDS.quick;
  /** @type {string | null} Why nothing is coming just now. */
  holdUp = null;
  #tree;
  #shown;
  #changed;
  #running = false;
  #broken = false;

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
    this.resume();
  }

  /** @param {Node} node */
  isDue = (node) => node.seconds < this.seconds && node.refusal === null;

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
    try {
      node.appraisal = await client.ask("judge", request);
      node.seconds = seconds;
      this.holdUp = null;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.holdUp = error.passing ? error.message : null;
      node.refusal = error.passing ? null : error.message;
      // A bot that fails once would most likely fail on every position.
      this.#broken ||= !error.passing && error.code !== "forbidden";
    }
  }
}
