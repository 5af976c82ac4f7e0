/** Turns the arrow keys, W, A, S and D, and swipes into directions. */

import { under } from "./taps.js";

/** @typedef {"up" | "right" | "down" | "left"} Direction */

/** @type {Record<string, Direction | undefined>} By place on the keyboard, whatever its layout. */
const KEYS = {
  ArrowUp: "up",
  ArrowRight: "right",
  ArrowDown: "down",
  ArrowLeft: "left",
  KeyW: "up",
  KeyD: "right",
  KeyS: "down",
  KeyA: "left",
};
const TAKES_KEYS = "input, textarea, select, [contenteditable], dialog, [role=tab], [role=slider]";
const SWIPE_PIXELS = 18;

/**
 * Listen for directions from keys and swipes. Keys count anywhere on the page but in a field. A
 * finger that changes direction without lifting swipes again. Give the element `touch-action:
 * none`, or a swipe scrolls the page.
 * @param {HTMLElement} element
 * @param {() => boolean} isOn While false, keys are left to the page.
 * @param {(direction: Direction, from?: Element) => void} go `from` is where a swipe began.
 * @returns {() => void} Stops listening.
 */
export function steer(element, isOn, go) {
  const listening = new AbortController();
  const { signal } = listening;
  /** @type {{id: number, x: number, y: number, from: Element, last?: Direction} | undefined} */
  let finger;
  let swiped = false;

  /** @param {KeyboardEvent} event */
  function press(event) {
    swiped = false;
    const direction = KEYS[event.code] ?? KEYS[event.key];
    if (!direction || event.altKey || event.ctrlKey || event.metaKey || !isOn()) return;
    if (event.target instanceof Element && event.target.closest(TAKES_KEYS)) return;
    event.preventDefault();
    if (!event.repeat) go(direction);
  }

  /** @param {PointerEvent} event */
  function touch(event) {
    const { pointerId, clientX, clientY, button, isPrimary } = event;
    const from = under(event);
    // A second finger makes a pinch, which is no swipe.
    const begins = isPrimary && button === 0 && from && element.contains(from);
    finger = begins ? { id: pointerId, x: clientX, y: clientY, from } : undefined;
    swiped = false;
  }

  /** @param {PointerEvent} event */
  function drag({ pointerId, clientX, clientY }) {
    if (finger?.id !== pointerId) return;
    const [right, down] = [clientX - finger.x, clientY - finger.y];
    if (Math.hypot(right, down) < SWIPE_PIXELS) return;
    const [long, short] = [Math.abs(right), Math.abs(down)].sort((a, b) => b - a);
    // A thumb moves in an arc, so only a clear change of direction is a second swipe.
    const isClear = !finger.last || long > 2 * short;
    const across = right > 0 ? "right" : "left";
    const direction = long === Math.abs(right) ? across : down > 0 ? "down" : "up";
    Object.assign(finger, { x: clientX, y: clientY });
    if (!isClear || direction === finger.last || !isOn()) return;
    go(direction, finger.last ? undefined : finger.from);
    finger.last = direction;
    swiped = true;
  }

  /** @param {PointerEvent} event */
  function lift({ pointerId }) {
    if (finger?.id === pointerId) finger = undefined;
  }

  /** Drop the click that follows a swipe which ended where it began. @param {MouseEvent} event */
  function click(event) {
    if (swiped && event.detail > 0) event.stopPropagation();
  }

  document.addEventListener("keydown", press, { signal });
  document.addEventListener("pointerdown", touch, { signal });
  document.addEventListener("pointermove", drag, { signal });
  document.addEventListener("pointerup", lift, { signal });
  document.addEventListener("pointercancel", lift, { signal });
  element.addEventListener("click", click, { signal, capture: true });
  return () => listening.abort();
}
