/** The match on the bench: its settings, log and states, the place in it, and its branches. */

/** @import {Entry, StoredState, Settings} from "./types.js" */
/** @typedef {{settings: Settings, log: Entry[], states: (StoredState | null)[]}} Branch */

const MOST_BRANCHES = 20;
/** The page lists the events of no more entries than this. */
const ENTRIES_HEARD = 200;

export class Story {
  /** @type {Settings} */
  settings = { seed: "1", seats: null, options: {} };
  /** @type {Entry[]} */
  log = [];
  /** @type {(StoredState | null)[]} By the number of entries played. A missing one is played again. */
  states = [];
  /** How many entries should be played. The rules may manage fewer. */
  at = 0;
  /** The seconds that have passed there. */
  waited = 0;
  /** @type {Branch[]} Newest first. */
  branches = [];

  /** The story that this tab had for that game, so that a reload loses nothing. */
  static recall(/** @type {string} */ game) {
    return Object.assign(new Story(), JSON.parse(sessionStorage.getItem(game) ?? "{}"));
  }

  /** @param {string} game */
  remember(game) {
    try {
      sessionStorage.setItem(game, JSON.stringify(this));
    } catch {
      // A tab may store only a few megabytes, so keep just the state that is on show.
      const { start } = this.wayTo(this.at);
      const states = this.states.map((kept) => (kept === start ? kept : null));
      const branches = this.branches.map((branch) => ({ ...branch, states: [] }));
      sessionStorage.setItem(game, JSON.stringify({ ...this, states, branches }));
    }
  }

  /**
   * The nearest state at or before this place, and the entries from there. With no entries yet,
   * there is no match to keep, so the newest rules set one up.
   * @param {number} at
   */
  wayTo(at) {
    const states = this.log.length > 0 ? this.states.slice(0, at + 1) : [];
    const start = states.filter(Boolean).pop() ?? null;
    return { start, log: this.log.slice(start?.length ?? 0, at) };
  }

  /**
   * Keep the states from a reply. If an entry now leads to another state, the old log becomes a
   * branch.
   * @param {StoredState[]} states
   */
  keep(states) {
    for (const kept of states) {
      const old = this.states[kept.length];
      if (old && JSON.stringify(old) !== JSON.stringify(kept)) {
        if (kept.length > 0) this.#leave();
        this.states.length = kept.length;
      }
      this.states[kept.length] = kept;
    }
  }

  /** @param {number} at */
  eventsUpTo(at) {
    const recent = this.states.slice(Math.max(0, at + 1 - ENTRIES_HEARD), at + 1);
    return recent.flatMap((kept) => kept?.events ?? []);
  }

  /** Start from the same seed and play the same log. The old states stay, as a branch. */
  replay() {
    this.#leave();
    this.states = [];
  }

  /** @param {number} at */
  seek(at) {
    this.at = Math.max(0, Math.min(at, this.log.length));
    this.waited = 0;
  }

  /**
   * Play entries from this place. Where they part from the log, the old log becomes a branch.
   * @param {number} at
   * @param {Entry[]} entries
   */
  add(at, entries) {
    for (const [index, entry] of entries.entries()) {
      const old = this.log[at + index];
      if (JSON.stringify(old) === JSON.stringify(entry)) continue;
      if (old) this.#leave();
      this.log = [...this.log.slice(0, at + index), entry];
      this.states = this.states.slice(0, at + index + 1);
    }
    if (entries.length > 0) this.at = at + entries.length;
  }

  /** @param {Partial<Settings>} changes */
  restart(changes) {
    this.#enter({ settings: { ...this.settings, ...changes }, log: [], states: [] });
  }

  /** @param {number} index */
  switchTo(index) {
    this.#enter(this.branches.splice(index, 1)[0]);
  }

  /** @param {Branch} branch */
  #enter({ settings, log, states = [] }) {
    this.#leave();
    Object.assign(this, { settings, log, states, at: log.length, waited: 0 });
  }

  #leave() {
    const { settings, log } = this;
    const branch = { settings, log, states: [...this.states] };
    if (log.length > 0) this.branches = [branch, ...this.branches].slice(0, MOST_BRANCHES);
  }
}
