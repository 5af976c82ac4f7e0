/** Turns one drawing into the next in place, so that focus and a screen reader's place survive. */

import { align } from "./align.js";

const FUNCTIONS = ["onclick", "onkeydown", "onfocus", "oninput", "onsubmit", "getPiece"];
/** These are known by what they show, and not by where they are. */
const BY_FACE = ".drawn-card, .drawn-token, .drawn-hand > *";
const FOCUSABLE = "button, [tabindex]";

/** @param {Node} old @param {Node} next */
function isAlike(old, next) {
  if (!(old instanceof Element && next instanceof Element)) return old.isEqualNode(next);
  const shows = (/** @type {Element} */ element) => element.getAttribute("data-shows");
  return old.tagName === next.tagName && shows(old) === shows(next);
}

/**
 * Give `element` the children of `wanted`. One whose `data-shows` has changed is replaced, which
 * starts its animation.
 * @param {Element} element
 * @param {Element} wanted
 */
export function morph(element, wanted) {
  const [olds, nexts] = [[...element.childNodes], [...wanted.childNodes]];
  // The same number of dice is a new roll, in which each die keeps its place.
  const known = olds.length === nexts.length ? BY_FACE : `${BY_FACE}, .drawn-die`;
  const [before, after] = [olds, nexts].map((nodes) => nodes.map((node) => keyOf(node, known)));
  const heirs = align(before, after).map((source) => (source === undefined ? null : olds[source]));
  const kept = new Set(heirs);
  const lostFocus = olds.findIndex((old) => !kept.has(old) && old.contains(document.activeElement));
  for (const old of olds) if (!kept.has(old)) old.remove();
  for (const [index, next] of nexts.entries()) {
    const old = heirs[index];
    if (!old) element.insertBefore(next, element.childNodes[index] ?? null);
    else if (!isAlike(old, next)) old.replaceWith(next);
    else if (old instanceof HTMLElement && next instanceof HTMLElement) mend(old, next);
  }
  if (lostFocus >= 0) focusIn(element.childNodes[lostFocus] ?? element.lastChild);
}

/**
 * The key by which a node is recognised in the next drawing.
 * @param {Node} node
 * @param {string} known
 */
function keyOf(node, known) {
  if (!(node instanceof Element)) return "";
  const face = node.matches(known) ? node.querySelector("[data-shows]") : node;
  return [node.tagName, node.classList[0], face?.getAttribute("data-shows")].join(" ");
}

/**
 * Focus the control in a node, as when a card takes the place of one that was played.
 * @param {Node | null} node
 */
function focusIn(node) {
  if (!(node instanceof HTMLElement)) return;
  const control = node.matches(FOCUSABLE) ? node : node.querySelector(FOCUSABLE);
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
}

/** @param {HTMLElement} element @param {HTMLElement} wanted */
function mend(element, wanted) {
  for (const name of new Set([...element.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (value === element.getAttribute(name)) continue;
    // The content security policy refuses the attribute, but not the property.
    if (name === "style") element.style.cssText = wanted.style.cssText;
    else if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
  for (const name of FUNCTIONS) Reflect.set(element, name, Reflect.get(wanted, name));
  if (element instanceof HTMLInputElement && ["range", "number"].includes(element.type)) {
    // Setting it afresh would move the caret.
    if (element.value !== element.defaultValue) element.value = element.defaultValue;
  }
  morph(element, wanted);
}
