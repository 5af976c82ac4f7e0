/** One match at a table: its board, its move list and, once it is over, its record. */

/** @import {Happening, Outcome, Player} from "../../client/types.js" */
/** @import {Origin, Stage} from "turnhall/stage.js" */
/** @import {Live} from "turnhall/types.js" */
/** @import {Earlier, Past} from "./past.js" */
/** @import {Scene} from "./scene.js" */
import { tr } from "turnhall/language.js";
import { mountBoard } from "../board.js";
import { byId, setText } from "../dom.js";
import { stateOf } from "../frames.js";
import { client } from "../page.js";
import { Log } from "./log.js";

export class Match {
  /** @type {{outcome: Outcome, players: Player[], seed?: string | null} | null} */
  record = null;
  /** @type {{board: Stage, log: Log} | null} */
  #mounted = null;
  #closed = false;
  #asked = false;
  /** @type {Scene["state"] | null} */
  #drawn = null;
  #drawnPlayers = "";
  /** @type {{view?: unknown, board?: unknown}} */
  #drawing = {};
  /** @type {number | null} At one screen, the seat whose secrets may be on show. */
  #holder = null;
  #stale = true;
  /** @type {Earlier | null} What is drawn in place of the present. */
  #earlier = null;
  #refresh;
  #past;

  /**
   * @param {Scene} scene
   * @param {import("turnhall/types.js").Play} play
   * @param {() => void} refresh Asks for `show` to be called again.
   * @param {Past} [past]
   */
  constructor(scene, play, refresh, past) {
    this.id = scene.state.match;
    this.#refresh = refresh;
    this.#past = past;
    const about = { table: scene.state.table, match: this.id };
    /** @type {Live} */
    const live = {
      async recentEvents() {
        const past = await client.ask("events", { table: about.table }).catch(() => null);
        return past?.match === about.match ? past.events : null;
      },
      undo: (turn) => client.ask("takeback", { ...about, turn }).then(Boolean, () => false),
    };
    mountBoard(scene.game, scene.table.options, play, this.id, live).then((board) => {
      if (this.#closed) return board.destroy();
      const pick = past && !scene.game.tick_seconds ? past.go.bind(past) : null;
      this.#mounted = { board, log: new Log(board, scene, pick) };
      refresh();
    });
  }

  close() {
    this.#closed = true;
    this.#mounted?.board.destroy();
    this.#mounted?.log.close();
  }

  /**
   * @param {Scene} scene
   * @param {Happening[]} events New since the last call.
   * @param {boolean} jump Whether anything may have been missed.
   * @param {Origin} origin
   * @returns {string | null} The board's prompt.
   */
  show(scene, events, jump, origin) {
    if (scene.state.outcome && (jump || !this.#asked)) this.#fetchRecord();
    this.#stale ||= jump;
    const earlier = this.#past?.follow(scene) ?? null;
    if (!this.#mounted || this.#curtained(scene)) return null;

    const { board, log } = this.#mounted;
    const { table, state, players } = scene;
    const fresh = this.#stale || this.#earlier ? [] : events;
    // A drawing is never stored, so a parked table has only the one that the page was last sent.
    if (!table.parked) this.#drawing = { view: state.view, board: state.board };
    const isKept =
      !table.parked || JSON.stringify(state.view) === JSON.stringify(this.#drawing.view);
    const shown = {
      ...state,
      players,
      events: fresh,
      frozen: scene.parked,
      board: isKept ? this.#drawing.board : undefined,
    };
    if (earlier && earlier !== this.#earlier) {
      const isNext = earlier.ply - 1 === this.#earlier?.ply;
      board.update(stateOf(earlier, state.seat, earlier.players ?? players, isNext), "stored");
    } else if (
      !earlier &&
      (state !== this.#drawn || JSON.stringify(players) !== this.#drawnPlayers)
    ) {
      board.update(shown, origin);
    }
    this.#earlier = earlier;
    this.#drawn = earlier ? null : state;
    this.#drawnPlayers = JSON.stringify(players);
    log.show(scene, events, !this.#stale);
    log.point(earlier?.ply ?? null);
    if (this.#stale) log.reload();
    this.#stale = false;
    const isOn = scene.playing || state.status === "countdown";
    return isOn && origin === "current" ? board.prompt(shown) : null;
  }

  /**
   * Hide a game's secrets while the device changes hands.
   * @param {Scene} scene
   */
  #curtained({ game, state, players, oneScreen }) {
    if (!document.getElementById("curtain")) return false;
    const hasSecrets = !game.open && this.#mounted?.board.curtain === true;
    const drawn = oneScreen && hasSecrets && !state.outcome && state.seat !== this.#holder;
    const button = byId("lift");
    const wasDrawn = !byId("curtain").hidden;
    byId("curtain").hidden = !drawn;
    byId("board").hidden = drawn;
    byId("moves").hidden = drawn;
    if (!drawn) return false;
    const { name } = players[state.seat ?? 0];
    this.#stale = true;
    this.#holder = null;
    setText(byId("curtain-title"), tr("Pass the device to {name}", { name }));
    setText(button, tr("I am {name}", { name }));
    button.onclick = () => {
      this.#holder = state.seat;
      this.#refresh();
      byId("board").focus();
    };
    if (!wasDrawn) byId("curtain").focus();
    return true;
  }

  async #fetchRecord() {
    this.#asked = true;
    this.record ??= await client.ask("record", { match: this.id }).catch(() => null);
    if (this.record && !this.#closed) this.#refresh();
  }
}
