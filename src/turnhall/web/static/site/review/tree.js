/** A study's tree: its lines, their comments, and the edits that can be undone. */

/** @import {Appraisal, Diagram, Entry, NodeData, StudyData} from "./types.js" */
import { tr } from "turnhall/language.js";
import { Refusal } from "../../client/client.js";
import { client, given } from "../page.js";
import { isResignation, isTrade, mirrored, tradeAfter } from "./imported.js";

export class Node {
  ply = 0;
  /** How many moves lead here. */
  number = 0;
  /** The server's ply, which a set-up position puts back to 0. */
  step = 0;
  /** @type {Node[]} The first is the way forward. */
  children = [];
  /** How long the appraisal took. */
  seconds = 0;
  /** @type {string | null} Why the server would not judge it. */
  refusal = null;
  /** @type {Diagram} It is there once `Tree.load` has fetched a line through here. */
  diagram = /** @type {any} */ (undefined);
  /** @type {Appraisal | null} */
  #appraisal = null;

  /**
   * @param {Node | null} parent
   * @param {NodeData} data
   * @param {any[] | null} events Null if the rules cannot play it.
   */
  constructor(parent, { parent: _, comment = "", ...data }, events) {
    const { kind = "move", seat, move } = data;
    this.parent = parent;
    this.data = data;
    this.comment = comment;
    /** @type {any[]} */
    this.events = events ?? [];
    this.isBroken = events === null;
    this.isSetUp = kind === "setup" && !this.isBroken;
    /** @type {Entry | undefined} What a player did to get here. */
    this.entry =
      this.isBroken || ["note", "setup"].includes(kind) ? undefined : { kind, seat, move };
    /** Whether it counts in the numbering. A resignation does not. */
    this.isMove = kind === "move" || (kind === "setup" && Boolean(data.sgf?.B ?? data.sgf?.W));
    if (!parent) return;
    this.ply = parent.ply + 1;
    this.number = parent.number + Number(this.isMove);
    if (!this.isSetUp) this.step = parent.step + Number(Boolean(this.entry));
  }

  get appraisal() {
    return this.#appraisal;
  }

  /** A note has its parent's position, but the verdict on that move is not its own. */
  set appraisal(found) {
    this.#appraisal = found && !this.entry ? { ...found, verdict: null } : found;
  }

  /** The entries that lead here, from the start or from the last set-up position. */
  get log() {
    /** @type {Entry[][]} */
    const parts = [];
    for (let node = /** @type {Node | null} */ (this); node; node = node.parent) {
      const { undone = [], seat, move } = node.data;
      if (node.entry) parts.push([...undone, node.entry]);
      if (!node.isSetUp) continue;
      parts.push([{ kind: "setup", seat, move }]);
      break;
    }
    return parts.reverse().flat();
  }

  /** The nodes from the start, through this one, and on to the end. */
  variation() {
    /** @type {Node[]} */
    const nodes = [this];
    for (let node = this.parent; node; node = node.parent) nodes.push(node);
    nodes.reverse();
    for (let node = this.children[0]; node; node = node.children[0]) nodes.push(node);
    return nodes;
  }

  /** This node and all that follow it, each line before the next. */
  all() {
    /** @type {Node[][]} */
    const [found, waiting] = [[], [this]];
    for (let node = waiting.pop(); node; node = waiting.pop()) {
      found.push(node);
      waiting.push(...node.children.toReversed());
    }
    return found;
  }
}

export class Tree {
  /** @type {Node[] | null} The main line, if it is a match that was played. */
  played = null;
  /** Counts the changes to the tree's shape. */
  shape = 0;
  /** @type {{node: Node, place: number}[]} Where each deleted or promoted line was. */
  #undo = [];
  /** @type {string | null} Kept until the next edit, since every step asks for it. */
  #text = null;
  /** @type {Set<Node>} The moves of a match on this site, which stay as they are. */
  #fixed;

  /**
   * @param {StudyData} study The server checks it.
   * @param {number} fixed How many of its first nodes cannot be deleted or displaced.
   */
  static async of(study, fixed) {
    return new Tree(study, await client.ask("study_events", { study }), fixed);
  }

  /**
   * @param {StudyData} study
   * @param {(any[] | null)[]} events
   * @param {number} fixed
   */
  constructor({ nodes, ...header }, events, fixed) {
    const { game, options, seats, seed } = header;
    this.header = header;
    /** What every request says of the match. */
    this.terms = { game, options, seats, seed };
    /** @type {Node[]} */
    const made = [];
    for (const [at, data] of nodes.entries()) {
      const parent = made[data.parent ?? at - 1] ?? null;
      made.push(new Node(parent, data, events[at]));
      parent?.children.push(made[at]);
    }
    this.root = made[0];
    this.#fixed = new Set(made.slice(0, fixed));
    this.#reshaped();
  }

  /** The whole study, as it is stored and sent. */
  text() {
    if (this.#text) return this.#text;
    const all = this.root.all();
    const numbers = new Map(all.map((node, at) => [node, at]));
    const nodes = all.map(({ data, parent, comment }, at) => ({
      ...data,
      parent: parent && parent !== all[at - 1] ? numbers.get(parent) : undefined,
      comment: comment || undefined,
    }));
    this.#text = JSON.stringify({ ...this.header, nodes });
    return this.#text;
  }

  /** The variation on the chart. @param {Node} node */
  spine(node) {
    return this.played ?? node.variation();
  }

  /** @param {Node} node */
  isAside(node) {
    return this.played !== null && this.played[node.ply] !== node;
  }

  /** @param {Node} node */
  isLoaded(node) {
    return [...this.spine(node), ...node.variation()].every(({ diagram }) => diagram);
  }

  /** Fetch the positions of a node's line, and of the chart's. @param {Node} node */
  async load(node) {
    for (const line of [node.variation(), this.spine(node)]) {
      /** @type {Node[][]} Each is one log. */
      const runs = [];
      for (const each of line) {
        if (each.isSetUp || !each.parent) runs.push([]);
        if (!each.diagram) runs[runs.length - 1].push(each);
      }
      for (const run of runs.filter(({ length }) => length)) {
        const first = run[0].step;
        const diagrams = await this.#positions(run[run.length - 1].log, first);
        for (const each of run) each.diagram ??= diagrams[each.step - first];
      }
    }
  }

  /**
   * Play moves from a node, and give the node after each.
   * @param {Node} node
   * @param {{seat: number, move: unknown}[]} steps
   * @returns {Promise<Node[]>}
   */
  async extend(node, steps) {
    if (steps.length === 0) return [];
    let from = node;
    while (from.parent && (from.isBroken || isResignation(from))) from = from.parent;
    const swap = steps.findIndex(({ move }) => move === "swap");
    const model = swap >= 0 && this.root.all().find(isTrade);
    if (model) {
      const before = await this.extend(from, steps.slice(0, swap));
      const last = before.at(-1) ?? from;
      await this.load(last);
      const trade = last.children.find(isTrade) ?? this.#add(last, tradeAfter(last, model), []);
      const rest = steps.slice(swap + 1).map((step) => mirrored(step, this.terms.options.size));
      return [...before, trade, ...(await this.extend(trade, rest))];
    }
    const [{ seat, move }, ...rest] = steps;
    const known = () =>
      from.children.find(
        ({ entry }) => entry?.kind === "move" && entry.seat === seat && sameMove(entry.move, move),
      );
    const old = known();
    if (old) return [old, ...(await this.extend(old, rest))];
    const log = [...from.log, ...steps.map(({ seat, move }) => ({ kind: "move", seat, move }))];
    const diagrams = await this.#positions(log, from.step + 1);
    // A second click may have added it meanwhile.
    if (known()) return this.extend(from, steps);
    return steps.map(({ seat, move }, at) => {
      from = this.#add(from, { seat, move }, diagrams[at].events);
      from.diagram = diagrams[at];
      return from;
    });
  }

  /** @param {Node} node @param {string} text */
  comment(node, text) {
    if (text.length > node.comment.length) {
      this.#checkRoom(bytesOf(JSON.stringify(text)) - bytesOf(JSON.stringify(node.comment)));
    }
    node.comment = text;
    this.#text = null;
  }

  /** The first move of the side line that a node is in, if that can move up. @param {Node} node */
  promotable(node) {
    for (let each = node; each.parent; each = each.parent) {
      if (each.parent.children.indexOf(each) > this.#firstFree(each.parent)) return each;
    }
    return null;
  }

  /** Put a node's side line ahead of the others at its fork. @param {Node} node */
  promote(node) {
    const first = this.promotable(node);
    if (first?.parent) this.#edit(first, this.#firstFree(first.parent));
  }

  /** @param {Node} node */
  canDelete = (node) => node.parent !== null && !this.#fixed.has(node);

  /** Delete a node and all that follows it. @param {Node} node */
  delete(node) {
    if (this.canDelete(node)) this.#edit(node, null);
  }

  get canUndo() {
    return this.#undo.length > 0;
  }

  /** Undo the last deletion or promotion, and give the first node of its line. */
  undo() {
    const last = this.#undo.at(-1);
    if (!last) return null;
    if (!last.node.parent?.children.includes(last.node)) {
      const lost = last.node.all();
      const text = JSON.stringify(lost.map(({ data, comment }) => [data, comment]));
      this.#checkRoom(bytesOf(text), lost.length);
    }
    this.#undo.pop();
    this.#place(last.node, last.place);
    return last.node;
  }

  /** @param {Node} parent */
  #firstFree = (parent) => Number(this.#fixed.has(parent.children[0]));

  /** @param {Node} node @param {number | null} place */
  #edit(node, place) {
    this.#undo.push({ node, place: node.parent?.children.indexOf(node) ?? 0 });
    this.#place(node, place);
  }

  /** @param {Node} node @param {number | null} place Among its parent's children, or nowhere. */
  #place(node, place) {
    if (!node.parent) return;
    node.parent.children = node.parent.children.filter((child) => child !== node);
    if (place !== null) node.parent.children.splice(place, 0, node);
    this.#reshaped();
  }

  /** @param {Node} parent @param {NodeData} data @param {any[]} events */
  #add(parent, data, events) {
    if (parent.ply >= given.limits.line) {
      const most = given.limits.line;
      throw new Refusal("bad_request", tr("A line can have up to {most} moves.", { most }));
    }
    this.#checkRoom(bytesOf(JSON.stringify({ ...data, parent: given.limits.nodes })) + 1, 1);
    const node = new Node(parent, data, events);
    parent.children.push(node);
    this.#reshaped();
    return node;
  }

  /** @param {number} bytes */
  #checkRoom(bytes, nodes = 0) {
    const { limits } = given;
    const isFull = this.root.all().length + nodes > limits.nodes;
    if (isFull || bytesOf(this.text()) + bytes > limits.bytes) {
      throw new Refusal("bad_request", tr("This study is full. Delete a line to make room."));
    }
  }

  #reshaped() {
    this.shape += 1;
    this.#text = null;
    if (this.#fixed.size > 0) this.played = [...this.#fixed];
    else if (this.header.players) this.played = this.root.variation();
  }

  /** @param {Entry[]} log @param {number} first @returns {Promise<Diagram[]>} */
  #positions = (log, first) => client.ask("positions", { ...this.terms, log, first });
}

/** @param {string} text */
const bytesOf = (text) => new TextEncoder().encode(text).length;

/** @param {unknown} one @param {unknown} other */
const sameMove = (one, other) => JSON.stringify(one) === JSON.stringify(other);
