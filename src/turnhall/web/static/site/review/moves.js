/** The move list: the match two moves to a row, and under it the variations from each move. */

/** @import {Child} from "turnhall/svg.js" */
/** @import {Node} from "./tree.js" */
/** @import {Study} from "./study.js" */
import { fill, html } from "turnhall/svg.js";
import { byId } from "../dom.js";
import { lineClass, lineNumber, lineParts } from "../lines.js";
import { unseen } from "../seats.js";
import { MARKS } from "./words.js";

export class MoveList {
  #study;
  /** @type {Map<Node, {button: HTMLElement, sign: HTMLElement}>} */
  #drawn = new Map();
  /** @type {Node | null} */
  #current = null;

  /** @param {Study} study */
  constructor(study) {
    this.#study = study;
  }

  /** @param {Node} current */
  show(current) {
    if (current.variation().some((node) => node.parent && !this.#drawn.has(node))) this.#build();
    for (const [node, { button, sign }] of this.#drawn) {
      const mark = node.appraisal?.verdict?.mark;
      button.ariaCurrent = node === current ? "step" : null;
      if (sign.className === `sign ${mark}`) continue;
      sign.className = `sign ${mark}`;
      fill(
        sign,
        mark ? [html("span", { "aria-hidden": true }, MARKS[mark].sign), unseen(mark)] : [],
      );
    }
    if (current === this.#current) return;
    this.#current = current;
    const box = byId("moves-box");
    box.scrollTop = (this.#drawn.get(current)?.button.offsetTop ?? 0) - box.clientHeight / 2;
  }

  #build() {
    const { tree } = this.#study;
    const main = tree.played ?? tree.root.variation();
    this.#drawn.clear();
    this.#current = null;
    // A variation waits for the end of its row, so that each player keeps a column.
    /** @type {Node[]} */
    const waiting = [];
    const rows = main.flatMap((node, ply) => {
      const isLast = ply === main.length - 1;
      /** @param {Node} from */
      const others = (from) => from.children.filter((child) => child !== main[child.ply]);
      if (node.parent) waiting.push(...others(node.parent));
      if (isLast) waiting.push(...others(node));
      const due = ply % 2 === 0 || isLast ? waiting.splice(0) : [];
      return [
        node.parent && html("li", { class: lineClass(this.#line(node)) }, this.#button(node)),
        ...due.map((first) => html("li", { class: "aside" }, this.#aside(first))),
      ];
    });
    fill(byId("moves"), rows);
  }

  /** @param {Node} first @returns {Child[]} */
  #aside(first) {
    return first
      .variation()
      .slice(first.ply)
      .flatMap((node) => {
        const others = node === first ? [] : (node.parent?.children.slice(1) ?? []);
        return [
          this.#button(node),
          ...others.flatMap((other) => ["(", ...this.#aside(other), ")"]),
        ];
      });
  }

  /** @param {Node} node */
  #line = (node) => ({ seat: node.entry?.seat, text: this.#study.nameOf(node) });

  /** @param {Node} node */
  #button(node) {
    const sign = html("b");
    const button = html(
      "button",
      { tabindex: -1, onclick: () => this.#study.go(node) },
      lineNumber(node.entry?.kind === "move" && node.number),
      lineParts(this.#line(node), this.#study.players),
      sign,
    );
    this.#drawn.set(node, { button, sign });
    return button;
  }
}
