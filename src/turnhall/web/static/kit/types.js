/** What passes between a page and a board. Use with `@import {State} from "turnhall/types.js"`. */

/**
 * @typedef {object} Player
 * @property {string} name
 * @property {number} colour An index into `COLOURS`.
 * @property {boolean} [free] Nobody has this seat.
 */

/**
 * @typedef {object} Outcome
 * @property {number[]} places By seat: 1 means won or drew. Empty if the match was aborted.
 * @property {string | null} [reason]
 * @property {number[] | null} [scores]
 */

/**
 * A timer that has a label, or a seat's deadline.
 * @typedef {object} Timer
 * @property {string | null} [label]
 * @property {number | null} [seat]
 * @property {number} left The seconds that it had left when its state was made.
 * @property {number} seconds The seconds that it was set for.
 * @property {boolean} [still] True where time passes only on request.
 */

/** @typedef {{seat: number, name: string, colour?: string | null}} SeatName */

/**
 * The protocol's `state`, with the players added.
 * @template [View=any]
 * @template [Move=any]
 * @template [Event=any]
 * @typedef {object} State
 * @property {string} [game] The game's name.
 * @property {View} view What the game lets this viewer see.
 * @property {Move[]} moves This viewer's legal moves: none unless they may move now.
 * @property {number | null} seat Null for a spectator.
 * @property {number[]} active The seats that may move.
 * @property {Player[]} players By seat.
 * @property {"waiting" | "choosing" | "countdown" | "playing" | "over"} status
 * @property {{version?: number, ply?: number, event: Event}[]} events New since the last update.
 *   Empty on the first update, and after a jump such as a reconnect.
 * @property {Outcome | null} outcome
 * @property {number} ply How many entries of the log stand.
 * @property {number[]} [out] The seats that are no longer in play.
 * @property {Timer[]} [timers] Soonest first.
 * @property {SeatName[]} [seat_names]
 * @property {number[]} [empty] The free chairs of a game that players drop in to.
 * @property {number[]} [excused] The active seats that nobody waits for.
 * @property {any} [board] What the game's `draw_board` drew for this viewer.
 * @property {import("./hints.js").Hint[]} [hints] What the bot thinks of the moves, in Review and Study.
 * @property {{cell: number, text: string}[]} [labels] What a study's SGF file writes on cells.
 * @property {boolean} [frozen] True where nobody can move: in a replay, and at a parked table.
 * @property {boolean} [can_undo]
 * @property {number} [turn]
 * @property {number} [version]
 * @property {string | null} [match]
 */

/**
 * Make a move. True once it is accepted and shown by `update`, and false if it is refused.
 * @template [Move=any]
 * @typedef {(move: Move, manner?: Manner) => Promise<boolean>} Play
 */

/**
 * @typedef {object} Manner
 * @property {boolean} [confirm] False if not even a player who confirms their moves is to be asked.
 */

/**
 * What a board can ask of a table. A replay and the workbench have none.
 * @typedef {object} Live
 * @property {() => Promise<State["events"] | null>} recentEvents The newest 400, or null if offline.
 * @property {(turn?: number) => Promise<boolean>} undo Takes a move back, given the state's `turn`.
 */

/**
 * The stopwatch of a timed race, in seconds from its first move.
 * @typedef {object} Times
 * @property {number | null} now Null before the first move.
 * @property {number[]} plies When each ply was reached.
 * @property {Record<number, number>} last_moves By seat.
 * @property {Record<string, number>} best The viewer's own best times, by course.
 */

/** @typedef {() => Promise<Times | null>} ReadTimes Gives null if the server cannot be reached. */

/**
 * The second argument of `mount`.
 * @template [Options=any]
 * @template [Move=any]
 * @typedef {{play: Play<Move>, options: Options, folder: URL, live?: Live, times?: ReadTimes}} Context
 */

/**
 * What `mount` returns.
 * @template [View=any]
 * @template [Move=any]
 * @template [Event=any]
 * @typedef {{update(state: State<View, Move, Event>): void, destroy(): void}} Board
 */

/**
 * The second argument of `describe`.
 * @template [Options=any]
 * @typedef {{options: Options, players: Player[], game?: string}} Setting
 */

/**
 * A line of the move list.
 * @typedef {{seat?: number | null, text: string}} Line
 */

/**
 * The exports of a board.js.
 * @typedef {object} BoardModule
 * @property {(element: HTMLElement, context: Context) => Board} mount
 * @property {(event: any, setting: Setting) => Line | null} [describe]
 * @property {(state: State) => string | null | undefined} [prompt]
 * @property {number | ((options: any) => number)} [aspect] Width over height.
 * @property {number | ((options: any) => number)} [narrowAspect] The same, on a portrait phone.
 * @property {number | ((options: any) => number)} [shortAspect] The same, on a phone on its side.
 * @property {string[]} [marks] By seat, an SVG path to show in place of its colour's mark.
 * @property {boolean} [curtain] False if those at one screen have nothing to hide from each other.
 */

/**
 * The chance of one entry of the log, as the rules' `ref` has it.
 * @typedef {object} Referee
 * @property {(n: number) => number} below
 * @property {(count: number, sides?: number) => number[]} roll
 * @property {(items: unknown[]) => void} shuffle
 * @property {<T>(items: T[]) => T} choice
 */

/**
 * What an audit.js exports. It yields each thing that chance decided: as shown, and as due.
 * @callback Audit
 * @param {{ply: number, view: any, events: any[], ref: Referee}[]} steps
 * @param {{options: any, seats: number, seat: number | null}} match
 * @returns {Iterable<{ply: number, shown: unknown, due: unknown}>}
 */

export {};
