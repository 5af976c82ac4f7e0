/** The replies of the analysis requests. */

/** @import {Outcome} from "../../client/types.js" */

/**
 * @typedef {{kind: string, seat?: number, move?: any}} Entry
 *
 * @typedef {object} Sheet A match or a variation. One with `players` came from a record.
 * @property {Record<string, any>} options
 * @property {number} seats
 * @property {string} seed
 * @property {Entry[]} log
 * @property {(string | null)[]} [players]
 * @property {Outcome | null} [outcome]
 *
 * @typedef {object} Diagram
 * @property {number} ply
 * @property {number} length
 * @property {number | null} seat
 * @property {number[]} active
 * @property {any} view
 * @property {any[]} moves
 * @property {any[]} events
 * @property {Outcome | null} outcome
 *
 * @typedef {{seat: number, move: any, events: any[]}} Step
 * @typedef {Step & {chance: number, weight: number, proven: boolean, wins_in: number?}} Candidate
 * @typedef {"inaccuracy" | "mistake" | "blunder"} Mark
 * @typedef {{mark: Mark | null, loss: number, better: Step[]}} Verdict
 *
 * @typedef {object} Appraisal
 * @property {number[]} chances
 * @property {boolean} proven
 * @property {number | null} wins_in
 * @property {Candidate[]} candidates
 * @property {Step[]} line
 * @property {Verdict | null} verdict
 */

export {};
