const PING_MS = 2500;
const SILENCE_MS = 9000;
const LAST_CHANCE_MS = 250;

/**
 * Notices a connection that has gone silent.
 *
 * A background tab's timers may fire a minute late, so silence is counted from a ping that was
 * really sent, and never from the last thing heard.
 */
export class Heartbeat {
  #beat;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #deadline;

  /**
   * @param {() => void} ping
   * @param {() => void} onSilence
   */
  constructor(ping, onSilence) {
    // After a frozen page wakes, an answer may be queued just behind the overdue timer.
    const lastChance = () => {
      this.#deadline = setTimeout(onSilence, LAST_CHANCE_MS);
    };
    this.#beat = setInterval(() => {
      this.#deadline ??= setTimeout(lastChance, SILENCE_MS - PING_MS - LAST_CHANCE_MS);
      ping();
    }, PING_MS);
  }

  heard() {
    clearTimeout(this.#deadline);
    this.#deadline = undefined;
  }

  stop() {
    clearInterval(this.#beat);
    this.heard();
  }
}
