/** Choosing a colour, while seeing where the others are looking. */

/** @import {Command, Scene} from "./scene.js" */
import { COLOURS } from "turnhall/colours.js";
import { tr, trn } from "turnhall/language.js";
import { html, set } from "turnhall/svg.js";
import { byId, icon, repaint } from "../dom.js";
import { disc } from "../marks.js";
import { colourName, list } from "../words.js";

const CURSOR_MS = 80;
/** This many colours are enough for a small table, unless a player has one of the others. */
const FEW = 9;

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export class Palette {
  /** @type {Scene | null} */
  #scene = null;
  #command;
  #swatches;
  #count = FEW;
  #timer = 0;
  /** @type {number | null} Where the cursor goes back to when the mouse only passed over. */
  #resting = null;

  /**
   * @param {Command} command
   * @param {(colour: number | null) => void} choose
   */
  constructor(command, choose) {
    this.#command = command;
    this.#swatches = COLOURS.map((_, colour) => {
      const onclick = () => {
        if (button.ariaDisabled === "true") return;
        clearTimeout(this.#timer);
        choose(button.ariaPressed === "true" ? null : colour);
      };
      /** @param {KeyboardEvent} event */
      const onkeydown = (event) => {
        if (!(event.key in STEPS)) return;
        event.preventDefault();
        this.#swatches[(colour + STEPS[event.key] + this.#count) % this.#count].button.focus();
      };
      const onfocus = () => {
        this.#resting = colour;
        this.#point(colour);
        for (const other of this.#swatches)
          other.button.tabIndex = other.button === button ? 0 : -1;
      };
      const face = html("span", { style: { display: "contents" } });
      const marks = html("span", { class: "cursors", "aria-hidden": true });
      const button = html(
        "button",
        { class: "swatch", tabindex: colour === 0 ? 0 : -1, onclick, onkeydown, onfocus },
        face,
        icon("lock"),
        marks,
      );
      button.onpointerenter = () => this.#point(colour);
      return { button, face, marks };
    });
    byId("palette").append(...this.#swatches.map(({ button }) => button));
    byId("palette").onpointerleave = () => this.#point(this.#resting ?? this.#scene?.me ?? 0);
  }

  /** @param {Scene} scene */
  show(scene) {
    this.#scene = scene;
    const { table, players, mine, rivals } = scene;
    const isFew = table.seats <= FEW && players.every(({ colour }) => colour < FEW);
    this.#count = isFew ? FEW : COLOURS.length;
    set(byId("palette"), { "data-count": this.#count });
    for (const [colour, { button, face, marks }] of this.#swatches.entries()) {
      button.hidden = colour >= this.#count;
      if (button.hidden && button.tabIndex === 0) this.#swatches[0].button.tabIndex = 0;
      const owner = table.players.find((player) => player?.colour === colour);
      const ours = mine.some((player) => player === owner);
      const looking = rivals.filter((rival) => rival.colour == null && rival.cursor === colour);
      const names = looking.map(({ seat }) => players[seat].name);
      const taken = owner && !ours && tr("taken by {name}", { name: players[owner.seat].name });
      const eyed = trn("{names} looking", "{names} looking", names.length, { names: list(names) });
      const label = [colourName(colour), taken, names.length && eyed].filter(Boolean).join(", ");
      set(button, {
        "aria-label": label,
        title: label,
        "aria-pressed": ours,
        "aria-disabled": Boolean(taken),
      });
      // A free colour is shown as it would look on the seat that would get it.
      repaint(face, [disc(colour, owner?.seat ?? mine[0]?.seat ?? table.players.indexOf(null))]);
      repaint(
        marks,
        names.map((name) => html("bdi", {}, name)),
      );
    }
  }

  /** @param {number} cursor */
  #point(cursor) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const me = this.#scene?.gathering ? this.#scene.mine[0] : null;
      if (me && me.cursor !== cursor) this.#command("colour", { cursor });
    }, CURSOR_MS);
  }
}
