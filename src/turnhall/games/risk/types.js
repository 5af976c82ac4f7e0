/** The view and the moves, as rules.py and moves.py define them. */

/**
 * @typedef {{symbol: "infantry" | "cavalry" | "artillery" | "wild", territory: number | null}} Card
 * @typedef {{type: string, source: number, target: number, owner: number, defender: number}} Phase
 *   Which of the numbers it has depends on its type.
 * @typedef {[attack: number[], defence: number[]]} Throw
 */

/**
 * @typedef {object} View
 * @property {Phase} phase
 * @property {{seat: number, reserve: number, had_bonus: boolean, conquered: boolean}} turn
 * @property {number} round
 * @property {(number | null)[]} owners By territory. A number past the last seat is the neutral.
 * @property {number[]} armies
 * @property {number[]} unplaced
 * @property {number[]} incomes
 * @property {number[]} cards
 * @property {Card[]} hand
 * @property {number} set_value
 * @property {number[]} out
 */

/**
 * @typedef {{type: "pick", territory: number}
 *   | {type: "trade", cards: number[]}
 *   | {type: "attack", source: number, target: number}
 *   | {type: "roll", dice: number}
 *   | number | "back" | "done"} Move
 * @typedef {import("turnhall/types.js").State<View, Move>} State
 * @typedef {(move: Move, manner?: import("turnhall/types.js").Manner) => unknown} Send
 */

export {};
