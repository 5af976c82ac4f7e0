/**
 * The replies about tournaments, as far as the pages read them.
 *
 * @import {Clock, User} from "../../client/types.js"
 * @typedef {"arena" | "swiss" | "round_robin" | "knockout"} System
 * @typedef {"open" | "running" | "over"} Stage
 * @typedef {"in" | "withdrawn" | "absent" | "removed"} EntryStatus
 * @typedef {{round: number, slot: number, user: string}} Bye
 * @typedef {{status: Stage, entry: EntryStatus | null, table: string | null, tag: string}} NextMatch
 *
 * @typedef {object} TournamentListing
 * @property {string} id
 * @property {string | null} name
 * @property {User} organiser
 * @property {System} system
 * @property {string} game
 * @property {Record<string, any>} options
 * @property {number} seats
 * @property {boolean} rated
 * @property {Clock | null} clock
 * @property {boolean} public
 * @property {boolean} programs
 * @property {boolean} weekly
 * @property {number | null} duration
 * @property {number} break_seconds
 * @property {Stage} status
 * @property {boolean} cancelled
 * @property {number} round
 * @property {number | null} rounds
 * @property {number} entrants
 * @property {number | null} starts_at
 * @property {number | null} next_round_at
 * @property {number | null} ends_at
 * @property {number | null} ended
 * @property {string | null} next_week
 *
 * @typedef {object} Placing
 * @property {number} rank
 * @property {User} user
 * @property {number} points
 * @property {number} tiebreak
 * @property {number} rating
 * @property {number} played
 * @property {number} wins
 * @property {number} streak
 * @property {EntryStatus} status
 * @property {string | null} table
 *
 * @typedef {object} Pairing
 * @property {number} number
 * @property {number} round
 * @property {number} slot
 * @property {string} table
 * @property {string[]} users
 * @property {string | null} match
 * @property {number[] | null} places
 * @property {number[] | null} points
 * @property {string[]} absent
 * @property {string[]} through
 *
 * @typedef {object} Progress What a tournament adds to its listing.
 * @property {Placing[]} standings
 * @property {Pairing[]} pairings
 * @property {Bye[]} byes
 * @property {User[]} others
 * @property {number} playing
 * @property {Placing | null} you
 * @property {boolean} can_join
 * @property {string} tag
 * @property {number} now
 *
 * @typedef {TournamentListing & Progress} Tournament
 */

export {};
