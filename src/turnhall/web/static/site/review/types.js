/** The replies of the requests of Review and Study. */

/** @import {Outcome} from "../../client/types.js" */

/**
 * @typedef {{kind: string, seat?: number, move?: any}} Entry
 *
 * @typedef {object} NodeData
 * @property {string} [kind] An entry's kind, "setup" or "note". By default, "move".
 * @property {number} [seat]
 * @property {any} [move]
 * @property {number} [parent] By default, the node before.
 * @property {Entry[]} [undone]
 * @property {string} [comment]
 * @property {Record<string, string[]>} [sgf]
 *
 * @typedef {object} StudyData One with `players` came from a record.
 * @property {string} game
 * @property {Record<string, any>} options
 * @property {number} seats
 * @property {string} seed
 * @property {NodeData[]} nodes
 * @property {(string | null)[]} [players]
 * @property {Outcome | null} [outcome]
 * @property {"B" | "W"} [first_colour]
 *
 * @typedef {object} Saved
 * @property {string} id
 * @property {string} name
 * @property {string} game
 * @property {boolean} shared
 * @property {number} version
 * @property {number} changed
 * @property {boolean} [yours]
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
 * @property {boolean} provisional
 */

export {};
