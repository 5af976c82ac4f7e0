/** The move list of a live match. */

/** @import {Happening} from "../../client/types.js" */
/** @import {Stage} from "turnhall/stage.js" */
/** @import {Stay} from "../stays.js" */
/** @import {Scene} from "./scene.js" */
import { html, set } from "turnhall/svg.js";
import { byId } from "../dom.js";
import { lineClass, lineNumber, lineParts, needsNames, spoken } from "../lines.js";
import { announce, client } from "../page.js";
import { seatedAt } from "../stays.js";
import { named } from "../words.js";

const MOST_LINES = 400;
const MOST_SPOKEN = 4;
/** A reader this many pixels from the end is following the match. */
const NEAR_END = 40;

// An offer or the result takes room from the list, and must not push its end out of sight.
const box = byId("moves-box");
let height = 0;
new ResizeObserver(() => {
  if (isFollowing(height)) box.scrollTop = box.scrollHeight;
  height = box.clientHeight;
}).observe(box);

/** @param {number} shown */
function isFollowing(shown) {
  return box.scrollHeight - box.scrollTop < Math.max(shown, box.clientHeight) + NEAR_END;
}

export class Log {
  /** @type {{version: number, ply: number, number: number, row: HTMLElement}[]} */
  #lines = [];
  /** How many moves came before the first line. */
  #earlier = 0;
  /** @type {Happening[] | null} What has arrived while the past is being fetched. */
  #held = null;
  #list = byId("moves");
  /** @type {Scene["players"]} Who is in each seat, or was last. */
  #players = [];
  /** @type {number | null} The ply that the viewer has stepped back to. */
  #pointed = null;
  #board;
  #scene;
  #pick;

  /**
   * @param {Stage} board
   * @param {Scene} scene
   * @param {((ply: number) => void) | null} pick Shows the position after a line.
   */
  constructor(board, scene, pick) {
    this.#pick = pick;
    this.#board = board;
    this.#scene = scene;
    this.#list.replaceChildren();
  }

  /** Fetch the whole list, as after a reconnect that may have missed some of it. */
  async reload() {
    const held = this.#held ?? [];
    this.#held = held;
    const { table, match } = this.#scene.state;
    const past = await client.ask("events", { table }).catch(() => null);
    if (this.#held !== held) return;
    this.#held = null;
    if (past?.match !== match) return void this.#add(held);
    this.#drop(() => true);
    this.#earlier = past.earlier;
    this.#add(past.events, past.stays);
    this.#add(held.filter(({ version }) => version > past.version));
  }

  /** Stop for good: the list belongs to another match now. */
  close() {
    this.#held = null;
  }

  /**
   * @param {Scene} scene
   * @param {Happening[]} events
   * @param {boolean} aloud
   */
  show(scene, events, aloud) {
    this.#scene = scene;
    this.#players = scene.players.map((player, seat) =>
      scene.table.players[seat] ? player : (this.#players[seat] ?? player),
    );
    if (this.#held) this.#held.push(...events);
    const lines = this.#held ? [] : this.#add(events);
    if (aloud && lines.length > 0) announce(lines.slice(-MOST_SPOKEN).join(". "));
  }

  /**
   * Mark the line of the position on show, and bring it into sight.
   * @param {number | null} ply Null for the present.
   */
  point(ply) {
    if (ply === this.#pointed) return;
    this.#pointed = ply;
    for (const line of this.#lines) {
      const button = line.row.firstElementChild;
      if (button) button.ariaCurrent = line.ply === ply ? "step" : null;
    }
    const { row } = this.#lines.findLast((line) => line.ply <= (ply ?? Infinity)) ?? {};
    const top = row?.offsetTop ?? 0;
    const isInSight = top >= box.scrollTop && top + NEAR_END <= box.scrollTop + box.clientHeight;
    if (ply === null) box.scrollTop = box.scrollHeight;
    else if (!isInSight) box.scrollTop = top - box.clientHeight / 2;
  }

  /**
   * Those whom the events of one ply speak of.
   * @param {number} ply
   * @param {Stay[]} [stays]
   */
  #castAt(ply, stays) {
    if (!stays) return this.#players;
    const { game, table } = this.#scene;
    const then = named(seatedAt({ players: table.players, stays }, ply, true), game);
    // Only the newest stays are sent, so a seat with none has been one player's for long.
    const isKnown = (/** @type {number} */ seat) => stays.some((stay) => stay.seat === seat);
    return then.map((player, seat) => (isKnown(seat) ? player : this.#players[seat]));
  }

  /** @param {Happening[]} events @param {Stay[]} [stays] */
  #add(events, stays) {
    const { game, state, dropIn } = this.#scene;
    const following = events.length > 0 && this.#pointed === null && isFollowing(height);
    const said = [];
    for (const { version, ply, event } of events) {
      this.#drop((old) => old.version < version && old.ply >= ply);
      const players = this.#castAt(ply, stays);
      const line = this.#board.describe(event, { players });
      if (!line) continue;
      const last = this.#lines.at(-1) ?? { ply: 0, number: this.#earlier };
      // In a game that ticks, what is listed is not anybody's move.
      const isMove = ply > last.ply && !game.tick_seconds;
      const number = last.number + Number(isMove);
      const parts = [
        set(lineNumber(isMove && number), { "aria-hidden": !this.#pick }),
        ...lineParts(line, players, needsNames(players.length, dropIn)),
      ];
      const onclick = () => this.#pick?.(ply);
      const inside = this.#pick ? html("button", { tabindex: -1, onclick }, parts) : parts;
      const row = html("li", { class: lineClass(line) }, inside);
      this.#list.append(row);
      this.#lines.push({ version, ply, number, row });
      said.push(spoken(line, players));
    }
    this.#drop(({ version, ply }) => version <= state.version && ply > state.ply);
    while (this.#lines.length > MOST_LINES) this.#lines.shift()?.row.remove();
    if (following) box.scrollTop = box.scrollHeight;
    return said;
  }

  /** @param {(line: {version: number, ply: number}) => boolean} undone Asked of the newest. */
  #drop(undone) {
    for (let last = this.#lines.at(-1); last && undone(last); last = this.#lines.at(-1)) {
      this.#lines.pop()?.row.remove();
    }
  }
}
