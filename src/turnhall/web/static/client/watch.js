/** @import {Link, Message, State, Table} from "./types.js" */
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
  #lastTurn = "";
  #watcher;
  #moves;

  /**
   * @param {string} id A code stands in for it until the server has named the table.
   * @param {Watcher} watcher
   */
  constructor(id, watcher) {
    this.id = id;
    this.#watcher = watcher;
    this.#moves = new MoveQueue((refusal) => watcher.refused?.(refusal));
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
   * Send a command such as `ready` or `chat`. It names the match, so it cannot land in a later one.
   * @param {string} type
   * @param {object} [fields]
   */
  async command(type, fields) {
    if (!this.#link) throw offline();
    await this.#link.ask({ match: this.state?.match, ...fields, type, table: this.id });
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
      this.#see(filled(fields, { ...lists, ...rest }));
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
    this.state = { ...state, events: state.events.filter(({ version }) => version > seen) };
    this.#moves.see(state);
    if (jump && this.#link) this.#moves.resume(this.#link);
    this.#watcher.state?.(this.state, jump);
    const { match, turn, seat, active, out } = state;
    if (seat === null || !active.includes(seat) || out.includes(seat)) {
      this.#lastTurn = "";
    } else if (this.#lastTurn !== `${match} ${turn}`) {
      this.#lastTurn = `${match} ${turn}`;
      this.#watcher.turn?.(this.state);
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
