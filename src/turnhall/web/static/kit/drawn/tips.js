/** Tips and closer looks. Asking for one never makes the move that its piece stands for. */

import { inkGlyphs } from "../glyphs.js";
import { tr } from "../language.js";
import { fill, html, keep, set } from "../svg.js";

/** @import {Attributes} from "../svg.js" */
/** @import {Piece, Scene} from "./types.js" */

const [HOVER_MS, HOLD_MS] = [350, 450];
/** In pixels: how far a finger may stray in a long press, and the space around a tip. */
const [STRAY, MARGIN] = [6, 8];
const EXPLAINED = "[data-tip], [data-closer]";
/** These stand for what is in them, which neither a pointer nor the keyboard can reach. */
const HOLDERS = ["cell", "pile"];
const BY_KEY = tr("Press Z for a closer look.");
const BY_MOUSE = tr("Right-click for a closer look.");

/**
 * The attributes that give a piece's element its tip and its closer look.
 * @param {Piece} piece
 * @returns {Attributes}
 */
export function explained(piece) {
  const pieces = HOLDERS.includes(piece.kind) ? within(piece) : [piece];
  const tip = pieces.find((each) => each.tip)?.tip;
  const near = pieces.find((each) => each.closer);
  if (!(tip || near)) return {};
  const itself = near?.kind === "cell" ? near.parts : [near];
  const parts = near && (Array.isArray(near.closer) ? near.closer : itself);
  return {
    "data-tip": tip,
    "data-closer": parts && JSON.stringify(parts.map(forShow)),
    "aria-description": [tip, near && BY_KEY].filter(Boolean).join(" "),
    tabindex: 0,
  };
}

/** @param {Piece | string} piece @returns {Piece[]} */
function within(piece) {
  return typeof piece === "string" ? [] : [piece, ...(piece.parts ?? []).flatMap(within)];
}

/** A copy of a piece that can only be looked at. @param {any} piece @returns {Piece | string} */
function forShow(piece) {
  if (typeof piece === "string") return piece;
  const { moves: _moves, steps: _steps, key: _key, tip: _tip, closer: _closer, ...rest } = piece;
  return { ...rest, lit: false, parts: piece.parts?.map(forShow) };
}

export class Tips {
  #frame;
  /** @type {Scene | undefined} */
  #scene;
  #tip = html("div", { class: "drawn-tip", popover: "manual", "aria-hidden": true });
  #enlarged = html("div", { class: "drawn-enlarged" });
  #closer = html(
    "div",
    { class: "drawn-closer", popover: "manual", role: "dialog", "aria-label": tr("Closer look") },
    this.#enlarged,
    html("button", { class: "drawn-button" }, tr("Close")),
  );
  /** @type {{element: HTMLElement, hint: string, name: string | null} | null} */
  #tipped = null;
  /** @type {{element: HTMLElement, name: string | null} | null} */
  #opened = null;
  /** @type {PointerEvent | null} A finger that is down, and has not strayed. */
  #press = null;
  /** Whether the newest press was long, so that its click is not a choice. */
  #wasHeld = false;
  #timer = 0;
  #listening = new AbortController();

  /** @param {HTMLElement} frame */
  constructor(frame) {
    this.#frame = frame;
    frame.append(this.#tip, this.#closer);
    /** @type {Record<string, (event: any) => void>} */
    const listeners = {
      pointerover: (event) => this.#onOver(event),
      pointerdown: (event) => this.#onDown(event),
      pointermove: (event) => this.#onMove(event),
      pointerup: () => this.#endPress(),
      pointercancel: () => this.#endPress(),
      click: (event) => this.#onClick(event),
      contextmenu: (event) => this.#onMenu(event),
      keydown: (event) => this.#onKey(event),
      focusin: ({ target }) => this.#onFocus(target),
      focusout: ({ target }) => target === this.#tipped?.element && this.#hideTip(),
      scroll: () => this.#placeTip(),
    };
    // On the window, to hear of each event before the piece does, and of presses off the board.
    const first = { capture: true, signal: this.#listening.signal };
    for (const [type, listener] of Object.entries(listeners))
      addEventListener(type, listener, first);
  }

  /**
   * Call this after each drawing. What is open follows its piece, and goes with it.
   * @param {Scene} scene
   */
  follow(scene) {
    this.#scene = scene;
    /** @param {{element: HTMLElement, name: string | null}} shown */
    const isGone = ({ element, name }) => !element.isConnected || element.ariaLabel !== name;
    if (this.#tipped && isGone(this.#tipped)) this.#hideTip();
    if (this.#opened && (isGone(this.#opened) || !this.#opened.element.dataset.closer))
      this.#close();
    this.#placeTip();
    this.#fillCloser();
  }

  stop() {
    clearTimeout(this.#timer);
    this.#listening.abort();
  }

  /** @param {EventTarget | null} target */
  #pieceAt(target) {
    const element = target instanceof Element ? target.closest(EXPLAINED) : null;
    return element instanceof HTMLElement && this.#frame.contains(element) ? element : null;
  }

  /** @param {PointerEvent} event */
  #onOver({ target, pointerType, buttons }) {
    const element = this.#pieceAt(target);
    if (pointerType !== "mouse" || (element && element === this.#tipped?.element)) return;
    this.#hideTip();
    if (element && !buttons)
      this.#timer = setTimeout(() => this.#showTip(element, BY_MOUSE), HOVER_MS);
  }

  /** @param {PointerEvent} down */
  #onDown(down) {
    this.#hideTip();
    this.#wasHeld = false;
    const element = this.#pieceAt(document.elementFromPoint(down.clientX, down.clientY));
    this.#press = element && down.pointerType !== "mouse" && down.isPrimary ? down : null;
    if (element && this.#press) this.#timer = setTimeout(() => this.#hold(element), HOLD_MS);
  }

  /** @param {PointerEvent} move */
  #onMove({ clientX, clientY }) {
    const down = this.#press;
    if (down && Math.hypot(clientX - down.clientX, clientY - down.clientY) > STRAY) {
      this.#endPress();
      this.#hideTip();
    }
  }

  #endPress() {
    if (this.#press) clearTimeout(this.#timer);
    this.#press = null;
  }

  /** @param {HTMLElement} element */
  #hold(element) {
    const down = this.#press;
    this.#wasHeld = true;
    // A finger may go on from a tip to a drag. Under a closer look, whatever waits for it lets go.
    const { pointerId, pointerType } = down ?? {};
    const cancel = new PointerEvent("pointercancel", { bubbles: true, pointerId, pointerType });
    if (element.dataset.closer) down?.target?.dispatchEvent(cancel);
    this.#explain(element);
  }

  /** @param {MouseEvent} click */
  #onClick(click) {
    const target = /** @type {Element} */ (click.target);
    if (this.#wasHeld && click.detail > 0) return drop(click);
    if (this.#closer.contains(target)) {
      drop(click);
      return this.#close();
    }
    const element = this.#pieceAt(target);
    if (!(element && this.#isIdle(target))) return;
    drop(click);
    this.#explain(element);
  }

  /** A right click, the menu key or, on some phones, a long press. @param {MouseEvent} event */
  #onMenu(event) {
    const element = this.#pieceAt(event.target);
    if (element && this.#press) this.#hold(element);
    else if (element?.dataset.closer) this.#explain(element);
    else if (!this.#wasHeld && !this.#opened) return;
    event.preventDefault();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { key, target, ctrlKey, metaKey, altKey, repeat } = event;
    if (ctrlKey || metaKey || altKey) return;
    if (key === "Escape") this.#hideTip();
    const isZ = key === "z" || key === "Z";
    const isChoice = key === "Enter" || key === " ";
    if (this.#opened) {
      if (!(isZ || isChoice || key === "Escape" || key === "Tab")) return;
      drop(event);
      if (!repeat) this.#close();
      return;
    }
    const element = this.#pieceAt(target);
    if (element !== target || !element?.dataset.closer || repeat) return;
    if (isZ || (isChoice && this.#isIdle(element))) {
      drop(event);
      this.#explain(element);
    }
  }

  /** @param {Element} target */
  #onFocus(target) {
    const element = this.#pieceAt(target);
    if (element === target && element.matches(":focus-visible")) this.#showTip(element, BY_KEY);
  }

  /** Whether choosing this would do nothing else. @param {Element} target */
  #isIdle(target) {
    const button = "button:not([aria-disabled='true'], [aria-haspopup])";
    return !target.closest(`[data-role], [data-under-way], input, ${button}`);
  }

  /** @param {HTMLElement} element */
  #explain(element) {
    if (!element.isConnected) return;
    if (!element.dataset.closer) return this.#showTip(element, "");
    this.#hideTip();
    this.#opened = { element, name: element.ariaLabel };
    this.#fillCloser();
    this.#closer.togglePopover(true);
    this.#closer.querySelector("button")?.focus();
  }

  #fillCloser() {
    const { closer, tip } = this.#opened?.element.dataset ?? {};
    const parts = closer ? [...JSON.parse(closer), ...(tip ? [tip] : [])] : [];
    const drawn = this.#scene?.inside({ kind: "closer", parts: [{ kind: "column", parts }] });
    const wanted = inkGlyphs(html("div", {}, drawn));
    keep(this.#enlarged, wanted.innerHTML, () => [...wanted.childNodes]);
  }

  #close() {
    const { element } = this.#opened ?? {};
    this.#opened = null;
    this.#closer.togglePopover(false);
    this.#fillCloser();
    (element?.checkVisibility() ? element : this.#frame).focus({ preventScroll: true });
    this.#hideTip();
  }

  /** @param {HTMLElement} element @param {string} hint How to get a closer look. */
  #showTip(element, hint) {
    if (!element.isConnected) return;
    this.#tipped = { element, hint, name: element.ariaLabel };
    this.#tip.togglePopover(true);
    this.#placeTip();
  }

  #hideTip() {
    clearTimeout(this.#timer);
    if (this.#tipped) this.#tip.togglePopover(false);
    this.#tipped = null;
  }

  /** Above its piece, where no finger covers it, or else below. */
  #placeTip() {
    if (!this.#tipped) return;
    const { element, hint } = this.#tipped;
    const { tip, closer } = element.dataset;
    if (!(tip || closer)) return this.#hideTip();
    fill(this.#tip, tip, closer && html("small", {}, hint));
    const box = element.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = this.#tip;
    const rightmost = document.documentElement.clientWidth - width - MARGIN;
    const left = Math.max(MARGIN, Math.min(box.x + (box.width - width) / 2, rightmost));
    const above = box.top - height - MARGIN;
    const top = above >= MARGIN ? above : Math.min(box.bottom, innerHeight - height) + MARGIN;
    set(this.#tip, { style: { translate: `${left}px ${top}px` } });
  }
}

/** @param {Event} event */
function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
