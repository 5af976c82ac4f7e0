/** The row of a form that chooses a clock: one that suits the game, or any other. */

/** @import {Clock} from "../../client/types.js" */
import { tr, trc, trn } from "turnhall/language.js";
import { fill, html } from "turnhall/svg.js";
import { clockName } from "../words.js";
import { chips } from "./controls.js";

/** @typedef {"initial" | "per_turn" | "days"} Kind */

const CUSTOM = trc("clock", "Custom");

/** What the server takes for each of a clock's numbers, and how it is typed. */
const FIELDS = {
  initial: { label: tr("Minutes each"), unit: 60, least: 1, most: 86_400, whole: false },
  increment: { label: tr("Seconds added"), unit: 1, least: 0, most: 3600, whole: false },
  per_turn: { label: tr("Seconds a turn"), unit: 1, least: 1, most: 86_400, whole: false },
  days: { label: tr("Days a move"), unit: 1, least: 1, most: 30, whole: true },
};

/** @type {Record<Kind, {label: string, example: Clock}>} */
const KINDS = {
  initial: { label: trc("clock", "Match"), example: { initial: 900, increment: 10 } },
  per_turn: { label: trc("clock", "Turn"), example: { per_turn: 60 } },
  days: { label: trc("clock", "Days"), example: { days: 2 } },
};

/** @param {Clock} clock @returns {Kind} */
const kindOf = (clock) => (clock.days ? "days" : clock.per_turn ? "per_turn" : "initial");

/** @param {Clock} clock */
const fieldsOf = (clock) =>
  /** @type {(keyof Clock)[]} */ (Object.keys(KINDS[kindOf(clock)].example));

/** @param {Clock | null} clock */
function labelOf(clock) {
  if (!clock) return trc("clock", "None");
  return clock.days ? trn("{count} day", "{count} days", clock.days) : clockName(clock);
}

/** Whether the server would take this as a clock. @param {any} value */
export function isClock(value) {
  if (!value || typeof value !== "object") return false;
  return fieldsOf(value).every(
    (name) => value[name] >= FIELDS[name].least && value[name] <= FIELDS[name].most,
  );
}

/**
 * The row keeps itself up to date, so `change` need not draw the form again.
 * @param {Clock[]} offered Beside these are no clock and a custom one.
 * @param {Clock | null} chosen
 * @param {(clock: Clock | null) => void} change
 * @param {object} [options]
 * @param {boolean} [options.byDays] Whether a custom clock may be one of days.
 * @param {boolean} [options.untimed] Whether having no clock is a choice.
 * @param {string | false} [options.untimedHint] Shown while no clock is chosen.
 */
export function clockRow(offered, chosen, change, options = {}) {
  const { byDays = true, untimed = true, untimedHint } = options;
  const clocks = untimed ? [null, ...offered] : offered;
  const listed = new Map(clocks.map((clock) => [labelOf(clock), clock]));
  const first = listed.has(labelOf(chosen)) ? labelOf(chosen) : CUSTOM;
  const hint = html("small", { hidden: !untimedHint || chosen !== null }, untimedHint);
  const editor = html("div", { class: "custom-clock" });
  let clock = chosen;

  /** @param {Clock | null} next */
  function set(next) {
    clock = next;
    hint.hidden = !untimedHint || next !== null;
    change(next);
  }

  /** @param {Clock} start */
  function edit(start) {
    const kinds = Object.entries(KINDS).filter(([kind]) => byDays || kind !== "days");
    const numbers = html("div", { class: "numbers" }, numberFields(start, set));
    /** @param {Clock} example */
    const switchTo = (example) => {
      set(example);
      fill(numbers, numberFields(example, set));
    };
    /** @type {[Kind, string][]} */
    const choices = kinds.map(([kind, { label }]) => [/** @type {Kind} */ (kind), label]);
    const row = chips("clock-kind", tr("Time by"), choices, kindOf(start), (kind) =>
      switchTo(KINDS[kind].example),
    );
    row.append(numbers);
    fill(editor, row);
  }

  /** @param {string} name */
  function pick(name) {
    if (name !== CUSTOM) {
      editor.replaceChildren();
      return set(listed.get(name) ?? null);
    }
    const start = clock ?? KINDS.initial.example;
    set(start);
    edit(start);
  }

  /** @type {[string, string][]} */
  const names = [...listed.keys(), CUSTOM].map((name) => [name, name]);
  const row = chips("clock", tr("Clock"), names, first, pick);
  row.append(hint);
  if (chosen && first === CUSTOM) edit(chosen);
  return html("div", { class: "clock-rows" }, row, editor);
}

/**
 * @param {Clock} start
 * @param {(clock: Clock) => void} change
 */
function numberFields(start, change) {
  let clock = start;
  return fieldsOf(start).map((name) => {
    const { label, unit, least, most, whole } = FIELDS[name];
    const input = html("input", {
      type: "number",
      inputmode: whole ? "numeric" : "decimal",
      min: Number((least / unit).toFixed(2)),
      max: most / unit,
      step: whole ? 1 : "any",
      required: true,
      value: Number(((start[name] ?? 0) / unit).toFixed(2)),
      "data-key": `clock:${name}`,
    });
    input.oninput = () => {
      if (!input.validity.valid) return;
      const typed = input.valueAsNumber;
      clock = { ...clock, [name]: unit === 1 ? typed : Math.round(typed * unit) };
      change(clock);
    };
    return html("label", { class: "number" }, html("small", {}, label), input);
  });
}
