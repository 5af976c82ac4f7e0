/** Reads the drags, pinches, wheel and keys that move a camera. */

/** @import {Point} from "./camera.js" */

/** In pixels: how far a press may wander and still be a tap. */
const [MOUSE_SLOP, FINGER_SLOP] = [6, 10];

/**
 * @param {HTMLElement | SVGSVGElement} element
 * @param {AbortSignal} signal Stops the listening.
 * @param {object} hands `wheel` and `key` return whether they used the event.
 * @param {(from: Point, to: Point, factor: number) => number} hands.drag
 *   Returns the pixels up or down that it could not use.
 * @param {() => void} hands.pinchedOut The fingers of a pinch have lifted.
 * @param {(point: Point, factor: number) => boolean} hands.wheel
 * @param {(key: string, isShifted: boolean) => boolean} hands.key
 */
export function listenForGestures(element, signal, { drag, pinchedOut, wheel, key }) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  let [isPanning, hasPinched] = [false, false];

  /** @param {string} type @param {(event: any) => void} listener */
  const on = (type, listener, capture = false) =>
    element.addEventListener(type, listener, { signal, capture, passive: false });

  /** The middle of the fingers, and how far apart they are. @returns {[Point, number]} */
  function grip() {
    const [[x1, y1], [x2, y2] = [x1, y1]] = pointers.values();
    return [[(x1 + x2) / 2, (y1 + y2) / 2], Math.hypot(x2 - x1, y2 - y1) || 1];
  }

  /** @param {PointerEvent} event */
  function press({ isPrimary, button, pointerId, clientX, clientY }) {
    if (isPrimary) pointers.clear();
    isPanning = hasPinched = !isPrimary;
    if (button === 0) pointers.set(pointerId, [clientX, clientY]);
  }

  /** @param {PointerEvent} event */
  function move({ pointerId, pointerType, buttons, clientX, clientY }) {
    const last = pointers.get(pointerId);
    if (!last || !buttons) return;
    const slop = pointerType === "mouse" ? MOUSE_SLOP : FINGER_SLOP;
    const [across, down] = [Math.abs(clientX - last[0]), Math.abs(clientY - last[1])];
    // The browser is about to take this swipe, and scroll the page.
    const scrolls =
      pointerType === "touch" && element.style.touchAction === "pan-y" && down > across;
    isPanning ||= !scrolls && Math.hypot(across, down) >= slop;
    if (!isPanning) return;
    element.setPointerCapture(pointerId);
    const [from, before] = grip();
    pointers.set(pointerId, [clientX, clientY]);
    const [to, after] = grip();
    const unused = drag(from, to, after / before);
    if (pointerType === "touch" && !hasPinched) scrollAround(element, unused);
  }

  /** @param {PointerEvent} event */
  function lift({ pointerId }) {
    pointers.delete(pointerId);
    if (hasPinched && pointers.size === 0) pinchedOut();
  }

  /** @param {WheelEvent} event */
  function turnWheel(event) {
    const factor = Math.exp(-event.deltaY * (event.deltaMode || event.ctrlKey ? 0.01 : 0.002));
    if (wheel([event.clientX, event.clientY], factor)) event.preventDefault();
  }

  /** @param {KeyboardEvent} event */
  function type(event) {
    const { ctrlKey, metaKey, altKey, target } = event;
    if (ctrlKey || metaKey || altKey || target instanceof HTMLInputElement) return;
    if (!key(event.key, event.shiftKey)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  on("pointerdown", press, true);
  on("pointermove", move);
  on("pointerup", lift, true);
  on("pointercancel", lift, true);
  // The click that ends a pan is not a choice.
  on("click", (event) => event.detail && isPanning && event.stopPropagation(), true);
  on("wheel", turnWheel);
  on("keydown", type, true);
}

/**
 * Scroll whatever holds an element, as a browser does at the end of a list. Without this, a board
 * that fills a phone would leave nowhere to scroll the page by.
 * @param {Element} element
 * @param {number} pixels
 */
function scrollAround(element, pixels) {
  if (Math.abs(pixels) < 0.5) return;
  const holder = element.parentElement ?? Reflect.get(element.getRootNode(), "host");
  if (!holder) return;
  const { scrollTop } = holder;
  const scrolls = /auto|scroll/.test(getComputedStyle(holder).overflowY);
  if (scrolls || holder === document.scrollingElement)
    holder.scrollBy({ top: pixels, behavior: "instant" });
  if (holder.scrollTop === scrollTop) scrollAround(holder, pixels);
}
