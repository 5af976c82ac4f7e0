/** @import {Child} from "turnhall/svg.js" */
import { fill, html, svg } from "turnhall/svg.js";

/**
 * An element that the page's template is known to have.
 * @template {HTMLElement} [E=HTMLElement]
 * @param {string} id
 * @param {new () => E} [kind]
 * @returns {E}
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`The page has no #${id}.`);
  return /** @type {E} */ (element);
}

/**
 * Replace an element's children, unless they would come out the same. If focus was inside, it
 * goes to the new element with the same `data-key`, or else to the container.
 * @param {HTMLElement} element
 * @param {...(Child | Child[])} children
 */
export function repaint(element, ...children) {
  const fresh = fill(html("div"), ...children);
  if (fresh.innerHTML === element.innerHTML) return;
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  const key = focused?.getAttribute("data-key");
  element.replaceChildren(...fresh.childNodes);
  if (!focused || focused === element) return;
  const heir = [...element.querySelectorAll("[data-key]")].find(
    (candidate) => candidate.getAttribute("data-key") === key,
  );
  if (!heir) element.tabIndex = -1;
  (heir instanceof HTMLElement ? heir : element).focus({ preventScroll: true });
}

/**
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {string} name One of the symbols in icons.svg, without its `icon-`. */
export function icon(name) {
  const href = new URL(`../icons.svg#icon-${name}`, import.meta.url).href;
  return svg("svg", { class: "icon", "aria-hidden": true }, svg("use", { href }));
}

/**
 * A name that cannot reorder the text around it, whatever script it is in.
 * @param {string} text
 */
export const isolated = (text) => html("bdi", {}, text);
