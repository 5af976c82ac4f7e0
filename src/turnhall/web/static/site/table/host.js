/** Says Ready for whoever opened the table, while they would see a match begin. */

/** @import {Watch} from "../../client/watch.js" */
/** @import {Scene} from "./scene.js" */
import { byId } from "../dom.js";
import { recall, remember } from "../storage.js";

/** Whoever sends one of these agrees to the terms that it leads to. */
const AGREEING = ["ready", "configure", "move_seat", "start"];

export class Host {
  /** @type {Scene | null} */
  #scene = null;
  /** @type {boolean | undefined} False for someone who only took the table over. */
  #isHost;
  #wasAttending = true;
  /** The version at which Ready was last said. */
  #saidAt = -1;
  #watch;

  /** @param {Watch} watch */
  constructor(watch) {
    this.#watch = watch;
    const review = () => this.#scene && this.show(this.#scene);
    document.addEventListener("visibilitychange", review);
    for (const id of ["setup", "seat-menu"]) byId(id).addEventListener("toggle", review);
  }

  /**
   * Send one of the player's own commands, and note what it says of their wishes.
   * @param {string} type
   * @param {object} [fields]
   */
  async command(type, fields) {
    if (type === "unready") this.#agreeTo(null);
    await this.#watch.command(type, fields);
    if (!AGREEING.includes(type) || (type !== "ready" && this.#agreed === null)) return;
    this.#agreeTo(this.#watch.table?.terms ?? 0);
    if (this.#scene) this.show(this.#scene);
  }

  /** @param {Scene} scene */
  show(scene) {
    this.#scene = scene;
    const { table, state, mine, gathering, parked, isCreator } = scene;
    if (mine.length > 0) this.#isHost ??= isCreator;
    // Someone may have stood in for the host and changed the terms, and then the host is asked.
    const isWilling = this.#isHost && mine.length > 0 && this.#agreed === table.terms;
    if (!(isWilling && gathering) || parked) return;

    const isArranging = ["setup", "seat-menu"].some((id) => byId(id).hasAttribute("open"));
    const isAttending = !isArranging && (!document.hidden || Boolean(table.clock?.days));
    // It is taken back only once, or a hidden tab would fight one that is in sight.
    if (!isAttending && this.#wasAttending) this.#say("unready");
    this.#wasAttending = isAttending;
    if (!isAttending || mine[0].ready || this.#saidAt === state.version) return;
    this.#saidAt = state.version;
    this.#say("ready");
  }

  /** @param {string} type */
  #say(type) {
    this.#watch.command(type).catch(() => {
      this.#saidAt = -1;
    });
  }

  /** The terms that the host stands by, or null once they have pressed Not ready. */
  get #agreed() {
    const kept = recall("hosting", { table: "", terms: /** @type {number | null} */ (0) });
    return kept.table === this.#watch.id ? kept.terms : 0;
  }

  /** @param {number | null} terms */
  #agreeTo(terms) {
    if (this.#isHost) remember("hosting", { table: this.#watch.id, terms });
  }
}
