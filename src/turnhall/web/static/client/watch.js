/** @import {Link, Message, State, Table, Timer} from "./types.js" */
import { MoveQueue } from "./moves.js";
import { offline, Refusal } from "./refusal.js";

const RETRY_MS = 1000;
const CHAT_LINES = 50;

/**
 * @typedef {object} Watcher
 * @property {(table: Table) => void} [table]
 * @property {(state: State, jump: boolean) => void} [state] Each event comes once. `jump` is true
 *   of the first state on each connection, whose events may be long past.
 * @property {(state: State) => void} [turn] Called once for each move that is yours to make, however
 *   many states show it.
 * @property {(refusal: Refusal) => void} [refused] Why a move was not played.
 * @property {(refusal: Refusal) => void} [gone] The table has expired, or never was.
 */

/** One table, followed through reconnects. Get one from `Client.watch`. */
export class Watch {
  /** @type {Table | null} */
  table = null;
  /** @type {State | null} */
  state = null;
  /** @type {Link | null} */
  #link = null;
  #caughtUp = false;
  #isGone = false;
  #heardAt = 0;
  #lastTurn = "";
  /** The version of the state that `turn` was last called with. */
  #askedAt = -1;
  #watcher;
  #moves;

  /**
   * @param {string} id A code stands in for it until the server has named the table.
   * @param {Watcher} watcher
   */
  constructor(id, watcher) {
    this.id = id;
    this.#watcher = watcher;
    this.#moves = new MoveQueue((refusal) => this.#refused(refusal));
  }

  /** Seconds since `state` came. Its times count from then. */
  get age() {
    return (performance.now() - this.#heardAt) / 1000;
  }

  /** @returns {number[]} The seconds that each seat has left now. */
  get clocks() {
    const { state, age } = this;
    return (state?.clocks ?? []).map((left, seat) =>
      state?.running.includes(seat) ? Math.max(0, left - age) : left,
    );
  }

  /** @returns {Timer[]} The rules' countdowns and deadlines, with what each has left now. */
  get timers() {
    const age = this.state?.status === "playing" && !this.table?.parked ? this.age : 0;
    const timers = this.state?.timers ?? [];
    return timers.map((timer) => ({ ...timer, left: Math.max(0, timer.left - age) }));
  }

  /**
   * Make a move. There is no need to wait for one before making the next, or to be online.
   * @param {unknown} move
   * @returns {Promise<boolean>} Whether it was accepted.
   */
  play(move) {
    if (!this.table?.parked) return this.#moves.play(move);
    this.#watcher.refused?.(new Refusal("unavailable", this.table.parked));
    return Promise.resolve(false);
  }

  /**
   * Take your last move back, if `state.can_undo`. It rejects while offline.
   * @returns {Promise<boolean>} False if the moment has passed.
   */
  async undo() {
    if (!this.state?.can_undo) return false;
    try {
      await this.command("takeback", { turn: this.state.turn });
      return true;
    } catch (error) {
      if (!(error instanceof Refusal) || error.passing) throw error;
      if (error.code === "stale_turn" || !this.state.can_undo) return false;
      throw error;
    }
  }

  /**
   * Send a command such as `ready` or `chat`. It names the match, so it cannot land in a later one.
   * `ready` also names the table's terms.
   * @param {string} type
   * @param {object} [fields]
   */
  async command(type, fields) {
    if (!this.#link) throw offline();
    const terms = type === "ready" ? this.table?.terms : undefined;
    await this.#link.ask({ match: this.state?.match, terms, ...fields, type, table: this.id });
  }

  /**
   * @internal
   * @param {Link | null} link
   */
  attach(link) {
    this.#link = link;
    this.#caughtUp = false;
    this.#moves.hold();
    if (!link) return;
    this.#follow(link).catch((refusal) => {
      if (!refusal.passing) this.#end(refusal);
      else if (refusal.code !== "offline") {
        setTimeout(() => link === this.#link && this.attach(link), RETRY_MS);
      }
    });
  }

  /**
   * @internal
   * @param {Message} message
   */
  receive({ type, ...fields }) {
    if (type === "table_patch") {
      if (this.table) this.receive({ ...patched(this.table, fields), type: "table" });
    } else if (type === "chat") {
      const { table: _, tag = this.table?.tag, ...line } = fields;
      this.receive({ type: "table_patch", members: { tag }, said: [line] });
    } else if (type === "table") {
      const lists = { yours: [], draw_offers: [], takeback_offers: [], chat: [], muted: [] };
      const rest = { without: [], offered: [], declined: null, match: null, spectators: 0 };
      this.table = filled(fields, { ...lists, ...rest });
      // It may be days before the match carries on, and its player should then choose afresh.
      if (this.table?.parked) this.#moves.clear();
      this.#watcher.table?.(/** @type {Table} */ (this.table));
    } else if (type === "state") {
      const lists = { active: [], out: [], stand_ins: [], moves: [], events: [], running: [] };
      const rest = { match: null, seat: null, turn: 0, ply: 0, clocks: null, outcome: null };
      const arranged = { timers: [], seat_names: [], empty: [], excused: [], can_undo: false };
      this.#see(filled(fields, { ...lists, ...rest, ...arranged }));
    } else if (type === "error" && fields.code === "not_found") {
      this.#end(new Refusal(fields.code, fields.message));
    }
  }

  /** @param {Link} link */
  async #follow(link) {
    const after = this.state?.version;
    await link.ask({ type: "watch", table: this.id, after, patches: true, lines: true });
    if (this.table) return;
    // Messages name a table by its id, so none reaches a watch that has only its code.
    const { id } = await link.ask({ type: "table", table: this.id });
    if (id === this.id || link !== this.#link) return;
    link.ask({ type: "unwatch", table: this.id }).catch(() => {});
    this.id = id;
    await this.#follow(link);
  }

  /** @param {State} state */
  #see(state) {
    const seen = this.state?.version ?? -1;
    const jump = !this.#caughtUp;
    this.#caughtUp = true;
    this.#isGone = false;
    this.#heardAt = performance.now();
    this.state = { ...state, events: state.events.filter(({ version }) => version > seen) };
    this.#moves.see(state);
    if (jump && this.#link) this.#moves.resume(this.#link);
    this.#watcher.state?.(this.state, jump);
    this.#askForMove(this.state);
  }

  /** @param {State} state */
  #askForMove(state) {
    const { match, turn, seat, active, out, moves } = state;
    // A seat may stay active while it waits with no move, so getting one is a turn too.
    const key = `${match} ${seat} ${turn} ${moves.length > 0}`;
    if (seat === null || !active.includes(seat) || out.includes(seat)) {
      this.#lastTurn = "";
    } else if (this.#lastTurn !== key) {
      this.#lastTurn = key;
      this.#askedAt = state.version;
      this.#watcher.turn?.(state);
    }
  }

  /** @param {Refusal} refusal */
  #refused(refusal) {
    this.#watcher.refused?.(refusal);
    // A timer or another player has changed what is legal, so the move is still to be made.
    if (refusal.code === "illegal_move" && this.state && this.state.version !== this.#askedAt) {
      this.#lastTurn = "";
      this.#askForMove(this.state);
    }
  }

  /** @param {Refusal} refusal */
  #end(refusal) {
    this.#moves.clear();
    if (!this.#isGone) this.#watcher.gone?.(refusal);
    this.#isGone = true;
  }
}

/**
 * The table that a `table_patch` leads to. The old one stays as it was.
 * @param {Table} old
 * @param {Record<string, any>} patch
 */
function patched(old, { members, players = {}, said = [] }) {
  const table = { ...old, ...members };
  table.players = old.players.map((player, seat) =>
    seat in players ? players[seat] && { ...player, ...players[seat] } : player,
  );
  table.chat = [...table.chat, ...said].slice(-CHAT_LINES);
  return table;
}

/**
 * Fill in the members of a message that the server left out or made null.
 * @param {Record<string, unknown>} message
 * @param {Record<string, unknown>} defaults
 * @returns {any}
 */
function filled(message, defaults) {
  for (const [name, value] of Object.entries(defaults)) message[name] ??= value;
  return message;
}
