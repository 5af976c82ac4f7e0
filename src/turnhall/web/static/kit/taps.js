/** Lets by only the clicks that the player meant, on the element that they meant. */

/** A tap this soon after another, and this near it, is the second half of a double tap. */
const [DOUBLE_MS, DOUBLE_PIXELS] = [350, 30];
/** Marks what is meant to be pressed again and again. */
const REPEATS = "[data-repeats]";
const CONTROLS = "a, button, label, summary, dialog, [role=button], [role=gridcell]";

/**
 * @typedef {object} Tap
 * @property {PointerEvent} down
 * @property {MouseEvent} click
 * @property {Element} target What the browser has clicked.
 * @property {Element | null} meant What was under the finger.
 * @property {boolean} repeats Whether that is meant to be pressed fast.
 */

/**
 * The element that a pointer is over. Its event's `target` may be another: a browser moves a touch
 * to whatever looks most like a button nearby, and only `pointerdown` keeps the true place.
 * @param {MouseEvent} event
 */
export function under({ clientX, clientY }) {
  return document.elementFromPoint(clientX, clientY);
}

/**
 * Send each tap in `board` to the element under the finger. Drop the rest of a double tap whose
 * first half made a move, or put something else under the finger.
 * @param {HTMLElement} board
 * @returns {{moved: () => void, stop: () => void}} Call `moved` when the board makes a move.
 */
export function guardTaps(board) {
  const listening = new AbortController();
  /** @type {{tap: Tap, control: Element | null, moved: boolean} | undefined} The last one let by. */
  let last;

  /** @param {Tap} tap */
  function isSlip(tap) {
    if (!(last && isDouble(last.tap, tap))) return false;
    const control = controlOf(under(last.tap.down));
    // A board may have drawn the same control again.
    return last.moved || !control?.isEqualNode(last.control);
  }

  /** @param {Tap} tap */
  function onTap(tap) {
    const { down, click, target, meant } = tap;
    if (isSlip(tap)) return drop(click);
    const isOnBoard = board.contains(meant) || board.contains(target);
    last = isOnBoard ? { tap, control: controlOf(meant), moved: false } : undefined;
    if (!isOnBoard || meant === target) return;
    drop(click);
    const { clientX, clientY, pointerType } = down;
    const how = { bubbles: true, cancelable: true, view: window, detail: click.detail };
    meant?.dispatchEvent(new PointerEvent("click", { ...how, clientX, clientY, pointerType }));
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const isHeld = event.key === "Enter" && event.repeat;
    if (isHeld && !(/** @type {Element} */ (event.target).closest(REPEATS))) drop(event);
  }

  hearTaps(onTap, listening.signal);
  board.addEventListener("keydown", onKey, { capture: true, signal: listening.signal });
  return {
    moved() {
      if (last) last.moved = true;
    },
    stop: () => listening.abort(),
  };
}

/**
 * Count a double tap on any control outside a board once. Its second half would undo the first,
 * or press whatever the first has uncovered.
 */
export function guardPage() {
  /** @type {Tap | undefined} */
  let last;
  hearTaps((tap) => {
    if (last && isDouble(last, tap)) return drop(tap.click);
    const isOnBoard = tap.meant?.closest(".board-frame");
    last = !isOnBoard && tap.target.closest(CONTROLS) ? tap : undefined;
  });
}

/**
 * Hear of each tap or mouse click before the page does. It listens on the window, since a touch on
 * a board's edge may be moved to a button of the page.
 * @param {(tap: Tap) => void} listener
 * @param {AbortSignal} [signal]
 */
function hearTaps(listener, signal) {
  /** @type {{down: PointerEvent, element: Element | null} | undefined} */
  let press;

  /** @param {PointerEvent} down */
  function onDown(down) {
    press = { down, element: under(down) };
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
    listener({ down, click, target, meant, repeats: Boolean(meant?.closest(REPEATS)) });
  }

  addEventListener("pointerdown", onDown, { capture: true, signal });
  addEventListener("click", onClick, { capture: true, signal });
}

/** Whether two taps are halves of one press. @param {Tap} first @param {Tap} second */
function isDouble(first, { down, click, repeats }) {
  if (first.repeats && repeats) return false;
  const isSoon = down.timeStamp - first.click.timeStamp < DOUBLE_MS;
  if (down.pointerType === "mouse") return click.detail === 2 || (click.detail > 2 && isSoon);
  const apart = Math.hypot(down.clientX - first.down.clientX, down.clientY - first.down.clientY);
  return isSoon && apart < DOUBLE_PIXELS;
}

/** @param {Element | null} element */
function controlOf(element) {
  return element?.closest(CONTROLS) ?? element;
}

/** @param {Event} event */
function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
