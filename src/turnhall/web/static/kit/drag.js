/** Lets a player drag pieces, by mouse, pen or finger. A press that does not move is still a tap. */

import { Ghost, measure } from "./ghost.js";
import { set } from "./svg.js";
import { under } from "./taps.js";

/** In pixels: how far a press may wander and still be a tap, and what shows round a fingertip. */
const [SLOP, FINGER] = [6, 72];
const [SETTLE_MS, RETURN_MS, CLICK_MS] = [90, 200, 400];

/**
 * @typedef {object} Drag
 * @property {Element} piece A copy of this follows the pointer.
 * @property {() => void} [lift] The press has become a drag.
 * @property {(under: Element) => Element | null | undefined} target Where a drop here would go.
 * @property {(target: Element | null, under: Element | null) => unknown} drop
 *   Returns, or promises, whether the piece has moved. If not, it goes back.
 */

/**
 * @param {HTMLElement} board
 * @param {(pressed: Element) => Drag | null | undefined | false} grab
 *   What a drag from this element would be. It is also asked about taps, so it must change nothing.
 * @returns {{cancel: () => void, stop: () => void}}
 */
export function dragging(board, grab) {
  const listening = new AbortController();
  /** @type {AbortController | undefined} Ends the listeners of a press that may be a drag. */
  let press;
  /** @type {ReturnType<typeof carry> | undefined} */
  let carried;
  let hasLifted = false;
  let droppedAt = Number.NEGATIVE_INFINITY;

  /** @param {PointerEvent} down */
  function grabAt(down) {
    const pressed = under(down);
    return pressed && board.contains(pressed) && grab(pressed);
  }

  /** @param {PointerEvent} down */
  function onDown(down) {
    // A second finger makes it a pinch.
    end();
    [hasLifted, droppedAt] = [false, Number.NEGATIVE_INFINITY];
    if (!(down.isPrimary && down.button === 0 && grabAt(down))) return;
    press = new AbortController();
    const first = { capture: true, passive: false, signal: press.signal };
    addEventListener("pointermove", (event) => isOf(down, event) && onMove(down, event), first);
    addEventListener("pointerup", (event) => isOf(down, event) && end(event), first);
    addEventListener("pointercancel", (event) => isOf(down, event) && end(), first);
    addEventListener("keydown", ({ key }) => key === "Escape" && drop(), first);
    for (const type of ["dragstart", "selectstart"]) addEventListener(type, refuse, first);
    addEventListener("contextmenu", (event) => (hasLifted ? refuse(event) : end()), first);
    // A touch stays with its first element, even once a redraw has taken that out of the board.
    down.target?.addEventListener("touchmove", refuse, first);
  }

  /** @param {PointerEvent} down @param {PointerEvent} event */
  function onMove(down, event) {
    // Whatever else follows the pointer, such as a map that pans, must stay still.
    event.stopPropagation();
    if (event.buttons !== 1) return event.buttons ? drop() : end();
    if (!hasLifted) {
      if (Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < SLOP) return;
      // Asked again, since a new state may have come since the press.
      const drag = grabAt(down);
      if (!drag) return end();
      hasLifted = true;
      carried = carry(drag, board, down.pointerType === "touch");
      drag.lift?.();
    }
    carried?.move(event);
  }

  /** Let go of the piece. @param {PointerEvent} [up] With none, it goes back. */
  function drop(up) {
    const dropped = carried;
    carried = undefined;
    dropped?.drop(up);
  }

  /** End the press. @param {PointerEvent} [up] */
  function end(up) {
    press?.abort();
    press = undefined;
    if (up && hasLifted) droppedAt = up.timeStamp;
    drop(up);
  }

  /** The click that ends a drag is not a choice. @param {MouseEvent} click */
  function onClick(click) {
    if (!(click.detail > 0 && click.timeStamp - droppedAt < CLICK_MS)) return;
    droppedAt = Number.NEGATIVE_INFINITY;
    refuse(click);
    click.stopImmediatePropagation();
  }

  const first = { capture: true, passive: false, signal: listening.signal };
  addEventListener("pointerdown", onDown, first);
  addEventListener("click", onClick, first);
  // A browser lets a touch be kept from scrolling only where a listener was waiting for it.
  board.addEventListener("touchmove", (event) => press && refuse(event), first);
  return {
    cancel: () => drop(),
    stop() {
      end();
      listening.abort();
    },
  };
}

/**
 * Show a piece in the player's hand, until it has landed or gone back.
 * @param {Drag} drag
 * @param {HTMLElement} board
 * @param {boolean} byTouch
 */
function carry(drag, board, byTouch) {
  const { piece } = drag;
  const size = measure(piece).size || FINGER;
  const ghost = new Ghost(piece, board);
  const dimming = piece.animate({ opacity: 0.3 }, { fill: "forwards" });
  /** @type {Element | null} */
  let target = null;
  set(board, { "data-dragging": true });

  /** Mark the target under the pointer. @param {PointerEvent} [event] */
  function aim(event) {
    const element = event ? under(event) : null;
    target?.removeAttribute("data-drop");
    target = (element && board.contains(element) && drag.target(element)) || null;
    target?.setAttribute("data-drop", "");
    return element;
  }

  return {
    /** @param {PointerEvent} event */
    move(event) {
      const zoom = byTouch ? Math.max(1, FINGER / size) : 1;
      ghost.moveTo({ x: event.clientX, y: event.clientY }, zoom);
      aim(event);
    },

    /** @param {PointerEvent} [up] */
    async drop(up) {
      const element = aim(up);
      target?.removeAttribute("data-drop");
      set(board, { "data-dragging": false });
      if (target) ghost.glide(target, SETTLE_MS, 1);
      try {
        if (!(await drag.drop(target, element))) await ghost.glide(piece, RETURN_MS);
      } finally {
        ghost.remove();
        dimming.cancel();
      }
    },
  };
}

/** @param {PointerEvent} down @param {PointerEvent} event */
function isOf(down, event) {
  return event.pointerId === down.pointerId;
}

/** @param {Event} event */
function refuse(event) {
  if (event.cancelable) event.preventDefault();
}
