/** The positions of a match, and of every variation that has been tried from it. */

/** @import {Appraisal, Diagram, Entry, Sheet} from "./types.js" */
import { client } from "../page.js";

export class Node {
  /** How many moves lead here. A resignation on the way is not one. */
  number = 0;
  /** @type {Node[]} The first is the way forward. */
  children = [];
  /** @type {Appraisal | null} */
  appraisal = null;
  /** How long the appraisal took. */
  seconds = 0;
  /** @type {string | null} Why the server would not judge it. */
  refusal = null;

  /**
   * @param {Node | null} parent
   * @param {Diagram} diagram
   * @param {Entry[]} log Any variation that passes through here.
   */
  constructor(parent, diagram, log) {
    this.parent = parent;
    this.diagram = diagram;
    this.ply = diagram.ply;
    this.log = log.slice(0, diagram.length);
    this.entry = this.log.at(-1);
    if (parent) this.number = parent.number + Number(this.entry?.kind === "move");
  }

  /** The nodes from the start, through this one, and on to the end. */
  variation() {
    /** @type {Node[]} */
    const nodes = [this];
    for (let node = this.parent; node; node = node.parent) nodes.unshift(node);
    for (let node = this.children[0]; node; node = node.children[0]) nodes.push(node);
    return nodes;
  }
}

export class Tree {
  /**
   * @param {string} game
   * @param {Sheet} sheet
   */
  static async of(game, { options, seats, seed, log, players }) {
    const terms = { game, options, seats, seed };
    return new Tree(terms, log, await client.ask("positions", { ...terms, log }), Boolean(players));
  }

  /**
   * @param {object} terms What every request says of the match.
   * @param {Entry[]} log
   * @param {Diagram[]} diagrams
   * @param {boolean} wasPlayed Whether the log is a match that was played, and so stays first.
   */
  constructor(terms, log, [first, ...rest], wasPlayed) {
    this.terms = terms;
    this.root = new Node(null, first, log);
    const nodes = [this.root, ...grow(this.root, rest, log)];
    this.played = wasPlayed ? nodes : null;
  }

  /** The variation on the chart. @param {Node} node */
  spine(node) {
    return this.played ?? node.variation();
  }

  /** @param {Node} node */
  isAside(node) {
    return this.played !== null && this.played[node.ply] !== node;
  }

  /**
   * Play moves from a node, and give the node after each.
   * @param {Node} node
   * @param {{seat: number, move: unknown}[]} steps
   */
  async extend(node, steps) {
    const log = [...node.log, ...steps.map(({ seat, move }) => ({ kind: "move", seat, move }))];
    const diagrams = await client.ask("positions", { ...this.terms, log, first: node.ply + 1 });
    return grow(node, diagrams, log);
  }
}

/**
 * @param {Node} from
 * @param {Diagram[]} diagrams
 * @param {Entry[]} log
 */
function grow(from, diagrams, log) {
  /** @param {Node} node */
  const key = ({ entry }) => JSON.stringify([entry?.kind, entry?.seat, entry?.move]);
  let parent = from;
  return diagrams.map((diagram) => {
    const fresh = new Node(parent, diagram, log);
    const known = parent.children.find((child) => key(child) === key(fresh));
    if (!known) parent.children.push(fresh);
    parent = known ?? fresh;
    return parent;
  });
}
