/** Follows a player through the steps of a move. It knows only which moves are legal. */

import { isRecord } from "../words.js";

/** @import {State} from "../types.js" */
/** @import {Piece} from "./types.js" */

export class Turn {
  /** @type {number[]} The move picked in each chooser. */
  picks = [];
  /** @type {number[][]} The options ticked in each checklist. */
  ticks = [];
  /** @type {string[]} What each number box holds. */
  typed = [];
  canMove = false;
  /** @type {string[][]} After each step so far, the moves that are still possible. */
  #trail = [];
  /** @type {Map<string, number>} How many steps each move takes. */
  #lengths = new Map();
  /** @type {Set<string> | null} Null if the game does not list them all. */
  #legal = null;
  #about = "";
  #send;
  #redraw;

  /** @param {(move: unknown) => Promise<boolean>} send @param {() => void} redraw */
  constructor(send, redraw) {
    this.#send = send;
    this.#redraw = redraw;
  }

  /**
   * Take in a state. Steps already taken are kept, unless the turn or its moves have changed.
   */
  follow(/** @type {State} */ { board, moves, seat, turn, active, status }) {
    const listed = moves.map(keyOf);
    const about = JSON.stringify([seat, turn, listed]);
    if (about !== this.#about) {
      [this.#about, this.#trail, this.picks, this.ticks, this.typed] = [about, [], [], [], []];
    }
    const isActive = status === "playing" && seat !== null && active.includes(seat);
    this.canMove = isActive && (listed.length > 0 || (board.unlisted_moves && turn != null));
    this.#legal = board.unlisted_moves ? null : new Set(listed);
    this.#lengths.clear();
    this.#measure(board.piece);
  }

  /** @param {unknown} move */
  allows(move) {
    return this.canMove && (this.#legal?.has(keyOf(move)) ?? true);
  }

  /** @param {unknown} move */
  send(move) {
    this.#trail = [];
    return this.#send(move);
  }

  get isUnderWay() {
    return this.#trail.length > 0;
  }

  /** How many steps have been taken. */
  get steps() {
    return this.#trail.length;
  }

  /** Whether a move that is under way could take another step. */
  get canGoOn() {
    return this.#trail.at(-1)?.some((key) => this.#lengths.get(key) !== this.steps) ?? false;
  }

  /** The moves whose steps have all been taken, when more than one is left. */
  get complete() {
    const done = this.#trail.at(-1)?.filter((key) => this.#lengths.get(key) === this.#trail.length);
    return (done ?? []).map((key) => JSON.parse(key));
  }

  /**
   * What choosing this piece would do: go on with a move, undo its step, or begin another move.
   * @param {Piece} piece
   * @returns {"next" | "chosen" | "start" | "move" | null}
   */
  roleOf(piece) {
    if (this.isUnderWay && this.#at(piece, this.#trail.length).length > 0) return "next";
    if (this.#chosenAt(piece) >= 0) return "chosen";
    if (piece.moves?.some((move) => this.allows(move))) return "move";
    const begun = this.#at(piece, 0);
    if (begun.length === 0) return null;
    return begun.some((key) => this.#lengths.get(key) !== 1) ? "start" : "move";
  }

  /** Whether a move that has not been begun could lead to this piece. @param {Piece} piece */
  isAhead({ steps = [] }) {
    return !this.isUnderWay && steps.some(([step, move]) => step > 0 && this.allows(move));
  }

  /** @param {Piece} piece */
  choose(piece) {
    const role = this.roleOf(piece);
    if (!role) return this.cancel();
    const whole = role === "move" && piece.moves?.filter((move) => this.allows(move));
    if (whole && whole.length > 0) return void this.send(whole[0]);
    if (role === "chosen") {
      this.#trail.length = this.#chosenAt(piece);
    } else {
      if (role !== "next") this.#trail = [];
      this.#trail.push(this.#at(piece, this.#trail.length));
      const { complete } = this;
      if (complete.length === 1 && this.#trail.at(-1)?.length === 1) this.send(complete[0]);
    }
    this.#redraw();
  }

  /** Whether a drag from this piece could make a move, or go on with one. @param {Piece} piece */
  canLift(piece) {
    return this.goesOnFrom(piece) || this.#leadingFrom(piece).length > 0;
  }

  /** Make this piece the last step taken, as a drag from it does. @param {Piece} piece */
  lift(piece) {
    if (!this.goesOnFrom(piece)) this.#trail = [this.#leadingFrom(piece)];
    this.#redraw();
  }

  /** Whether this piece is the last step taken, and more can follow. @param {Piece} piece */
  goesOnFrom(piece) {
    return this.canGoOn && this.isStep(piece, this.steps - 1);
  }

  /** Whether this piece was chosen as that step. @param {Piece} piece @param {number} step */
  isStep(piece, step) {
    return this.#at(piece, step).some((key) => this.#trail[step]?.includes(key));
  }

  /**
   * Whether choosing this piece now would be the whole of that move, or the last of its steps.
   * @param {Piece} piece
   * @param {unknown} move
   */
  finishes({ moves = [], steps = [] }, move) {
    const [key, step] = [keyOf(move), this.#trail.length];
    if (step === 0 && moves.some((own) => keyOf(own) === key)) return true;
    const isDue =
      this.#lengths.get(key) === step + 1 && this.#trail.at(-1)?.includes(key) !== false;
    return isDue && steps.some(([at, own]) => at === step && keyOf(own) === key);
  }

  cancel() {
    this.#trail = [];
    this.#redraw();
  }

  /** The moves, of those still possible, that have this piece as that step. */
  #at(/** @type {Piece} */ { steps = [] }, /** @type {number} */ wanted) {
    const own = steps.filter(([step, move]) => step === wanted && this.allows(move));
    const keys = own.map(([, move]) => keyOf(move));
    return [...new Set(keys)].filter((key) => this.#trail[wanted - 1]?.includes(key) ?? true);
  }

  /** @param {Piece} piece */
  #chosenAt(piece) {
    return this.#trail.findIndex((_, step) => this.isStep(piece, step));
  }

  /** The moves that begin at this piece and end at another. @param {Piece} piece */
  #leadingFrom(piece) {
    return this.#at(piece, 0).filter((key) => this.#lengths.get(key) !== 1);
  }

  /** @param {Piece | string} piece */
  #measure(piece) {
    if (typeof piece === "string") return;
    for (const [step, move] of piece.steps ?? []) {
      const key = keyOf(move);
      this.#lengths.set(key, Math.max(step + 1, this.#lengths.get(key) ?? 0));
    }
    for (const part of piece.parts ?? []) this.#measure(part);
  }
}

/**
 * Make a key that is equal for equal moves, whatever the order of their fields.
 * @param {unknown} move
 */
export function keyOf(move) {
  return JSON.stringify(move, (_, value) =>
    isRecord(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}
