/** Turns taps into the two moves that place armies: a pick, and then a number. */

/** @import {Move, Send, State, View} from "./types.js" */

/**
 * Taps may come faster than the server answers. They are shown at once, and sent in order.
 * @param {() => State} current
 * @param {Send} send
 * @param {() => void} redraw
 */
export function placer(current, send, redraw) {
  /** @type {number[]} A territory for each army that has yet to be sent. */
  let queue = [];
  let isSending = false;
  /** @type {{territory: number, armies: number} | undefined} A tap that would end trading. */
  let doubted;
  /** @type {number | undefined} */
  let last;

  /** @returns {Move | undefined} */
  function nextMove() {
    const { view, moves } = current();
    const [territory] = queue;
    if (territory === undefined || !moves.length || !isPlacing(view)) return undefined;
    if (view.phase.type === "reinforcing") return { type: "pick", territory };
    if (view.phase.target !== territory) return "back";
    const armies = queue.filter((each) => each === territory).length;
    queue = queue.filter((each) => each !== territory);
    return armies;
  }

  async function drain() {
    isSending = true;
    // A tap is confirmed once, at its first move. Its last is the number.
    let confirm = true;
    for (let move = nextMove(); move !== undefined; move = nextMove()) {
      if (!(await send(move, { confirm }))) break;
      confirm = typeof move === "number";
    }
    [queue, isSending] = [[], false];
    redraw();
  }

  /** @param {number} territory @param {number} armies */
  function place(territory, armies) {
    [last, doubted] = [territory, undefined];
    queue.push(...Array(armies).fill(territory));
    if (isSending) redraw();
    else drain();
  }

  return {
    place,

    /** Like `place`, unless that would cost the player a trade. @type {typeof place} */
    offer(territory, armies) {
      const mayTrade = current().moves.some((move) => typeof move === "object" && "cards" in move);
      if (isSending || !mayTrade) return place(territory, armies);
      doubted = { territory, armies };
      redraw();
    },

    get doubted() {
      return doubted;
    },

    /** Where the turn's newest army went. */
    get last() {
      return last;
    },

    /** Whether any tap is still on its way. */
    get isBusy() {
      return isSending;
    },

    /** Forget the last tap. */
    forget() {
      [last, doubted] = [undefined, undefined];
    },

    /** The view as it will be once the taps have landed. @param {View} view @param {Move} [sent] */
    ahead(view, sent) {
      if (!isPlacing(view)) return view;
      const armies = [...view.armies];
      const flying = typeof sent === "number" ? sent : 0;
      if (flying) armies[view.phase.target] += flying;
      for (const territory of queue) armies[territory] += 1;
      const reserve = view.turn.reserve - flying - queue.length;
      return { ...view, armies, turn: { ...view.turn, reserve } };
    },
  };
}

/** @param {View} view */
export function isPlacing({ phase }) {
  return phase.type === "reinforcing" || phase.type === "deploying";
}
