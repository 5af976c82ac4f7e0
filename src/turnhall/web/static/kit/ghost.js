/** A copy of a piece that floats above the page, so that no frame clips it and no redraw ends it. */

import { html, reducedMotion, set, svg } from "./svg.js";

/** The copy's own place and size, whatever the piece's were. */
const LOOSE = { position: "relative", inset: "auto", margin: "0", opacity: "1" };
const UNTURNED = { translate: "none", rotate: "none", scale: "none", transform: "none" };

export class Ghost {
  #element = html("div", { class: "kit-ghost", popover: "manual", inert: true });
  #at = { x: 0, y: 0, zoom: 1 };
  #frame = 0;
  #size;

  /** @param {Element} piece @param {Element} parent Where it goes in the document. */
  constructor(piece, parent) {
    this.#size = measure(piece).size || 1;
    const copy = /** @type {HTMLElement | SVGElement} */ (piece.cloneNode(true));
    const { body, width, height, matrix } = framed(piece, copy);
    const style = { width: `${width}px`, height: `${height}px`, transform: `${linear(matrix)}` };
    this.#element.append(html("div", { style }, body));
    parent.append(this.#element);
    this.#element.showPopover();
    copyStyles(piece, copy);
    for (const [name, value] of Object.entries({ ...LOOSE, ...UNTURNED })) {
      copy.style.setProperty(name, value, "important");
    }
  }

  /** Put its centre at a point of the window. `zoom` is 1 for the size of the piece. */
  moveTo(/** @type {{x: number, y: number}} */ { x, y }, zoom = 1) {
    this.#at = { x, y, zoom };
    set(this.#element, { style: { translate: `${x}px ${y}px`, scale: zoom } });
  }

  /**
   * Go to an element, take its size, and stay on it if it moves. It resolves on arrival.
   * @param {Element} target
   * @param {number} duration In milliseconds.
   * @param {number} most The largest zoom.
   * @returns {Promise<void>}
   */
  glide(target, duration, most = Number.POSITIVE_INFINITY) {
    cancelAnimationFrame(this.#frame);
    const [from, start] = [this.#at, performance.now()];
    return new Promise((arrive) => {
      const step = () => {
        if (!(target.isConnected && this.#element.isConnected)) return arrive();
        const left = reducedMotion() ? 0 : Math.max(0, 1 - (performance.now() - start) / duration);
        /** @param {number} first @param {number} last */
        const mix = (first, last) => last + (first - last) * left ** 3;
        const to = measure(target);
        const zoom = Math.min(most, to.size / this.#size);
        this.moveTo({ x: mix(from.x, to.x), y: mix(from.y, to.y) }, mix(from.zoom, zoom));
        this.#frame = requestAnimationFrame(step);
        if (!left) arrive();
      };
      step();
    });
  }

  remove() {
    this.#element.remove();
  }
}

/** An element's centre in the window, and the side of a square as large. @param {Element} element */
export function measure(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2, size: Math.sqrt(width * height) };
}

/**
 * How the contents of an HTML element are turned and scaled on their way to the window.
 * @param {Element | null} element
 * @returns {DOMMatrix}
 */
function matrixOf(element) {
  if (!element) return new DOMMatrix();
  const { rotate, scale, transform } = getComputedStyle(element);
  const [x = 1, y = x] = scale === "none" ? [] : scale.split(" ").map(Number);
  const turned = matrixOf(element.parentElement).rotate(Number.parseFloat(rotate) || 0);
  return linear(turned.scale(x, y).multiply(new DOMMatrix(transform)));
}

/** A matrix without its shift. @param {DOMMatrix} matrix */
function linear({ a, b, c, d }) {
  return new DOMMatrix([a, b, c, d, 0, 0]);
}

/** The copy as something that HTML can hold, and its size. @param {Element} piece @param {Element} copy */
function framed(piece, copy) {
  if (piece instanceof SVGGraphicsElement && piece.ownerSVGElement) {
    const { x, y, width, height } = piece.getBBox();
    const body = svg("svg", { viewBox: `${x} ${y} ${width} ${height}` }, copy);
    return { body, width, height, matrix: piece.getScreenCTM() ?? new DOMMatrix() };
  }
  const [width, height] =
    piece instanceof HTMLElement
      ? [piece.offsetWidth, piece.offsetHeight]
      : [piece.clientWidth, piece.clientHeight];
  return { body: copy, width, height, matrix: matrixOf(piece) };
}

/** Give the copy the styles that the piece gets from where it stands. */
function copyStyles(/** @type {Element} */ piece, /** @type {Element} */ copy) {
  const [originals, copies] = [piece, copy].map(
    (top) => /** @type {HTMLElement[]} */ ([top, ...top.querySelectorAll("*")]),
  );
  // All are read before any is written, since each write would cost a new layout.
  const changes = copies.map((element, index) => {
    const [wanted, had] = [getComputedStyle(originals[index]), getComputedStyle(element)];
    const values = [...wanted].map((name) => [name, wanted.getPropertyValue(name)]);
    return Object.fromEntries(values.filter(([name, is]) => is !== had.getPropertyValue(name)));
  });
  for (const [index, element] of copies.entries()) set(element, { style: changes[index] });
}
