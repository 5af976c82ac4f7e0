/** Makes a drag from one piece to another the same as choosing them in turn. */

import { dragging } from "../drag.js";
import { contentsOf } from "./grids.js";
import { chosenAt, pieceOf } from "./looks.js";

/** @import {Drag} from "../drag.js" */
/** @import {State} from "../types.js" */
/** @import {Turn} from "./turn.js" */

/** @param {HTMLElement} frame @param {Turn} turn */
export function dragger(frame, turn) {
  let [whose, isBusy, isHeld] = ["", false, false];
  /** @type {{piece: Element, finish: (hasMoved: boolean) => void} | undefined} */
  let dropped;

  /** @param {Element} pressed @returns {Drag | null} */
  function grab(pressed) {
    if (isBusy) return null;
    const inHand = pressed.closest("[data-in-hand]");
    return (inHand && turn.canMove && placing(inHand)) || stepping(pressed);
  }

  /** A drag that chooses only the cell where it ends. @param {Element} piece @returns {Drag} */
  function placing(piece) {
    return {
      piece,
      lift: () => turn.cancel(),
      target: (under) => under.closest(".drawn-cell[data-role]"),
      drop: (target) => land(piece, target),
    };
  }

  /** A drag from one step of a move to the next. @param {Element} pressed @returns {Drag | null} */
  function stepping(pressed) {
    const source = pressed.closest("[data-role], input, button, [popover]");
    const start = pieceOf(source);
    if (!(source && start && turn.canLift(start))) return null;
    const goesOn = turn.steps > 1 && turn.goesOnFrom(start);
    const piece = carriedFrom((goesOn && chosenAt(0, frame, turn)) || source);
    return {
      piece,
      lift() {
        finish(goesOn);
        turn.lift(start);
        isHeld = true;
      },
      target(under) {
        const next = under.closest('[data-role="next"]');
        return next === source ? null : next;
      },
      drop(target, under) {
        isHeld = false;
        // Put down where it was, it stays chosen, as after a tap.
        if (!target && turn.isUnderWay && !source.contains(under)) turn.cancel();
        return land(piece, target);
      },
    };
  }

  /**
   * Choose the target, and promise whether the piece has moved there.
   * @param {Element} piece
   * @param {Element | null} target
   */
  function land(piece, target) {
    const end = pieceOf(target);
    if (!end) return false;
    return new Promise((finish) => {
      dropped = { piece, finish };
      turn.choose(end);
    });
  }

  /** @param {boolean} hasMoved */
  function finish(hasMoved) {
    dropped?.finish(hasMoved);
    dropped = undefined;
  }

  const { cancel, stop } = dragging(frame, grab);
  return {
    stop,

    /** The piece that waits where it was dropped, for the server's answer or the next step. */
    get dropped() {
      return dropped?.piece;
    },

    /** Take in what has just been drawn. @param {State} state @param {unknown} sent */
    follow(state, sent) {
      const before = whose;
      [whose, isBusy] = [`${state.seat} ${state.turn}`, sent !== undefined];
      if (whose !== before || (isHeld && !turn.isUnderWay)) cancel();
      if (whose !== before) finish(true);
      else if (!(isBusy || turn.steps > 1)) finish(false);
    },
  };
}

/**
 * What is picked up from a piece: the top card of a pile, or what stands on a cell.
 * @param {Element} source
 */
function carriedFrom(source) {
  if (source.matches(".drawn-pile")) return source.querySelector(".drawn-card") ?? source;
  const contents = contentsOf(source);
  if (!contents) return source;
  const own = [...contents.querySelectorAll("[data-role]")].at(-1);
  return own ?? contents.lastElementChild ?? contents;
}
