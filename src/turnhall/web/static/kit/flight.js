/** Lets a board show a move the moment it is made, while the server has yet to answer. */

/** @import {Manner, Play, State} from "./types.js" */

/**
 * Sends one move at a time. `draw` is called with the newest state and the move in flight, if any.
 * @template View, Move
 * @param {Play<Move>} play
 * @param {(state: State<View, Move>, sent: Move | undefined) => void} draw
 */
export function flight(play, draw) {
  /** @type {State<View, Move> | undefined} */
  let state;
  /** @type {{move: Move} | undefined} */
  let flying;

  function redraw() {
    if (state) draw({ ...state, events: [] }, flying?.move);
  }

  return {
    redraw,

    /** @param {State<View, Move>} next */
    update(next) {
      // The state that shows a move can come well before the answer to `play`.
      const hasLanded = next.turn !== state?.turn || next.seat !== state?.seat;
      if (hasLanded || next.status !== "playing") flying = undefined;
      state = next;
      draw(state, flying?.move);
    },

    /**
     * Like `play`, but false at once if another move is in flight.
     * @param {Move} move
     * @param {Manner} [manner]
     */
    async send(move, manner) {
      if (flying) return false;
      const mine = { move };
      flying = mine;
      redraw();
      try {
        return await play(move, manner);
      } finally {
        if (flying === mine) {
          flying = undefined;
          redraw();
        }
      }
    },
  };
}
