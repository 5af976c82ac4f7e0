/** The bar of actions. It lies at the foot of the board, or of a phone's screen if that is out of sight. */

import { tr } from "../language.js";
import { html } from "../svg.js";
import { apart } from "./layout.js";

/** @import {Piece, Scene} from "./types.js" */

const SMALL_SCREEN = "(width < 58rem), (height < 30rem)";
/** The bar stays in its place while this share of it is in sight. */
const IN_SIGHT = 0.9;

/**
 * Take the bars out of a drawing, and put their parts in one bar after it.
 * @param {Piece} drawing
 * @returns {(Piece | string)[]}
 */
export function withBarLast(drawing) {
  /** @type {Piece[]} */
  const bars = [];
  /** @param {Piece | string} piece @returns {(Piece | string)[]} */
  function without(piece) {
    if (typeof piece === "string") return [piece];
    const rest = piece.parts ? { ...piece, parts: piece.parts.flatMap(without) } : piece;
    if (piece.kind !== "action_bar") return [rest];
    bars.push(rest);
    return [];
  }
  const rest = without(drawing);
  const parts = bars.flatMap((bar) => bar.parts ?? []);
  return bars.length > 0 ? [...rest, { kind: "action_bar", parts }] : rest;
}

/** @param {Piece} piece @param {Scene} scene */
export function actionBar(piece, scene) {
  const { seat, frozen, outcome } = scene.state;
  // A popover is placed by the screen, whatever boxes the page has put the board in.
  const popover = piece.parts?.length && seat !== null && !frozen && !outcome ? "manual" : null;
  const attributes = { class: "drawn-bar", role: "group", "aria-label": tr("Actions"), popover };
  return html("div", { class: "drawn-foot" }, html("div", attributes, apart(piece, scene)));
}

/**
 * Keep a board's bar on the screen. Call `follow` after each drawing.
 * @param {HTMLElement} frame
 */
export function barKeeper(frame) {
  const listening = new AbortController();
  const page = document.documentElement.style;
  /** @type {Element | null} */
  let foot = null;
  let [isInSight, height] = [true, 0];

  function place() {
    const bar = foot?.firstElementChild;
    if (!(bar instanceof HTMLElement)) return;
    // It would lie over the chat's box, just above the keyboard.
    const { activeElement } = document;
    const isTyping = activeElement?.matches("input, textarea") && !frame.contains(activeElement);
    const isWanted = !isInSight && !isTyping && matchMedia(SMALL_SCREEN).matches;
    const isDocked = Boolean(bar.popover) && bar.togglePopover(isWanted) && isWanted;
    if (isDocked) return page.setProperty("--bar-height", `${bar.offsetHeight}px`);
    page.removeProperty("--bar-height");
    // Its room never shrinks, so that the board stays still as controls come and go.
    height = Math.max(height, bar.offsetHeight);
    frame.style.setProperty("--foot", `${height}px`);
  }

  const sight = new IntersectionObserver(
    (changes) => {
      isInSight = changes[changes.length - 1].intersectionRatio >= IN_SIGHT;
      place();
    },
    { root: document, threshold: IN_SIGHT },
  );
  const { signal } = listening;
  addEventListener("focusin", place, { signal });
  // Later, or the bar could come up under a finger that is pressing the chat's button.
  addEventListener("focusout", () => setTimeout(place, 300), { signal });
  const resized = () => {
    height = 0;
    requestAnimationFrame(place);
  };
  addEventListener("resize", resized, { signal });

  /** @param {Element | null} next */
  function watch(next) {
    sight.disconnect();
    page.removeProperty("--bar-height");
    foot = next;
    if (foot) sight.observe(foot);
  }

  return {
    follow() {
      const next = frame.querySelector(".drawn-foot");
      if (next !== foot) watch(next);
      place();
    },
    stop() {
      listening.abort();
      watch(null);
    },
  };
}
