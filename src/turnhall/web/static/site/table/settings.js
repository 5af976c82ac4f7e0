/** The form in which a private table's creator changes its settings. */

/** @import {Clock} from "../../client/types.js" */
/** @import {Field} from "../schema.js" */
/** @import {Command, Scene} from "./scene.js" */
import { tr } from "turnhall/language.js";
import { fill, html } from "turnhall/svg.js";
import { byId } from "../dom.js";
import { clockRow } from "../home/clock.js";
import { chips, option } from "../home/controls.js";
import { visitor } from "../page.js";
import { optionFields } from "../schema.js";

const PUBLIC = tr(
  "Anyone can join a public table, and you can no longer change it or remove players.",
);

export class Settings {
  #fold = byId("setup", HTMLDetailsElement);
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Record<string, unknown>} The fields of `configure` that have been touched. */
  #changes = {};

  /** @param {Command} command */
  constructor(command) {
    this.#fold.ontoggle = () => this.#fold.open && this.#scene && this.#draw(this.#scene);
    byId("setup-form").onsubmit = async (event) => {
      event.preventDefault();
      if (!(await command("configure", this.#changes))) return;
      this.#fold.open = false;
      this.#fold.querySelector("summary")?.focus();
    };
  }

  /** @param {Scene} scene @param {boolean} mayChange */
  show(scene, mayChange) {
    this.#scene = scene;
    this.#fold.hidden = !mayChange;
    if (!mayChange) this.#fold.open = false;
  }

  /**
   * Draw the form as it opens and not again, so that arrivals do not disturb the typing.
   * @param {Scene} scene
   */
  #draw({ game, table, dropIn }) {
    /** @type {Record<string, unknown>} */
    const options = {};
    this.#changes = { options };
    /** @param {string} name */
    const change = (name) => (/** @type {unknown} */ value) => {
      this.#changes[name] = value;
    };
    const choices = game.seat_counts.toSorted((a, b) => a - b);
    /** @type {Field} */
    const seats = {
      name: "table-seats",
      title: tr("Seats"),
      kind: "choice",
      choices,
      usual: null,
      nullable: false,
    };
    const mayRate = !dropIn && game.refereed !== false && visitor.user?.guest === false;
    /** @param {string} no @param {string} yes @returns {[boolean, string][]} */
    const either = (no, yes) => [
      [false, no],
      [true, yes],
    ];
    const fields = optionFields(game.options);
    const optionRows = html("div", { class: "option-rows" });
    let isByDays = Boolean(table.clock?.days);
    const drawOptions = () => {
      const chosen = { ...table.options, ...options };
      const rows = fields
        .filter(({ live }) => live === undefined || !isByDays)
        .map((field) =>
          option(field, chosen[field.name], (value) => {
            options[field.name] = value;
          }),
        );
      fill(optionRows, rows);
    };
    /** A live timer would spoil a match by days. @param {Clock | null} clock */
    const changeClock = (clock) => {
      this.#changes.clock = clock;
      if (isByDays === Boolean(clock?.days)) return;
      isByDays = !isByDays;
      for (const { name, live, usual } of fields) {
        if (live !== undefined) options[name] = isByDays ? usual : live;
      }
      drawOptions();
    };
    drawOptions();
    fill(
      byId("setup-rows"),
      choices.length > 1 && option(seats, table.seats, change("seats")),
      !game.tick_seconds && clockRow(game.clocks, table.clock ?? null, changeClock),
      optionRows,
      mayRate &&
        chips(
          "rated",
          tr("Stakes"),
          either(tr("Casual"), tr("Rated")),
          table.rated,
          change("rated"),
        ),
      chips(
        "public",
        tr("Table"),
        either(tr("Private"), tr("Public")),
        false,
        change("public"),
        PUBLIC,
      ),
    );
  }
}
