/** A window on part of a drawing, which keeps its camera from one drawing to the next. */

import { camera, zoomButtons } from "../camera.js";
import { html, set } from "../svg.js";

/** @import {Box, Point} from "../camera.js" */
/** @import {Child} from "../svg.js" */
/** @import {Scene} from "./types.js" */

/** Takes its glass into a shadow root, where turning one drawing into the next cannot reach it. */
class Frame extends HTMLElement {
  /** @type {HTMLElement | undefined} */
  glass;

  connectedCallback() {
    const root = this.shadowRoot ?? this.attachShadow({ mode: "open" });
    if (this.glass && this.glass.parentNode !== root)
      root.replaceChildren(this.glass, html("slot", { name: "buttons" }));
  }
}
if (!customElements.get("drawn-viewport")) customElements.define("drawn-viewport", Frame);

/**
 * It zooms by setting `--zoom`, the length of a unit, and never by a transform. So lines and text
 * stay sharp, and what slides or is dragged inside it moves in plain pixels.
 */
export class Viewport {
  /** @type {Point | undefined} The keyboard's place on a plane. */
  cursor;
  /** @type {Set<string> | undefined} The pieces of the last drawing. */
  #pieces;
  #choices = "";
  #wasOver = false;
  #glass;

  /** The next of a drawing's viewports. @param {Scene} scene @param {Box} bounds */
  static of(scene, bounds, /** @type {number | undefined} */ closest) {
    const [known] = scene.recall(scene.viewports, null);
    const viewport = known ?? new Viewport(bounds, closest);
    if (!known) scene.viewports.push(viewport);
    viewport.lens.setBounds(bounds);
    return viewport;
  }

  /** @param {Box} bounds @param {number | undefined} closest Only a plane has this. */
  constructor(bounds, closest) {
    const world = html("div", { part: "world" }, html("slot"));
    const glass = html("div", { part: "glass" }, world);
    this.#glass = glass;
    this.lens = camera(glass, {
      bounds,
      closest,
      loose: closest !== undefined,
      moved({ x, y, scale }) {
        // Whole pixels, or tiles would have seams between them.
        const [left, top] = [x, y].map((length) => `${Math.round(-length * scale)}px`);
        set(world, { style: { "--zoom": `${scale}px`, translate: `${left} ${top}` } });
      },
    });
    glass.addEventListener("focusin", ({ target }) => {
      if (!(target instanceof Element && target.matches(":focus-visible"))) return;
      const { x, y, width, height } = target.getBoundingClientRect();
      this.lens.show([this.lens.pointAt([x + width / 2, y + height / 2])]);
    });
  }

  /** @param {Child} contents */
  draw(contents) {
    const buttons = set(zoomButtons(this.lens), { slot: "buttons" });
    const frame = Object.assign(new Frame(), { glass: this.#glass });
    frame.append(/** @type {Node} */ (contents), buttons);
    return set(frame, { class: "drawn-viewport" });
  }

  /**
   * Keep what matters in sight: something to choose, or else what has just arrived.
   * @param {Scene} scene
   * @param {Map<string, Point>} pieces Each piece, by what it shows and where.
   * @param {Point[]} choices Where the player can choose something now.
   * @param {number} [scale] How close to look, if there is one place and its choices are small.
   */
  watch({ state }, pieces, choices, scale) {
    const { lens } = this;
    const news = [...pieces].filter(([key]) => this.#pieces?.has(key) === false);
    const about = JSON.stringify([choices, scale]);
    const [isAsking, hasEnded] = [about !== this.#choices, state.outcome && !this.#wasOver];
    [this.#pieces, this.#choices] = [new Set(pieces.keys()), about];
    this.#wasOver = Boolean(state.outcome);

    const host = Reflect.get(this.#glass.getRootNode(), "host");
    if (hasEnded || host?.closest("[data-unattended]")) return lens.showAll();
    if (isAsking && scale) return lens.closeIn(choices[0], scale);
    if (isAsking) lens.backOut();
    // The player's own move is news that they are waiting for.
    (choices.length ? lens.show : lens.follow)(news.map(([, point]) => point));
    if (!isAsking || choices.some(lens.sees)) return;
    const [x, y] = news.at(-1)?.[1] ?? lens.pointAt(centreOf(this.#glass));
    const away = (/** @type {Point} */ point) => Math.hypot(point[0] - x, point[1] - y);
    lens.show(choices.toSorted((a, b) => away(a) - away(b)).slice(0, 1));
  }
}

/** @param {Element} element @returns {Point} */
function centreOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}
