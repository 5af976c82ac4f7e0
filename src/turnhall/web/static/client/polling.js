/** @import {Link, LinkListener, Message} from "./types.js" */
/** @import {Http} from "./http.js" */
import { Heartbeat } from "./heartbeat.js";
import { Refusal } from "./refusal.js";

/** Well inside the minute after which proxies tend to cut an idle request. */
const WAIT_SECONDS = 25;
/** Keeps a realtime game inside the limit on requests. */
const LEAST_GAP_MS = 60;
const BUSY_PAUSE_MS = 1000;
/** As many as a socket is sent. */
const NEWEST_NOTICES = 20;
const GLANCE_MS = { seen: 2000, hidden: 15_000 };

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Long polling that takes the socket's requests and gives the socket's messages.
 * @implements {Link}
 */
export class PollingLink {
  kind = /** @type {const} */ ("polling");
  #http;
  #listener;
  #heartbeat;
  #life = new AbortController();
  /** @type {Map<string, AbortController>} */
  #polls = new Map();
  /** @type {Map<string, number>} The newest version passed on, by table. */
  #versions = new Map();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * @param {Http} http
   * @param {LinkListener} listener
   */
  constructor(http, listener) {
    this.#http = http;
    this.#listener = listener;
    const ping = () => this.#fetch({ type: "health" });
    this.#heartbeat = new Heartbeat(
      () => ping().catch(() => {}),
      () => this.close(),
    );
    ping().then(
      () => this.#life.signal.aborted || listener.up(this),
      () => this.close(),
    );
  }

  /** @param {Message} request */
  ask(request) {
    const reply = this.#queue.then(() => this.#carryOut(request));
    this.#queue = reply.catch(() => {});
    return reply;
  }

  close(revoked = false) {
    if (this.#life.signal.aborted) return;
    this.#life.abort();
    this.#heartbeat.stop();
    this.#listener.down(this, revoked);
  }

  /** @param {Message} request */
  async #carryOut(request) {
    const { type, table } = request;
    switch (type) {
      case "watch":
        return this.#watch(table, request.after);
      case "unwatch":
        return this.#polls.get(table)?.abort();
      case "watch_lobby":
        return this.#poll({ type: "tables" }, this.#begin("lobby"), (page) => {
          this.#listener.message({ ...page, type: "lobby" });
        });
      case "unwatch_lobby":
        return this.#polls.get("lobby")?.abort();
      case "watch_inbox":
        return this.#watchInbox();
      case "unwatch_inbox":
        return this.#polls.get("inbox")?.abort();
      case "seek":
        return this.#seek(request);
      case "unseek":
        this.#polls.get("seek")?.abort();
        return this.#fetch(request);
      case "move":
        return this.#move(request);
      default:
        return this.#fetch(request);
    }
  }

  /**
   * @param {string} table
   * @param {number} [after]
   */
  #watch(table, after) {
    const stop = this.#begin(table);
    let isFirst = true;
    this.#poll({ type: "table", table }, stop, (reply) => {
      this.#listener.message(reply);
      // As on a socket, `table` comes first: it says which rules the state is from.
      if (isFirst)
        this.#poll({ type: "state", table, after }, stop, (state) => this.#passOn(state));
      isFirst = false;
    });
  }

  /** A browser allows a site only six requests at once, so there the inbox holds none open. */
  #watchInbox() {
    const page = globalThis.document;
    const rest = page && (() => (page.hidden ? GLANCE_MS.hidden : GLANCE_MS.seen));
    let tag = "";
    /** @param {Message} inbox */
    const passOn = (inbox) => {
      if (inbox.tag !== tag) this.#listener.message(inbox);
      tag = inbox.tag;
    };
    this.#poll({ type: "inbox", limit: NEWEST_NOTICES }, this.#begin("inbox"), passOn, rest);
  }

  /** @param {Message} request */
  async #move(request) {
    const { table, version } = await this.#fetch(request);
    // The reply may lack the events that came before the move, so it is not what gets shown.
    const after = this.#versions.get(table) ?? 0;
    if (after < version) this.#passOn(await this.#fetch({ type: "state", table, after }));
  }

  /** @param {Message} request */
  async #seek(request) {
    this.#listener.message({ ...(await this.#fetch(request)), type: "seeking" });
    this.#poll({ type: "me" }, this.#begin("seek"), ({ seek, found }) => {
      if (seek) return this.#listener.message({ ...seek, type: "seeking" });
      this.#polls.get("seek")?.abort();
      this.#listener.message(found ? { type: "found", table: found } : { type: "seek_ended" });
    });
  }

  /** @param {Message} state */
  #passOn(state) {
    if (state.version < (this.#versions.get(state.table) ?? 0)) return;
    this.#versions.set(state.table, state.version);
    this.#listener.message(state);
  }

  /** @param {string} name Of the polls to start, in place of any under way. */
  #begin(name) {
    const polls = new AbortController();
    this.#polls.get(name)?.abort();
    this.#polls.set(name, polls);
    return AbortSignal.any([polls.signal, this.#life.signal]);
  }

  /**
   * Start polling. The first request is answered at once.
   * @param {Message} request
   * @param {AbortSignal} stop
   * @param {(reply: Message) => void} onReply
   * @param {() => number} [rest] Pause for so many milliseconds, and never wait at the server.
   */
  #poll(request, stop, onReply, rest) {
    const run = async () => {
      let { after } = request;
      let wait = 0;
      while (!stop.aborted) {
        const gap = pause(rest?.() ?? LEAST_GAP_MS);
        try {
          const reply = await this.#fetch({ ...request, after, wait }, stop);
          after = reply.tag ?? reply.version;
          wait = rest ? 0 : WAIT_SECONDS;
          if (!stop.aborted) onReply(reply);
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
          if (!error.passing) {
            const { code, message } = error;
            return this.#listener.message({ type: "error", code, message, table: request.table });
          }
          await pause(BUSY_PAUSE_MS);
        }
        await gap;
      }
    };
    run();
  }

  /**
   * @param {Message} request
   * @param {AbortSignal} stop
   */
  async #fetch(request, stop = this.#life.signal) {
    try {
      const reply = await this.#http.ask(request, stop);
      this.#heartbeat.heard();
      return reply;
    } catch (error) {
      const code = error instanceof Refusal && !stop.aborted && error.code;
      if (code === "offline") this.close();
      if (code === "unauthorized" && this.#http.token) this.close(true);
      throw error;
    }
  }
}
