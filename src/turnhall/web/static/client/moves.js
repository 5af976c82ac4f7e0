/** @import {Link, State} from "./types.js" */
/** @import {Refusal} from "./refusal.js" */

const RETRY_MS = 1000;

/**
 * @typedef {object} Pending
 * @property {unknown} move
 * @property {number} turn
 * @property {number | null} seat
 * @property {(accepted: boolean) => void} resolve
 */

/** Numbers a player's moves, and resends them until each is played once or refused. */
export class MoveQueue {
  /** @type {Pending[]} */
  #pending = [];
  /** @type {State | null} */
  #state = null;
  /** @type {Link | null} Null while moves must wait. */
  #link = null;
  /** @type {Pending | null} A game that ticks may accept a move before a state shows it. */
  #accepted = null;
  /** Rises whenever the answers to earlier sends stop mattering. */
  #attempt = 0;
  #onRefusal;

  /** @param {(refusal: Refusal) => void} onRefusal */
  constructor(onRefusal) {
    this.#onRefusal = onRefusal;
  }

  /**
   * @param {unknown} move
   * @returns {Promise<boolean>} Whether it was accepted.
   */
  play(move) {
    const state = this.#state;
    if (!state) return Promise.resolve(false);
    const before = this.#pending.at(-1) ?? this.#accepted;
    const turn = Math.max(state.turn, before?.seat === state.seat ? before.turn + 1 : 0);
    return new Promise((resolve) => {
      const pending = { move, turn, seat: state.seat, resolve };
      this.#pending.push(pending);
      this.#send(pending);
    });
  }

  /** @param {State} state */
  see(state) {
    if (state.match !== this.#state?.match) this.clear();
    this.#state = state;
  }

  hold() {
    this.#link = null;
    this.#attempt += 1;
  }

  /** @param {Link} link One that has just given a fresh state. */
  resume(link) {
    this.hold();
    this.#link = link;
    this.#accepted = null;
    // The server knows its last move if sent again, but would call the ones before that stale.
    const turn = this.#state?.turn ?? 0;
    const jumped = turn > (this.#pending.at(-1)?.turn ?? 0) + 1;
    while (this.#pending[0]?.turn < turn - 1) this.#pending.shift()?.resolve(!jumped);
    for (const pending of this.#pending) this.#send(pending);
  }

  /** Give up every move that has no answer yet. */
  clear() {
    this.#attempt += 1;
    this.#accepted = null;
    for (const { resolve } of this.#pending.splice(0)) resolve(false);
  }

  /** @param {Pending} pending */
  #send(pending) {
    const link = this.#link;
    const attempt = this.#attempt;
    const { move, turn, seat } = pending;
    link?.ask({ type: "move", table: this.#state?.table, turn, move, seat }).then(
      () => {
        if (attempt !== this.#attempt) return;
        this.#pending = this.#pending.filter((other) => other !== pending);
        this.#accepted = pending;
        pending.resolve(true);
      },
      (refusal) => attempt === this.#attempt && this.#refused(pending, refusal, link),
    );
  }

  /**
   * @param {Pending} pending
   * @param {Refusal} refusal
   * @param {Link} link
   */
  #refused(pending, refusal, link) {
    if (!refusal.passing) {
      // The moves behind it were made in the belief that it would stand. One that was made after
      // a deadline or an undo was not, and its turn does not follow on.
      const index = this.#pending.indexOf(pending);
      if (index < 0) return;
      const behind = this.#pending.slice(index).filter(({ turn }, at) => turn <= pending.turn + at);
      this.#pending = this.#pending.filter((other) => !behind.includes(other));
      for (const { resolve } of behind) resolve(false);
      this.#onRefusal(refusal);
      return;
    }
    this.hold();
    if (refusal.code === "offline") return;
    const attempt = this.#attempt;
    setTimeout(() => attempt === this.#attempt && this.resume(link), RETRY_MS);
    if (refusal.code === "unavailable") this.#onRefusal(refusal);
  }
}
