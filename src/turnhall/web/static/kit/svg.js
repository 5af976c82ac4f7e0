/** Build elements without markup, so that text is always text. */

/**
 * `onclick` and the like take a listener, and `style` an object of CSS properties. Null or
 * undefined removes an attribute. So does false, except on `aria-*`, where it is a value.
 * @typedef {Record<string, string | number | boolean | null | undefined | Style | Listener>} Attributes
 * @typedef {Record<string, string | number | null | undefined>} Style
 * @typedef {(event: any) => unknown} Listener
 * @typedef {Node | string | number | false | null | undefined} Child
 */

/**
 * An SVG element: `svg("circle", {r: 5, class: "stone"})`.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...(Child | Child[])} children
 * @returns {SVGElementTagNameMap[Tag]}
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(set(element, attributes), ...children);
}

/**
 * An HTML element: `html("button", {onclick: pass}, "Pass")`.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function html(tag, attributes = {}, ...children) {
  return fill(set(document.createElement(tag), attributes), ...children);
}

/**
 * Change an element's attributes, leaving the others as they are.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes
 * @returns {E}
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    const isAria = name.startsWith("aria-");
    if (typeof value === "function") {
      Reflect.set(element, name, value);
    } else if (value == null || (value === false && !isAria)) {
      element.removeAttribute(name);
    } else if (typeof value === "object") {
      for (const [property, setting] of Object.entries(value)) {
        element.style.setProperty(property, String(setting ?? ""));
      }
    } else {
      const text = value === true && !isAria ? "" : String(value);
      if (element.getAttribute(name) !== text) element.setAttribute(name, text);
    }
  }
  return element;
}

/**
 * Replace an element's children. False, null and undefined are left out.
 * @template {Element} E
 * @param {E} element
 * @param {...(Child | Child[])} children
 * @returns {E}
 */
export function fill(element, ...children) {
  const present = children.flat().filter((child) => child != null && child !== false);
  element.replaceChildren(...present.map((child) => (child instanceof Node ? child : `${child}`)));
  return element;
}

/**
 * The whole numbers from 0 up to, but not including, `count`.
 * @param {number} count
 */
export function range(count) {
  return Array.from({ length: count }, (_, index) => index);
}

/** Whether the user has asked for less motion. */
export function reducedMotion() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** @type {WeakMap<Element, unknown>} */
const drawnFor = new WeakMap();

/**
 * Fill an element with what `build` gives, unless it was last filled for this same `key`.
 * What has not changed then keeps its focus, and its animation runs on.
 * @param {Element} element
 * @param {unknown} key
 * @param {() => Child | Child[]} build
 */
export function keep(element, key, build) {
  if (drawnFor.has(element) && drawnFor.get(element) === key) return;
  fill(element, build());
  drawnFor.set(element, key);
}
