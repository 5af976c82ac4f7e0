/** The position on show, and everything on the page that follows it. */

/** @import {Stage} from "turnhall/stage.js" */
/** @import {Player} from "turnhall/types.js" */
/** @import {Node, Tree} from "./tree.js" */
/** @import {Sheet} from "./types.js" */
import { COLOURS } from "turnhall/colours.js";
import { range, set } from "turnhall/svg.js";
import { byId } from "../dom.js";
import { announce, attempt, given } from "../page.js";
import { recall, remember } from "../storage.js";
import { capital, named } from "../words.js";
import { pack } from "./address.js";
import { drawChart } from "./chart.js";
import { heatMap } from "./heat.js";
import { Judging } from "./judging.js";
import { MoveList } from "./moves.js";
import { showPanel } from "./panel.js";
import { namer } from "./words.js";

/** Browsers limit how often a page may rewrite its address. */
const ADDRESS_MS = 150;

export class Study {
  showsHints = recall("hints", true);
  #board;
  #list = new MoveList(this);
  #addressing = 0;
  /** @type {unknown[]} What the board last drew. */
  #drawn = [];

  /**
   * @param {Sheet} sheet
   * @param {Tree} tree
   * @param {Stage} board
   */
  constructor(sheet, tree, board) {
    this.sheet = sheet;
    this.tree = tree;
    this.#board = board;
    this.players = playersOf(sheet);
    this.name = namer(board, this.players);
    const nodes = tree.root.variation();
    const ply = Number.parseInt(new URLSearchParams(location.search).get("ply") ?? "", 10);
    this.node = nodes[ply] ?? nodes[nodes.length - 1];
    this.judging = new Judging(tree, () => this.node, this.show);
  }

  /** The move that led to a node. @param {Node} node */
  nameOf = ({ entry, diagram }) => this.name({ ...entry, events: diagram.events });

  /** @param {Node | null | undefined} node */
  go(node) {
    if (!node) return;
    const [isStep, hasMoved] = [node.parent === this.node, node !== this.node];
    this.node = node;
    node.refusal = null;
    this.show(isStep);
    this.judging.resume();
    if (hasMoved && document.activeElement !== byId("slider")) announce(this.#spoken());
    clearTimeout(this.#addressing);
    this.#addressing = setTimeout(() => history.replaceState(null, "", this.address()), ADDRESS_MS);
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
    });
  }

  /** The nearest position on the chart. */
  get anchor() {
    let { node } = this;
    while (node.parent && this.tree.isAside(node)) node = node.parent;
    return node;
  }

  back = () => this.go(this.anchor);

  /** The worst move of those who did not win alone, once the whole match has been judged. */
  turningPoint() {
    const [played, places] = [this.tree.played ?? [], this.sheet.outcome?.places ?? []];
    if (played.some(({ appraisal }) => !appraisal)) return undefined;
    const winner = places.indexOf(1) === places.lastIndexOf(1) ? places.indexOf(1) : -1;
    /** @param {Node} node */
    const loss = ({ appraisal }) => appraisal?.verdict?.loss ?? 0;
    const slips = played.filter((node) => loss(node) > 0 && node.entry?.seat !== winner);
    return slips.toSorted((a, b) => loss(b) - loss(a) || b.ply - a.ply)[0];
  }

  /**
   * The verdict to show on a move. A loss too small for a mark counts only if it was the worst.
   * @param {Node} node
   */
  verdictOn(node) {
    const verdict = node.appraisal?.verdict ?? null;
    return verdict && (verdict.mark || node === this.turningPoint()) ? verdict : null;
  }

  toggleHints() {
    this.showsHints = !this.showsHints;
    remember("hints", this.showsHints);
    this.show();
  }

  address() {
    const url = new URL(location.href);
    url.search = `ply=${this.anchor.ply}`;
    const { log } = this.node.variation().at(-1) ?? this.node;
    if (!this.tree.played) url.hash = pack({ ...this.sheet, log });
    return url;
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
    if (this.#drawn[0] === diagram && this.#drawn[1] === appraisal) return;
    this.#drawn = [diagram, appraisal];
    this.#board.update({
      ...diagram,
      status: diagram.outcome ? "over" : "playing",
      turn: ply,
      players: this.players,
      events: animates ? diagram.events.map((event) => ({ ply, event })) : [],
      hints: appraisal ? heatMap(appraisal, this.verdictOn(this.node)) : [],
    });
  }

  #spoken() {
    const { node } = this;
    const seat = node.entry?.seat;
    const move = seat == null ? "" : `${this.players[seat].name}: ${this.nameOf(node)}. `;
    const said = node.appraisal ? byId("headline").textContent : "";
    return `${node.parent ? `Move ${node.number}` : "The start"}. ${move}${said}`;
  }
}

/** @param {Sheet} sheet @returns {Player[]} */
function playersOf({ seats, players }) {
  if (given.record) return named(given.record.players, given.game);
  return range(seats).map((seat) => {
    const colour = seat % COLOURS.length;
    return { name: players?.[seat] || capital(COLOURS[colour].name), colour };
  });
}
