/** The move list: the main line two moves to a row, and under it the side lines from each move. */

/** @import {Child} from "turnhall/svg.js" */
/** @import {Node} from "./tree.js" */
/** @import {Study} from "./study.js" */
import { tr } from "turnhall/language.js";
import { fill, html, keep, set } from "turnhall/svg.js";
import { byId } from "../dom.js";
import { lineClass, lineNumber, lineParts } from "../lines.js";
import { unseen } from "../seats.js";
import { MARKS } from "./words.js";

/** In a larger tree, a side line shows only its first move until the board is in it. */
const MOST_UNFOLDED = 300;
/** Deeper side lines go in brackets, since a phone has no room to indent them. */
const INDENTS = 3;

export class MoveList {
  #study;
  /** @type {Map<Node, {button: HTMLElement, sign: HTMLElement, note: HTMLElement}>} */
  #drawn = new Map();
  /** @type {Node | null} */
  #current = null;
  #shape = 0;
  #isFolded = false;
  /** @type {Set<Node>} The line that the board was in when the list was built. */
  #open = new Set();

  /** @param {Study} study */
  constructor(study) {
    this.#study = study;
  }

  /** @param {Node} current */
  show(current) {
    const isHidden = (/** @type {Node} */ node) => node.parent && !this.#drawn.has(node);
    if (this.#shape !== this.#study.tree.shape || current.variation().some(isHidden)) {
      this.#build(current);
    }
    for (const [node, { button, sign, note }] of this.#drawn) {
      const mark = node.appraisal?.verdict?.mark;
      set(button, { "aria-current": node === current ? "step" : null });
      set(note, { hidden: !node.comment });
      set(sign, { class: `sign ${mark}` });
      keep(sign, mark, () =>
        mark
          ? [html("span", { "aria-hidden": true }, MARKS[mark].sign), unseen(MARKS[mark].name)]
          : [],
      );
    }
    if (current === this.#current) return;
    this.#current = current;
    const box = byId("moves-box");
    box.scrollTop = (this.#drawn.get(current)?.button.offsetTop ?? 0) - box.clientHeight / 2;
  }

  /** @param {Node} current */
  #build(current) {
    const { tree } = this.#study;
    const main = tree.played ?? tree.root.variation();
    this.#shape = tree.shape;
    this.#isFolded = tree.root.all().length > MOST_UNFOLDED;
    this.#open = new Set(current.variation());
    this.#drawn.clear();
    this.#current = null;
    // A side line waits for the end of its row, so that each player keeps a column.
    /** @type {Node[]} */
    const waiting = [];
    const rows = main.flatMap((node, ply) => {
      const isLast = ply === main.length - 1;
      /** @param {Node} from */
      const others = (from) => from.children.filter((child) => child !== main[child.ply]);
      if (node.parent) waiting.push(...others(node.parent));
      if (isLast) waiting.push(...others(node));
      const due = ply % 2 === 0 || isLast ? waiting.splice(0) : [];
      const look = node.entry ? lineClass(this.#line(node)) : "tiny";
      return [
        node.parent && html("li", { class: look }, this.#button(node)),
        ...due.map((first) => html("li", { class: "aside" }, this.#aside(first, 1))),
      ];
    });
    fill(byId("moves"), rows);
  }

  /** @param {Node} first @param {number} depth @returns {Child[]} */
  #aside(first, depth) {
    if (this.#isFolded && !this.#open.has(first)) {
      return [this.#button(first), first.children.length > 0 && "…"];
    }
    /** @type {Child[]} */
    const parts = [this.#button(first)];
    for (let node = first; node.children.length > 0; node = node.children[0]) {
      const [next, ...others] = node.children;
      parts.push(this.#button(next));
      for (const other of others) {
        const inner = this.#aside(other, depth + 1);
        if (depth < INDENTS) parts.push(html("div", { class: "branch" }, inner));
        else parts.push("(", ...inner, ")");
      }
    }
    return parts;
  }

  /** @param {Node} node */
  #line = (node) => ({ seat: this.#study.moverOf(node), text: this.#study.nameOf(node) });

  /** @param {Node} node */
  #button(node) {
    const sign = html("b");
    const note = html("i", { class: "commented" }, unseen(tr("with a comment")));
    const button = html(
      "button",
      { tabindex: -1, "data-broken": node.isBroken, onclick: () => this.#study.go(node) },
      lineNumber(node.isMove && node.number),
      lineParts(this.#line(node), this.#study.players),
      sign,
      note,
    );
    this.#drawn.set(node, { button, sign, note });
    return button;
  }
}
