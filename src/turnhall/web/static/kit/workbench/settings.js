/** The seats, options and seed. Changing one starts the match again. */

import { byId } from "../../site/dom.js";
import { optionFields } from "../../site/schema.js";
import { html, keep } from "../svg.js";

/** @import {Field} from "../../site/schema.js" */
/** @import {GameInfo, Settings, ShownMatch} from "./types.js" */

const form = byId("settings", HTMLFormElement);
const seats = byId("seats", HTMLSelectElement);
const seed = byId("seed", HTMLInputElement);

/**
 * @param {GameInfo} game
 * @param {ShownMatch | null} match
 * @param {Settings} settings
 * @param {(changes: Partial<Settings>) => void} change
 */
export function showSettings(game, match, settings, change) {
  const count = match ? match.viewers.length - 1 : settings.seats;
  const options = match?.options ?? settings.options;
  keep(seats, JSON.stringify([game.seat_counts, count]), () =>
    game.seat_counts.map((each) => html("option", { selected: each === count }, each)),
  );
  if (seed.defaultValue !== settings.seed) seed.value = seed.defaultValue = settings.seed;

  const fields = optionFields(game.options_schema);
  const box = byId("options");
  const focused = box.querySelector(":focus")?.getAttribute("name");
  keep(box, JSON.stringify([fields, options]), () =>
    fields.map((field) => {
      const input = control(field, field.name in options ? options[field.name] : field.usual);
      return html("label", { title: field.description }, field.title, input);
    }),
  );
  if (focused) /** @type {HTMLElement | null} */ (form.elements.namedItem(focused))?.focus();

  form.onsubmit = (event) => event.preventDefault();
  form.onchange = ({ target }) => {
    const input = /** @type {HTMLInputElement} */ (target);
    const field = fields.find(({ name }) => name === input.name);
    if (!input.reportValidity()) return;
    if (field) change({ options: { ...settings.options, [field.name]: read(field, input) } });
    else
      change({
        seats: Number(seats.value),
        seed: seed.validity.valid ? seed.value.trim() : settings.seed,
      });
  };
  byId("deal").onclick = () => change({ seed: `${Math.floor(Math.random() * 1e5)}` });
}

/** @param {Field} field @param {any} value */
function control({ name, kind, choices, least, most, nullable }, value) {
  if (kind === "boolean") return html("input", { name, type: "checkbox", checked: value });
  if (kind === "string") return html("input", { name, value, size: 10 });
  if (kind === "choice") {
    const options = choices.map((choice, index) =>
      html("option", { value: index, selected: choice === value }, `${choice ?? "none"}`),
    );
    return html("select", { name }, options);
  }
  const bounds = { min: least, max: most, step: kind === "integer" ? 1 : "any" };
  return html("input", { name, type: "number", value, required: !nullable, ...bounds });
}

/** @param {Field} field @param {HTMLInputElement} input */
function read({ kind, choices, nullable }, { value, checked }) {
  if (kind === "boolean") return checked;
  if (kind === "choice") return choices[Number(value)];
  if (nullable && value === "") return null;
  return kind === "string" ? value : Number(value);
}
