/** The messages of kit/workbench/messages.py. */

/** @import {Outcome, SeatName, Timer} from "../types.js" */

/**
 * @typedef {{kind: string, seat?: number | null, move?: any, waited?: number, seconds?: number}} Entry
 * @typedef {{seed: string, seats: number | null, options: Record<string, unknown>}} Settings
 * @typedef {{file: string, line: number, function?: string | null, first: number, source: string[]}} Excerpt
 * @typedef {{doing: string, message: string, places: Excerpt[]}} Fault
 * @typedef {{seat: number | null, view: unknown, moves: unknown[] | null, board: unknown}} Viewer
 * @typedef {Timer & {method: string, args: unknown[], seat: number | null}} PendingTimer
 * @typedef {{entry: number, hearer: number | null, event: unknown}} SentEvent
 * @typedef {{length: number, revision: number, snapshot: unknown, events: SentEvent[]}} StoredState
 */

/**
 * @typedef {object} GameInfo
 * @property {string} name
 * @property {string} title
 * @property {number[]} seat_counts
 * @property {number | null} tick_seconds
 * @property {boolean} is_drop_in
 * @property {boolean} has_pictures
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
 * @property {number} waited
 * @property {PendingTimer[]} timers
 * @property {{name: string, hear: number[], speak: number[]}[]} channels
 * @property {SeatName[]} seat_names
 * @property {number[]} empty
 * @property {number[]} excused
 * @property {number | null} undoer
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
