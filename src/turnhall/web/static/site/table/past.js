/** Stepping back through the match, as this viewer saw it. */

/** @import {Frame} from "../frames.js" */
/** @import {Scene} from "./scene.js" */
import { tr } from "turnhall/language.js";
import { set } from "turnhall/svg.js";
import { byId, setText } from "../dom.js";
import { announce, attempt, client } from "../page.js";
import { seatedAt } from "../stays.js";
import { named } from "../words.js";

/** @typedef {Frame & {players?: Scene["players"]}} Earlier With who sat where, if that changes. */

const PAGE = 20;
/** @type {Record<string, string>} */
const KEYS = { Home: "first", ArrowLeft: "previous", ArrowRight: "next", End: "last" };

export class Past {
  /** @type {number | null} The ply that is asked for, or null for the present. */
  #ply = null;
  /** @type {Earlier | null} What is on the board, until that ply's frame has come. */
  #shown = null;
  /** @type {Map<number, Earlier>} */
  #frames = new Map();
  #isFetching = false;
  /** The match's ply when the viewer left the present. */
  #leftAt = 0;
  /** @type {Scene | null} */
  #scene = null;
  /** Whether the focus was last moved by the keyboard, whose arrows then belong to the board. */
  #isTabbing = true;
  #refresh;

  /** @param {() => void} refresh Asks for the page to be drawn again. */
  constructor(refresh) {
    this.#refresh = refresh;
    const from = () => this.#ply ?? this.#scene?.state.ply ?? 0;
    byId("first").onclick = () => this.go(0);
    byId("previous").onclick = () => this.go(from() - 1);
    byId("next").onclick = () => this.go(from() + 1);
    byId("last").onclick = byId("return").onclick = () => this.go(Infinity);
    addEventListener("keydown", (event) => this.#press(event), { capture: true });
    addEventListener("pointerdown", () => (this.#isTabbing = false), { capture: true });
  }

  get isLooking() {
    return this.#ply !== null;
  }

  /** Show the position at a ply, or the present if the match has not got further. @param {number} ply */
  go(ply) {
    if (!this.#scene) return;
    const now = this.#scene.state.ply;
    if (!this.isLooking) this.#leftAt = now;
    this.#ply = Math.max(0, ply) < now ? Math.max(0, ply) : null;
    this.#refresh();
  }

  /**
   * Take in the newest scene.
   * @param {Scene} scene
   * @returns {Earlier | null} What to draw in its place.
   */
  follow(scene) {
    const [before, { state }] = [this.#scene?.state ?? scene.state, scene];
    this.#scene = scene;
    const isOther = state.match !== before.match || state.seat !== before.seat;
    // Only moves raise the version and the ply alike. Anything else may have been a takeback.
    if (isOther || state.version - state.ply !== before.version - before.ply) {
      this.#frames = new Map();
    }
    const hasEnded = state.outcome && !before.outcome;
    if (isOther || hasEnded || (this.#ply ?? 0) >= state.ply) this.#ply = null;

    const frame = this.#ply === null ? null : this.#frames.get(this.#ply);
    if (frame === undefined) this.#fetch(scene, this.#ply ?? 0);
    else this.#shown = frame;
    return this.#shown;
  }

  /** @param {Scene} scene */
  show({ game, state, gathering, myTurn }) {
    const ply = this.#ply ?? state.ply;
    byId("steps").hidden = gathering || Boolean(game.tick_seconds) || !byId("curtain").hidden;
    for (const id of ["first", "previous"]) set(byId(id), { "aria-disabled": ply === 0 });
    for (const id of ["next", "last"]) set(byId(id), { "aria-disabled": !this.isLooking });

    const hasNews = this.isLooking && state.ply !== this.#leftAt;
    const place = tr("Step {step} of {steps}", { step: ply, steps: state.ply });
    const news = [hasNews && tr("The match has moved on."), myTurn && tr("Your turn.")];
    if (this.isLooking && place !== byId("looking-place").textContent) announce(place);
    setText(byId("looking-place"), this.isLooking ? place : "");
    setText(byId("looking-news"), news.filter(Boolean).join(" "));
    if (!this.isLooking && document.activeElement === byId("return")) byId("board").focus();
    set(byId("looking"), { hidden: !this.isLooking, "data-news": hasNews });
    set(byId("match"), { "data-looking": this.isLooking });
  }

  /** @param {Scene} scene @param {number} ply */
  async #fetch({ game, table, state, dropIn }, ply) {
    if (this.#isFetching) return;
    this.#isFetching = true;
    const frames = this.#frames;
    /** @param {number} first */
    const read = async (first) => {
      const about = { table: table.id, match: state.match, cursor: `${first}`, limit: PAGE };
      /** @type {[{items: Frame[]}, {stays?: any[]} | null]} */
      const [{ items }, sitters] = await Promise.all([
        client.ask("past", about),
        dropIn ? client.ask("events", { table: table.id }) : null,
      ]);
      for (const frame of items) {
        const then = sitters && seatedAt({ ...table, stays: sitters.stays }, frame.ply);
        frames.set(frame.ply, { ...frame, players: then ? named(then, game) : undefined });
      }
    };
    await attempt(async () => {
      await read(ply - (ply % PAGE));
      // A page of large views is cut short.
      if (!frames.has(ply)) await read(ply);
    });
    this.#isFetching = false;
    if (!frames.has(ply)) this.#ply = null;
    this.#refresh();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key, target, altKey, ctrlKey, metaKey, shiftKey } = event;
    if (key === "Tab") this.#isTabbing = true;
    if (!(key in KEYS) || altKey || ctrlKey || metaKey || shiftKey || byId("steps").hidden) return;
    if (!(target instanceof Element) || target.closest("input, select, textarea, dialog")) return;
    if (this.#scene?.game.race && this.#scene.myTurn) return;
    const step = () => byId(KEYS[key]).click();
    // A click leaves the focus on a cell, though its player does not steer by the keyboard.
    if (this.isLooking || (!this.#isTabbing && target.closest("#board [role=grid]"))) {
      event.preventDefault();
      event.stopPropagation();
      step();
    } else {
      setTimeout(() => event.defaultPrevented || step());
    }
  }
}
