/** The list of players at a live table. */

/** @import {Player} from "../../client/types.js" */
/** @import {Scene} from "./scene.js" */
import { html } from "turnhall/svg.js";
import { countdown, deadlineOf } from "turnhall/timers.js";
import { byId, repaint } from "../dom.js";
import { seatRows } from "../seats.js";
import { pointsBadge } from "./series.js";

export class Players {
  #drawn = "";
  #isRanked;

  /** @param {boolean} isRanked Whether a result puts the list in order of place. */
  constructor(isRanked) {
    this.#isRanked = isRanked;
  }

  /** Draw the list afresh next time, as when the game's marks have changed. */
  forget() {
    this.#drawn = "";
  }

  /**
   * @param {Scene} scene
   * @param {Player[]} [recorded] The players in the match's record, with their new ratings.
   */
  show({ game, table, state, oneScreen, awaited, me }, recorded) {
    const players = table.players.map((player, seat) => {
      const { rating, rating_change } = recorded?.[seat] ?? {};
      return player && rating_change != null ? { ...player, rating, rating_change } : player;
    });
    const active = game.tick_seconds || table.seats === 1 ? [] : awaited;
    const { outcome, out, stand_ins: standIns, seat_names } = state;
    const deadlines = players.map((_, seat) => deadlineOf(state, seat));
    // The clocks write into these rows, so comparing the markup would always find a change.
    const facts = JSON.stringify([
      [players, active, outcome, out, standIns, seat_names, table.yours, !state.clocks],
      deadlines.some(Boolean) && [deadlines, state.version],
    ]);
    if (facts === this.#drawn) return;
    this.#drawn = facts;

    /** @param {Player} player */
    const note = ({ seat, user, left, present }) => {
      if (standIns.includes(seat)) return "bot";
      if (left) return "left";
      if (!outcome && out.includes(seat)) return "out";
      if (!user || oneScreen) return null;
      if (table.yours.includes(seat)) return "you";
      return present ? "online" : "away";
    };
    /** @param {number} seat */
    const aside = (seat) => [
      pointsBadge(players[seat]?.points),
      deadlines[seat] && countdown(deadlines[seat]),
      state.clocks && html("span", { class: "clock", id: `clock-${seat}`, role: "timer" }),
    ];
    const rows = seatRows(players, { active, out, outcome, seat_names, note, aside });
    if (me !== null) rows[me].classList.add("mine");
    const places = (this.#isRanked && outcome?.places) || [];
    const order = [...rows.keys()].sort((a, b) => (places[a] ?? 0) - (places[b] ?? 0));
    repaint(
      byId("seats"),
      order.map((seat) => rows[seat]),
    );
  }
}
