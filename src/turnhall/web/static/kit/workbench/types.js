/** The messages of kit/workbench/messages.py. */

/** @import {Outcome} from "../types.js" */

/**
 * @typedef {{kind: string, seat?: number | null, move?: unknown}} Entry
 * @typedef {{seed: string, seats: number | null, options: Record<string, unknown>}} Settings
 * @typedef {{file: string, line: number, function?: string | null, first: number, source: string[]}} Place
 * @typedef {{doing: string, message: string, places: Place[]}} Fault
 * @typedef {{seat: number | null, view: unknown, moves: unknown[] | null, board: unknown}} Viewer
 * @typedef {{entry: number, hearer: number | null, event: unknown}} Heard
 * @typedef {{length: number, revision: number, snapshot: unknown, events: Heard[]}} Kept
 */

/**
 * @typedef {object} About
 * @property {string} name
 * @property {string} title
 * @property {number[]} seat_counts
 * @property {number | null} tick_seconds
 * @property {unknown} options_schema
 */

/**
 * @typedef {object} Shown
 * @property {number} length
 * @property {Record<string, unknown>} options
 * @property {number[]} active
 * @property {number[]} out
 * @property {Outcome | null} outcome
 * @property {unknown} state
 * @property {Viewer[]} viewers
 * @property {Heard[]} events The page adds these, from the states that it keeps.
 */

/**
 * @typedef {object} Picture
 * @property {About | null} game
 * @property {Shown | null} match
 * @property {Entry[]} added
 * @property {Kept[]} kept
 * @property {string | null} refusal
 * @property {Fault | null} fault
 * @property {boolean} has_board
 * @property {string} version
 */

export {};
