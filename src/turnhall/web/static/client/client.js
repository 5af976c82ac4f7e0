/** @import {Announcement, Inbox, Link, Listing, Message, Replies, Session, SocketClass, Sought} from "./types.js" */
/** @import {ConnectionListener} from "./connection.js" */
/** @import {Watcher} from "./watch.js" */
import { Connection } from "./connection.js";
import { Http } from "./http.js";
import { Refusal } from "./refusal.js";
import { Watch } from "./watch.js";

export { Refusal };

const RETRY_MS = 1000;

/**
 * @typedef {object} Seeker
 * @property {(seeking: Message) => void} [seeking]
 * @property {(table: string) => void} found
 * @property {(refusal?: Refusal) => void} [ended] It was refused, or replaced from elsewhere.
 */

/** A server, as one user sees it. It connects when there is first something to follow. */
export class Client {
  /** @type {(status: "socket" | "polling" | "offline") => void} */
  onStatus = () => {};
  /** Called when the token has been revoked. The client has then stopped. */
  onRevoked = () => {};
  /** @type {((announcement: Announcement | null) => void) | null} Set it before connecting. */
  onAnnouncement = null;

  #http;
  #connection;
  /** @type {Set<Watch>} */
  #watches = new Set();
  /** @type {((tables: Listing[], seeks: Sought[]) => void) | null} */
  #lobby = null;
  /** @type {((inbox: Inbox) => void) | null} */
  #inbox = null;
  /** @type {{request: Message, seeker: Seeker, queued?: boolean, polled?: boolean} | null} */
  #seek = null;
  /** Whether the server may still have a seek that was withdrawn. */
  #owesUnseek = false;

  /**
   * @param {string} site The site's whole address, with any path prefix.
   * @param {object} [options]
   * @param {string} [options.token] The site's own pages need none.
   * @param {SocketClass} [options.WebSocket] Where there is none, as in Node 20, it long-polls.
   * @param {boolean} [options.anonymous] Be nobody, even in a browser that is logged in.
   */
  constructor(site, { token, anonymous, WebSocket = globalThis.WebSocket } = {}) {
    this.#http = new Http(site, token, anonymous);
    /** @type {ConnectionListener} */
    const listener = {
      link: (link) => this.#attach(link),
      message: (message) => this.#receive(message),
      revoked: () => this.onRevoked(),
    };
    this.#connection = new Connection(this.#http, listener, WebSocket);
  }

  /** The token in use. Pass it to a later client to be the same user. */
  get token() {
    return this.#http.token;
  }

  /** Whether it follows a table, the lobby or a seek. */
  get isFollowingPlay() {
    return this.#watches.size > 0 || this.#lobby !== null || this.#seek !== null;
  }

  /**
   * Make any request over HTTP.
   * @template {string} Type
   * @param {Type} type
   * @param {object} [fields]
   * @param {AbortSignal} [signal]
   * @returns {Promise<Type extends keyof Replies ? Replies[Type] : any>} The reply, or a rejection
   *   with a `Refusal`.
   */
  ask(type, fields, signal) {
    return this.#http.ask({ ...fields, type }, signal);
  }

  /**
   * Become a user, on the connection too.
   * @param {"guest" | "register" | "login"} type
   * @param {object} [fields]
   * @param {{cookie?: boolean}} [options] With `cookie`, the token is not kept.
   * @returns {Promise<Session>}
   */
  async signIn(type, fields, { cookie = false } = {}) {
    const reply = await this.ask(type, fields).catch((error) => {
      if (type !== "guest" || error.code !== "unauthorized") throw error;
      // The token has been revoked or pruned, and a new guest needs none.
      this.#http.token = undefined;
      return this.ask(type, fields);
    });
    if (!cookie) this.#http.token = reply.token;
    this.reconnect();
    return reply;
  }

  /** Connect again from the start. A socket must do this to pick up a new cookie. */
  reconnect() {
    if (!this.#connection.running) return;
    this.#connection.stop();
    this.#attach(null);
    this.#connection.start();
  }

  /**
   * @param {string} table Its id or its code.
   * @param {Watcher} watcher
   */
  watch(table, watcher) {
    const watch = new Watch(table.toUpperCase(), watcher);
    this.#watches.add(watch);
    watch.attach(this.#link());
    return watch;
  }

  /** @param {Watch} watch */
  unwatch(watch) {
    this.#watches.delete(watch);
    watch.attach(null);
    if (this.#watchesOf(watch.id).length === 0) this.#tell({ type: "unwatch", table: watch.id });
  }

  /** @param {((tables: Listing[], seeks: Sought[]) => void) | null} listener Null to stop. */
  watchLobby(listener) {
    this.#lobby = listener;
    this.#tell({ type: listener ? "watch_lobby" : "unwatch_lobby" });
  }

  /**
   * Follow the user's newest notices. The client must have a user.
   * @param {((inbox: Inbox) => void) | null} listener Null to stop.
   */
  watchInbox(listener) {
    this.#inbox = listener;
    this.#tell({ type: listener ? "watch_inbox" : "unwatch_inbox" });
  }

  /**
   * @param {object} fields
   * @param {Seeker} seeker
   */
  seek(fields, seeker) {
    this.#seek = { request: { ...fields, type: "seek" }, seeker };
    this.#owesUnseek = false;
    this.#sendSeek(this.#link());
  }

  unseek() {
    this.#seek = null;
    this.#owesUnseek = true;
    this.#sendUnseek(this.#link());
  }

  /** Reconnect now if there is need: call it when the network or the user comes back. */
  wake() {
    if (this.isFollowingPlay || this.#inbox) this.#connection.start();
  }

  /** Disconnect, until `wake`. */
  close() {
    // A seek ends with its socket, but the server cannot see that polling has stopped.
    if (this.#seek?.polled || this.#owesUnseek) this.ask("unseek").catch(() => {});
    this.#owesUnseek = false;
    this.#connection.stop();
  }

  /** @param {string} table */
  #watchesOf(table) {
    return [...this.#watches].filter(({ id }) => id === table);
  }

  #link() {
    if (!this.#connection.running) this.#connection.start();
    return this.#connection.link;
  }

  /** @param {Message} request One that the next link will make again if it still matters. */
  #tell(request) {
    this.#link()
      ?.ask(request)
      .catch(() => {});
  }

  /** @param {Link | null} link */
  async #sendSeek(link) {
    const seek = this.#seek;
    if (!seek || !link) return;
    // A match may have been found while offline, and seeking again would strand it.
    const me = seek.queued ? await this.ask("me").catch((refusal) => refusal) : null;
    if (seek !== this.#seek) return;
    if (me instanceof Refusal && me.passing) {
      setTimeout(() => link === this.#connection.link && this.#sendSeek(link), RETRY_MS);
      return;
    }
    if (me?.found) return this.#receive({ type: "found", table: me.found });
    seek.polled ||= link.kind === "polling";
    try {
      await link.ask(seek.request);
      seek.queued = true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code === "offline" || seek !== this.#seek) return;
      this.#seek = null;
      seek.seeker.ended?.(error);
    }
  }

  /** @param {Link | null} link */
  async #sendUnseek(link) {
    if (!this.#owesUnseek || !link) return;
    try {
      await link.ask({ type: "unseek" });
      this.#owesUnseek = false;
    } catch {
      // The next link tries again.
    }
  }

  /** @param {Link | null} link */
  #attach(link) {
    for (const watch of this.#watches) watch.attach(link);
    if (link && this.#lobby) this.#tell({ type: "watch_lobby" });
    if (link && this.#inbox) this.#tell({ type: "watch_inbox" });
    if (link?.kind === "socket" && this.onAnnouncement) this.#tell({ type: "watch_announcement" });
    this.#sendUnseek(link);
    this.#sendSeek(link);
    this.onStatus(link?.kind ?? "offline");
  }

  /** @param {Message} message */
  #receive(message) {
    const seeker = this.#seek?.seeker;
    switch (message.type) {
      case "lobby":
        return this.#lobby?.(message.items, message.seeks ?? []);
      case "inbox":
        return this.#inbox?.(/** @type {Inbox} */ (/** @type {unknown} */ (message)));
      case "announcement":
        return this.onAnnouncement?.(message.announcement);
      case "seeking":
        return seeker?.seeking?.(message);
      case "found":
        this.#seek = null;
        return seeker?.found(message.table);
      case "seek_ended":
        this.#seek = null;
        return seeker?.ended?.();
      default:
        for (const watch of this.#watchesOf(message.table)) watch.receive(message);
    }
  }
}
