/** A picture of a match: the game's own board, scaled down, which cannot be played. */

/** @import {Game} from "./page.js" */
/** @import {Stage} from "turnhall/stage.js" */
/** @import {Player, State} from "turnhall/types.js" */
import { sheetAdder, stage } from "turnhall/stage.js";
import { html, set } from "turnhall/svg.js";
import { boardFolder } from "./board.js";

/** @typedef {Partial<Omit<State, "players">> & {view: unknown}} Position */

/** A board is laid out at least this wide and high, in pixels, since it is made for no less. */
const LEAST_SIDE = 440;

/**
 * Put its `element` on the page, give that a width, and call `show`. Nothing is loaded or drawn
 * while it is out of sight. It lies in a shadow root, so that games' styles do not meet.
 */
export class SmallBoard {
  element = html("span", { class: "small-board", inert: true, "aria-hidden": true });
  isInSight = false;
  /** Called each time that it comes into sight. */
  onSight = () => {};

  #game;
  #options;
  #board = html("div", { id: "board", "data-small": true, "data-unattended": true });
  /** @type {Promise<Stage | undefined> | undefined} */
  #stage;
  /** @type {State | undefined} The newest, if it has yet to be drawn. */
  #waiting;
  #sizes = new ResizeObserver(() => this.#fit());
  #sight = new IntersectionObserver((entries) => {
    this.isInSight = entries[entries.length - 1].isIntersecting;
    if (this.isInSight) this.onSight();
    this.#draw();
  });

  /** @param {Game} game @param {unknown} options The match's. */
  constructor(game, options) {
    this.#game = game;
    this.#options = options;
    // It stands in until the board is mounted.
    this.element.append(html("img", { class: "stand-in", src: game.icon, alt: "" }));
    this.#sight.observe(this.element);
  }

  /**
   * @param {Position} position A `state`, or a frame of a replay.
   * @param {Player[]} players As `named` gives them.
   */
  show(position, players) {
    const status = position.outcome ? "over" : "playing";
    const still = { moves: [], events: [], timers: [], frozen: true };
    this.#waiting = /** @type {State} */ ({ ...position, ...still, status, players });
    this.#draw();
  }

  destroy() {
    this.isInSight = false;
    this.#sight.disconnect();
    this.#sizes.disconnect();
    this.#stage?.then((mounted) => mounted?.destroy());
    this.element.remove();
  }

  async #draw() {
    if (!this.isInSight || !this.#waiting) return;
    this.#stage ??= this.#mount();
    const mounted = await this.#stage;
    if (this.#waiting) mounted?.update(this.#waiting);
    this.#waiting = undefined;
  }

  /** If the board's code cannot be loaded, the game's icon stays. */
  async #mount() {
    const folder = boardFolder(this.#game, "");
    const code = this.#game.has_board ? `${folder}board.js` : "turnhall/drawn/board.js";
    if (!(await import(code).catch(() => null))) return undefined;
    const root = this.element.attachShadow({ mode: "open" });
    const place = { position: "absolute", top: "50%", left: "50%", translate: "-50% -50%" };
    const size = { width: `${LEAST_SIDE}px`, height: `${LEAST_SIDE}px`, "container-type": "size" };
    const text = { color: "var(--text)", "font-size": "1rem", "text-align": "start" };
    const standIn = root.appendChild(html("slot"));
    root.append(set(this.#board, { style: { ...place, ...size, ...text, visibility: "hidden" } }));
    await sheetAdder(root)(new URL("../css/base.css", import.meta.url));
    const mounted = await stage(this.#board, {
      game: this.#game.name,
      base: folder,
      hasBoard: this.#game.has_board,
      options: this.#options,
      play: async () => false,
      noTimers: true,
    });
    adoptRootRules(root);
    standIn.remove();
    this.#sizes.observe(this.element);
    // Now, or the first drawing would be fitted twice.
    this.#fit();
    return mounted;
  }

  /** Give the board the box's shape, and scale it to fit. */
  #fit() {
    const { clientWidth: width, clientHeight: height } = this.element;
    const scale = Math.min(1, width / LEAST_SIDE, height / LEAST_SIDE);
    if (scale === 0) return;
    const size = { width: `${width / scale}px`, height: `${height / scale}px` };
    set(this.#board, { style: { ...size, scale, visibility: null } });
  }
}

/** In a shadow root, `:root` matches nothing. A game may set its variables there. */
function adoptRootRules(/** @type {ShadowRoot} */ root) {
  for (const sheet of [...root.styleSheets].slice(1)) {
    try {
      for (const rule of sheet.cssRules) {
        if (!(rule instanceof CSSStyleRule)) continue;
        if (rule.selectorText === ":root") rule.selectorText = "#board";
      }
    } catch {
      // A sheet that never arrived cannot be read.
    }
  }
}
