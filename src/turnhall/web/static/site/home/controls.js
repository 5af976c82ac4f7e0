/** The rows of the new-game form. */

/** @import {Child} from "turnhall/svg.js" */
/** @import {Field} from "../schema.js" */
import { trc } from "turnhall/language.js";
import { html, range } from "turnhall/svg.js";
import { capital } from "../words.js";

const MOST_CHIPS = 5;
const LONGEST_SLIDER = 40;

/**
 * A row of buttons that chooses one of a few values.
 * @template T
 * @param {string} name
 * @param {string} title
 * @param {[T, string][]} choices Each value with its label.
 * @param {T} chosen
 * @param {(value: T) => void} choose
 * @param {Child} [hint]
 */
export function chips(name, title, choices, chosen, choose, hint) {
  const labels = choices.map(([value, label]) =>
    html(
      "label",
      {},
      html("input", {
        type: "radio",
        name,
        checked: value === chosen,
        "data-key": `${name}:${value}`,
        onchange: () => choose(value),
      }),
      html("span", { class: "choice" }, label),
    ),
  );
  return html(
    "div",
    { class: `row row-${name}`, role: "radiogroup", "aria-labelledby": `title-${name}` },
    html("span", { id: `title-${name}` }, title),
    html("div", { class: "chips" }, labels),
    hint && html("small", {}, hint),
  );
}

/**
 * A control for one of the game's options.
 * @param {Field} field
 * @param {any} value
 * @param {(value: unknown) => void} change
 */
export function option(field, value, change) {
  const { title, kind, choices, description } = field;
  const id = `option-${field.name}`;
  /** @param {unknown} choice */
  const spelt = (choice) =>
    choice == null
      ? trc("option", "None")
      : capital((field.labels?.[`${choice}`] ?? `${choice}`).replaceAll("_", " "));
  if (kind === "choice" && choices.length <= MOST_CHIPS) {
    // A schema sorts its choices by spelling. Of two, people expect the usual one first.
    const ordered =
      choices.length === 2 && choices[1] === field.usual ? choices.toReversed() : choices;
    const labelled = ordered.map(
      (choice) => /** @type {[any, string]} */ ([choice, spelt(choice)]),
    );
    return chips(id, title, labelled, value, change, description);
  }

  const shared = { id, "data-key": id, "aria-describedby": description && `${id}-hint` };
  let control;
  if (kind === "choice") {
    const items = range(choices.length).map((at) =>
      html("option", { selected: choices[at] === value }, spelt(choices[at])),
    );
    const select = html("select", shared, items);
    select.onchange = () => change(choices[select.selectedIndex]);
    control = select;
  } else if (kind === "boolean") {
    const box = html("input", { ...shared, type: "checkbox", checked: Boolean(value) });
    box.onchange = () => change(box.checked);
    control = box;
  } else {
    control = (kind === "string" ? text : number)(field, value, change, shared);
  }
  return html(
    "div",
    { class: "row" },
    html("label", { for: id }, title),
    control,
    description && html("small", { id: `${id}-hint` }, description),
  );
}

/**
 * @typedef {(field: Field, value: any, change: (value: unknown) => void,
 *   shared: import("turnhall/svg.js").Attributes) => HTMLElement} Control
 */

/** @type {Control} */
function text({ least, most, nullable }, value, change, shared) {
  const bounds = { minlength: least, maxlength: most, required: !nullable && Boolean(least) };
  const input = html("input", { ...shared, ...bounds, type: "text", value });
  input.oninput = () => change(input.value || (nullable ? null : ""));
  return input;
}

/** @type {Control} */
function number({ kind, least, most, nullable }, value, change, shared) {
  const whole = kind === "integer";
  const slides = whole && !nullable && (most ?? Infinity) - (least ?? -Infinity) <= LONGEST_SLIDER;
  const input = html("input", {
    ...shared,
    type: slides ? "range" : "number",
    min: least,
    max: most,
    step: whole ? 1 : "any",
    required: !slides && !nullable,
    value,
  });
  const figure = html("b", { "aria-hidden": true }, value);
  input.oninput = () => {
    figure.textContent = input.value;
    if (input.validity.valid) change(input.value === "" ? null : input.valueAsNumber);
  };
  return slides ? html("div", { class: "slider" }, input, figure) : input;
}
