/** The positions of a match as they were seen, which `replay` and `past` give. */

/** @import {Outcome} from "../client/types.js" */
/** @import {Player, SeatName, State} from "turnhall/types.js" */

/**
 * @typedef {object} Frame
 * @property {number} ply
 * @property {number[]} active
 * @property {any} view
 * @property {{ply: number, event: any}[]} events
 * @property {Outcome | null} outcome
 * @property {number} revision
 * @property {boolean} [instant]
 * @property {boolean} [spectating]
 * @property {SeatName[]} [seat_names]
 * @property {number[]} [excused]
 */

/**
 * A frame as a board takes it. Nobody can move in it.
 * @param {Frame} frame
 * @param {number | null} seat
 * @param {Player[]} players
 * @param {boolean} isNext Whether it follows the frame on show, so that its events are news.
 * @returns {State}
 */
export function stateOf(frame, seat, players, isNext) {
  const { outcome = null, active = [], events = [], spectating } = frame;
  return {
    ...frame,
    seat: spectating ? null : seat,
    players,
    active,
    outcome,
    events: isNext ? events : [],
    status: outcome ? "over" : "playing",
    moves: [],
    frozen: true,
  };
}

/** @typedef {{kind: string, seat?: number, move?: unknown}} Entry One of a record's log. */

/**
 * The entries that were not taken back, each with its number in the log. The first made ply 1.
 * @param {Entry[]} log
 */
export function standing(log) {
  /** @type {(Entry & {number: number})[]} */
  const kept = [];
  for (const [at, entry] of log.entries()) {
    if (entry.kind === "takeback") {
      kept.splice(kept.findLastIndex(({ kind, seat }) => kind === "move" && seat === entry.seat));
    } else {
      kept.push({ ...entry, number: at + 1 });
    }
  }
  return kept;
}
