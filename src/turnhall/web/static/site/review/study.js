/** The position on show, and everything on the page that follows it. */

/** @import {Stage} from "turnhall/stage.js" */
/** @import {Player} from "turnhall/types.js" */
/** @import {Node, Tree} from "./tree.js" */
import { COLOURS } from "turnhall/colours.js";
import { tr, trc } from "turnhall/language.js";
import { range, set } from "turnhall/svg.js";
import { words } from "turnhall/words.js";
import { byId } from "../dom.js";
import { announce, attempt, given } from "../page.js";
import { recall, remember } from "../storage.js";
import { colourName, named } from "../words.js";
import { Address } from "./address.js";
import { drawChart } from "./chart.js";
import { showEditing } from "./editing.js";
import { heatMap, showLegend } from "./heat.js";
import { isResignation, isTrade, labelsOf, writtenMove } from "./imported.js";
import { Judging } from "./judging.js";
import { MoveList } from "./moves.js";
import { showPanel } from "./panel.js";
import { namer } from "./words.js";

export class Study {
  showsHints = recall("hints", true);
  #board;
  #list = new MoveList(this);
  /** @type {Node | null} Where the board goes once that line's positions have come. */
  #wanted = null;
  /** @type {unknown[]} What the board last drew. */
  #drawn = [];

  /**
   * @param {Tree} tree
   * @param {Node} node
   * @param {Stage} board
   * @param {string | null} stored The study as the server has it, if it does.
   */
  constructor(tree, node, board, stored) {
    this.sheet = tree.header;
    this.tree = tree;
    this.node = node;
    this.#board = board;
    this.players = playersOf(this.sheet);
    this.name = namer(board, this.players);
    this.address = new Address(tree, () => this.node, stored);
    this.judging = new Judging(tree, () => this.node, this.show);
  }

  /** The move that led to a node. @param {Node} node */
  nameOf = (node) => {
    if (node.entry) return this.name({ ...node.entry, events: node.events });
    if (isTrade(node)) return trc("hex", "swap");
    if (isResignation(node)) return tr("resigns");
    const written = writtenMove(node);
    if (written !== undefined) return written.slice(0, 12) || trc("hex", "pass");
    if (node.isBroken) return words(node.data.move, this.players);
    return node.isSetUp ? tr("set-up") : tr("note");
  };

  /** The seat that moved to a node, by the rules or only by its file. @param {Node} node */
  moverOf({ entry, data: { sgf } }) {
    if (entry || !(sgf?.B ?? sgf?.W)) return entry?.seat;
    return sgf?.[this.sheet.first_colour ?? "B"] ? 0 : 1;
  }

  /** @param {Node | null | undefined} node */
  go(node) {
    if (!node) return;
    this.#wanted = node;
    if (this.tree.isLoaded(node)) return this.#arrive(node);
    // A deleted node must not stay on show while a line loads.
    if (node.diagram) this.#arrive(node);
    attempt(async () => {
      await this.tree.load(node);
      if (this.#wanted === node) this.#arrive(node);
    });
  }

  /** Show and keep a change to the tree, or to how it is saved. */
  edited() {
    this.#list.show(this.node);
    showEditing(this);
    this.address.update();
  }

  /** @param {Node} node */
  #arrive(node) {
    const [isStep, hasMoved] = [node.parent === this.node, node !== this.node];
    this.node = node;
    node.refusal = null;
    this.show(isStep);
    showEditing(this);
    this.judging.resume();
    if (hasMoved && document.activeElement !== byId("slider")) {
      announce(`${this.#spoken()} ${node.comment}`.trim());
    }
    this.address.update();
  }

  /**
   * Add a variation to the tree, and go to one of its steps.
   * @param {Node} from
   * @param {{seat: number, move: unknown}[]} steps
   */
  follow(from, steps, at = 0) {
    const asked = this.node;
    return attempt(async () => {
      const nodes = await this.tree.extend(from, steps);
      if (this.node === asked) this.go(nodes[at]);
      else this.edited();
    });
  }

  /** The nearest position on the chart. */
  get anchor() {
    let { node } = this;
    while (node.parent && this.tree.isAside(node)) node = node.parent;
    return node;
  }

  back = () => this.go(this.anchor);

  /** The verdict to show on a move: only one with a mark. @param {Node} node */
  verdictOn = ({ appraisal }) => (appraisal?.verdict?.mark ? appraisal.verdict : null);

  toggleHints() {
    this.showsHints = !this.showsHints;
    remember("hints", this.showsHints);
    this.show();
  }

  show = (animates = false) => {
    const { node, players, judging } = this;
    const spine = this.tree.spine(node);
    const left = judging.backlog().length;
    this.#drawBoard(animates);
    this.#list.show(node);
    showPanel(this, node);
    drawChart(byId("chart"), spine, this.anchor.ply, players);
    const slider = byId("slider", HTMLInputElement);
    set(slider, { max: spine.length - 1, "aria-valuetext": this.#spoken() });
    slider.valueAsNumber = this.anchor.ply;
    set(byId("progress"), { max: spine.length, value: spine.length - left, hidden: left === 0 });
    set(byId("hints"), { "aria-pressed": this.showsHints });
    set(byId("advice"), { hidden: !this.showsHints });
    set(byId("deeper"), { disabled: judging.isDeep });
  };

  /** @param {boolean} animates */
  #drawBoard(animates) {
    const { diagram, ply } = this.node;
    const appraisal = this.showsHints ? this.node.appraisal : null;
    if (this.#drawn[0] === this.node && this.#drawn[1] === appraisal) return;
    this.#drawn = [this.node, appraisal];
    const verdict = this.verdictOn(this.node);
    const hints = appraisal ? heatMap(appraisal, verdict, diagram.moves.length) : [];
    showLegend(hints);
    this.#board.update({
      ...diagram,
      status: diagram.outcome ? "over" : "playing",
      turn: ply,
      players: this.players,
      events: animates ? this.node.events.map((event) => ({ ply, event })) : [],
      labels: labelsOf(this.node, this.sheet.options.size),
      hints,
    });
  }

  #spoken() {
    const { node } = this;
    const seat = this.moverOf(node);
    const said = node.appraisal ? byId("headline").textContent : "";
    const values = { number: node.number, move: this.nameOf(node) };
    const move =
      seat == null
        ? tr("Move {number}.", values)
        : tr("Move {number}. {name}: {move}.", { ...values, name: this.players[seat].name });
    return `${node.parent ? move : tr("The start.")} ${said}`;
  }
}

/** @param {Tree["header"]} sheet @returns {Player[]} */
function playersOf({ seats, players }) {
  if (given.record) return named(given.record.players, given.game);
  return range(seats).map((seat) => {
    const colour = seat % COLOURS.length;
    return { name: players?.[seat] || colourName(colour), colour };
  });
}
