/** Gives a board only the clicks that the player meant, on the element that they meant. */

/** A tap this soon after another, and this near it, is the second half of a double tap. */
const [DOUBLE_MS, DOUBLE_PIXELS] = [350, 30];
/** Marks what is meant to be pressed again and again. */
const REPEATS = "[data-repeats]";

/**
 * The element that a pointer is over. Its event's `target` may be another: a browser moves a touch
 * to whatever looks most like a button nearby, and only `pointerdown` keeps the true place.
 * @param {MouseEvent} event
 */
export function under({ clientX, clientY }) {
  return document.elementFromPoint(clientX, clientY);
}

/**
 * Send each tap in `board` to the element under the finger. Once a press has made a move, drop
 * its repeats, which would play again if the server's reply came before them.
 * @param {HTMLElement} board
 * @returns {{moved: () => void, stop: () => void}} Call `moved` when the board makes a move.
 */
export function guardTaps(board) {
  const listening = new AbortController();
  /** @type {{down: PointerEvent, element: Element | null} | undefined} */
  let press;
  /** @type {{down: PointerEvent, time: number, moved: boolean} | undefined} The last click let by. */
  let last;

  /** @param {PointerEvent} down @param {MouseEvent} click */
  function isRepeat(down, click) {
    if (!last?.moved) return false;
    const isSoon = down.timeStamp - last.time < DOUBLE_MS;
    if (down.pointerType === "mouse") return click.detail === 2 || (click.detail > 2 && isSoon);
    const apart = Math.hypot(down.clientX - last.down.clientX, down.clientY - last.down.clientY);
    return isSoon && apart < DOUBLE_PIXELS;
  }

  /** @param {MouseEvent} click */
  function onClick(click) {
    // Keyboards, screen readers and scripts click with no pointer.
    if (!(press && click.isTrusted && click.detail > 0)) return;
    const { down, element } = press;
    press = undefined;
    const target = /** @type {Element} */ (click.target);
    const touched = element?.isConnected ? element : under(down);
    const meant = down.pointerType === "mouse" ? target : touched;
    if (!(board.contains(meant) || board.contains(target))) return;
    if (isRepeat(down, click) && !meant?.closest(REPEATS)) return drop(click);

    last = { down, time: click.timeStamp, moved: false };
    if (meant === target) return;
    drop(click);
    const { clientX, clientY, pointerType } = down;
    const how = { bubbles: true, cancelable: true, view: window, detail: click.detail };
    meant?.dispatchEvent(new PointerEvent("click", { ...how, clientX, clientY, pointerType }));
  }

  /** @param {PointerEvent} down */
  function onDown(down) {
    press = { down, element: under(down) };
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const isHeld = event.key === "Enter" && event.repeat;
    if (isHeld && !(/** @type {Element} */ (event.target).closest(REPEATS))) drop(event);
  }

  // On the window, since a touch on the board's edge may be moved to a button of the page.
  const first = { capture: true, signal: listening.signal };
  addEventListener("pointerdown", onDown, first);
  addEventListener("click", onClick, first);
  board.addEventListener("keydown", onKey, first);
  return {
    moved() {
      if (last) last.moved = true;
    },
    stop: () => listening.abort(),
  };
}

/** @param {Event} event */
function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
