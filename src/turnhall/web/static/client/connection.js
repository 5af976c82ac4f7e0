/** @import {Link, LinkListener, Message, SocketClass} from "./types.js" */
/** @import {Http} from "./http.js" */
import { PollingLink } from "./polling.js";
import { SocketLink } from "./socket.js";

const HEAD_START_MS = 2000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = { offline: 3000, polling: 30_000 };

/**
 * @typedef {object} ConnectionListener
 * @property {(link: Link | null) => void} link Called with each new link, and null when offline.
 * @property {(message: Message) => void} message
 * @property {() => void} revoked
 */

/**
 * Keeps the best link that it can get. It polls when the socket fails or is slow to open, and
 * goes on trying for a socket.
 */
export class Connection {
  /** @type {Link | null} */
  link = null;
  /** @type {Link | null} */
  #socket = null;
  /** @type {Link | null} */
  #polling = null;
  #http;
  #listener;
  #Socket;
  #running = false;
  #failures = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retry;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #headStart;

  /**
   * @param {Http} http
   * @param {ConnectionListener} listener
   * @param {SocketClass} [Socket] Without one it only polls.
   */
  constructor(http, listener, Socket) {
    this.#Socket = Socket;
    this.#http = http;
    this.#listener = listener;
  }

  get running() {
    return this.#running;
  }

  /** Connect, or if waiting to retry, retry now. */
  start() {
    this.#running = true;
    clearTimeout(this.#retry);
    if (this.#socket) return;
    if (!this.#Socket) {
      this.#startPolling();
      return;
    }
    try {
      this.#socket = new SocketLink(this.#http, this.#links, this.#Socket);
    } catch {
      // Some browsers refuse a forbidden socket by throwing.
      this.#fallBack();
      return;
    }
    this.#headStart = setTimeout(() => this.#startPolling(), HEAD_START_MS);
  }

  stop() {
    this.#running = false;
    clearTimeout(this.#retry);
    clearTimeout(this.#headStart);
    this.#socket?.close();
    this.#polling?.close();
  }

  /** @type {LinkListener} */
  #links = {
    message: (message) => this.#listener.message(message),

    up: (link) => {
      this.link = link;
      if (link === this.#socket) {
        this.#failures = 0;
        clearTimeout(this.#headStart);
        this.#polling?.close();
      }
      this.#listener.link(link);
    },

    down: (link, revoked) => {
      const wasInUse = link === this.link;
      if (wasInUse) this.link = null;
      if (link === this.#socket) this.#socket = null;
      else this.#polling = null;
      if (!this.#running) return;
      if (revoked) {
        this.stop();
        this.#listener.revoked();
        return;
      }
      if (wasInUse) {
        this.#failures = 0;
        this.#retryLater();
      } else if (link.kind === "socket") {
        this.#fallBack();
      } else if (!this.link) {
        if (!this.#Socket) this.#failures += 1;
        this.#retryLater();
      }
      if (!this.link && (wasInUse || link.kind === "polling")) this.#listener.link(null);
    },
  };

  #fallBack() {
    this.#startPolling();
    this.#failures += 1;
    this.#retryLater();
  }

  #startPolling() {
    clearTimeout(this.#headStart);
    if (!this.link) this.#polling ??= new PollingLink(this.#http, this.#links);
  }

  #retryLater() {
    const longest = this.link ? LONGEST_RETRY_MS.polling : LONGEST_RETRY_MS.offline;
    // Spread out, so that a restarted server does not meet everyone at once.
    const delay = Math.min(FIRST_RETRY_MS * 2 ** this.#failures, longest) * (1 - Math.random() / 2);
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => (this.#socket ? this.#startPolling() : this.start()), delay);
  }
}
