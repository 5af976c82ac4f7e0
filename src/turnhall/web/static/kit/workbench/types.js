/** The messages of kit/workbench/messages.py. */

/** @import {Outcome} from "../types.js" */

/**
 * @typedef {{kind: string, seat?: number | null, move?: unknown}} Entry
 * @typedef {{seed: string, seats: number | null, options: Record<string, unknown>}} Settings
 * @typedef {{file: string, line: number, function?: string | null, first: number, source: string[]}} Excerpt
 * @typedef {{doing: string, message: string, places: Excerpt[]}} Fault
 * @typedef {{seat: number | null, view: unknown, moves: unknown[] | null, board: unknown}} Viewer
 * @typedef {{entry: number, hearer: number | null, event: unknown}} SentEvent
 * @typedef {{length: number, revision: number, snapshot: unknown, events: SentEvent[]}} StoredState
 */

/**
 * @typedef {object} GameInfo
 * @property {string} name
 * @property {string} title
 * @property {number[]} seat_counts
 * @property {number | null} tick_seconds
 * @property {unknown} options_schema
 */

/**
 * @typedef {object} ShownMatch
 * @property {number} length
 * @property {Record<string, unknown>} options
 * @property {number[]} active
 * @property {number[]} out
 * @property {Outcome | null} outcome
 * @property {unknown} state
 * @property {Viewer[]} viewers
 * @property {SentEvent[]} events The page adds these, from the states that it keeps.
 */

/**
 * @typedef {object} Reply
 * @property {GameInfo | null} game
 * @property {ShownMatch | null} match
 * @property {Entry[]} added
 * @property {StoredState[]} kept
 * @property {string | null} refusal
 * @property {Fault | null} fault
 * @property {boolean} has_board
 * @property {string} version
 */

export {};
