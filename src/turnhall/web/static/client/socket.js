/** @import {Link, LinkListener, Message, SocketClass} from "./types.js" */
/** @import {Http} from "./http.js" */
import { Heartbeat } from "./heartbeat.js";
import { offline, Refusal } from "./refusal.js";

const OPEN = 1;
const REVOKED = 4401;

/**
 * One WebSocket. It is up once a pong comes back, since some proxies let a socket open and then
 * pass nothing.
 * @implements {Link}
 */
export class SocketLink {
  kind = /** @type {const} */ ("socket");
  #socket;
  #listener;
  #heartbeat;
  #up = false;
  #closed = false;
  #lastId = 0;
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Refusal) => void}>} */
  #asked = new Map();

  /**
   * @param {Http} http
   * @param {LinkListener} listener
   * @param {SocketClass} Socket
   */
  constructor({ site, token, query }, listener, Socket) {
    this.#listener = listener;
    const address = `${site.replace(/^http/, "ws")}/ws${query}`;
    this.#socket = /** @type {WebSocket} */ (new Socket(address));
    this.#heartbeat = new Heartbeat(
      () => this.#send({ type: "ping" }),
      () => this.close(),
    );
    this.#socket.onopen = () => {
      if (token) {
        this.ask({ type: "hello", token }).catch(({ code }) => this.close(code === "unauthorized"));
      }
      this.#send({ type: "ping" });
    };
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    // Node's sockets need a listener, and do not all follow an error with a close.
    this.#socket.onerror = () => this.#up || this.close();
    this.#socket.onclose = ({ code }) => this.close(code === REVOKED);
  }

  /** @param {Message} request */
  ask(request) {
    if (this.#closed) return Promise.reject(offline());
    const id = ++this.#lastId;
    this.#send({ ...request, id });
    return new Promise((resolve, reject) => this.#asked.set(id, { resolve, reject }));
  }

  close(revoked = false) {
    if (this.#closed) return;
    this.#closed = true;
    this.#heartbeat.stop();
    this.#socket.onmessage = null;
    this.#socket.close();
    for (const { reject } of this.#asked.values()) reject(offline());
    this.#listener.down(this, revoked);
  }

  /** @param {Message} message */
  #send(message) {
    if (this.#socket.readyState === OPEN) this.#socket.send(JSON.stringify(message));
  }

  /** @param {Message} message */
  #receive(message) {
    this.#heartbeat.heard();
    const asked = this.#asked.get(message.id);
    if (message.type === "pong") {
      this.#send({ type: "echo", probe: message.probe });
      if (this.#up) return;
      this.#up = true;
      this.#listener.up(this);
    } else if (asked && (message.type === "ok" || message.type === "error")) {
      this.#asked.delete(message.id);
      if (message.type === "ok") asked.resolve(message.result);
      else asked.reject(new Refusal(message.code, message.message));
    } else {
      this.#listener.message(message);
    }
  }
}
