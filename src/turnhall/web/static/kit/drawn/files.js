/** Finds a drawing's pictures in the game's folder, and learns their shapes. */

import { html } from "../svg.js";

/** Wide, since an SVG's shape can be had only by laying it out. */
const PROBE_PIXELS = 8192;
/** A picture that failed is asked for again by a drawing this much later: the line may be back. */
const RETRY_MS = 5000;

/** @type {Map<string, number>} Width over height by address, kept for the next match's board. */
const shapes = new Map();

export class Files {
  /** @type {Map<string, HTMLImageElement>} Held, so that the browser keeps them at hand. */
  #asked = new Map();
  /** @type {Map<string, number>} When each of those that failed was last asked for. */
  #failed = new Map();
  #folder;
  #onNews;

  /** @param {URL} folder @param {() => void} onNews Called when one has loaded or failed. */
  constructor(folder, onNews) {
    this.#folder = folder;
    this.#onNews = onNews;
  }

  /**
   * A picture's address, and its shape once that is known. There is no address if it failed.
   * @param {string} name
   * @returns {{address?: string, shape?: number}}
   */
  find(name) {
    const path = name.split("/").map(encodeURIComponent).join("/");
    const address = new URL(`./${path}`, this.#folder).href;
    if (!address.startsWith(`${this.#folder}assets/`)) return {};
    const isDue = performance.now() - (this.#failed.get(address) ?? Number.NaN) > RETRY_MS;
    if (isDue) this.#failed.set(address, performance.now());
    if (isDue || !this.#asked.has(address)) this.#load(name, address);
    return this.#failed.has(address) ? {} : { address, shape: shapes.get(address) };
  }

  /** @param {string} name @param {string} address */
  #load(name, address) {
    const style = { position: "fixed", width: `${PROBE_PIXELS}px`, "max-width": "none" };
    const image = html("img", { src: address, alt: "", style });
    this.#asked.set(address, image);
    image.onload = () => {
      document.body.append(image);
      const shape = PROBE_PIXELS / (image.getBoundingClientRect().height || PROBE_PIXELS);
      image.remove();
      const isNews = this.#failed.delete(address) || shape !== shapes.get(address);
      shapes.set(address, shape);
      if (isNews) this.#onNews();
    };
    image.onerror = () => {
      if (this.#failed.has(address)) return;
      console.error(`The picture ${name} did not load. Run \`turnhall check\` to see why.`);
      this.#failed.set(address, performance.now());
      this.#onNews();
    };
  }
}
