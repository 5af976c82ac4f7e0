/** Draws the new-game form from the plan. */

/** @import {Mode, Plan} from "./plan.js" */
import { fill, html } from "turnhall/svg.js";
import { byId, icon, setText } from "../dom.js";
import { base, given, visitor } from "../page.js";
import { optionFields } from "../schema.js";
import { capital, moveLimit } from "../words.js";
import { clockRow } from "./clock.js";
import { chips, option } from "./controls.js";

/** More than this many are folded away. */
const MOST_OPTIONS = 3;

/** @type {Record<Mode, {label: string, button: string}>} */
const MODES = {
  solo: { label: "Solo", button: "Play solo" },
  bot: { label: "Bot", button: "Play the bot" },
  friend: { label: "Friend", button: "Invite a friend" },
  seek: { label: "Opponent", button: "Find an opponent" },
  screen: { label: "One screen", button: "Play at one screen" },
};

/**
 * @template T
 * @param {T[]} values
 * @param {(value: T) => string} label
 * @returns {[T, string][]}
 */
const labelled = (values, label = String) => values.map((value) => [value, label(value)]);

/** @param {Plan} plan */
export function showForm(plan) {
  const { game, mode } = plan;
  /** @param {string} key */
  const choose = (key) => (/** @type {unknown} */ value) => {
    plan.choose(key, value);
    showForm(plan);
  };
  const focused = document.activeElement?.getAttribute("data-key");

  setText(byId("game-title"), game.title);
  setText(byId("game-summary"), game.summary);
  const go = mode === "bot" && plan.seats > 2 ? "Play the bots" : MODES[mode].button;
  setText(byId("go"), plan.isScreen ? "Open the shared screen" : go);
  // A shared screen takes no seat, and so needs no name.
  byId("choices").querySelector(".naming")?.toggleAttribute("hidden", plan.isScreen);
  fill(
    byId("modes"),
    plan.modes.map((each) => {
      const onchange = () => choose("mode")(each);
      const radio = { type: "radio", name: "mode", checked: each === mode, onchange };
      const input = html("input", { ...radio, "data-key": `mode:${each}` });
      return html(
        "label",
        {},
        input,
        html("span", { class: "mode-tab" }, icon(each), MODES[each].label),
      );
    }),
  );
  const fields = optionFields(game.options);
  const options = fields.map((field) =>
    option(field, plan.option(field), (value) => plan.choose(plan.optionKey(field), value)),
  );
  const showOffered = () => {
    for (const [at, row] of options.entries()) row.hidden = !plan.offers(fields[at]);
  };
  showOffered();
  // The row of clocks does not draw the form again.
  byId("rows").onchange = showOffered;
  const open = document.getElementById("more")?.hasAttribute("open");
  const folded = () => {
    const summary = html("summary", {}, `${options.length} options for ${game.title}`);
    return html("details", { id: "more", open }, summary, options);
  };
  fill(
    byId("rows"),
    tableRows(plan, choose),
    mode === "seek" && options.length > 0 && anyOptions(plan, choose(`any.${game.name}`)),
    !plan.anyOptions && (options.length > MOST_OPTIONS ? folded() : options),
  );

  if (focused) {
    const again = byId("new-game").querySelector(`[data-key="${CSS.escape(focused)}"]`);
    if (again instanceof HTMLElement) again.focus({ preventScroll: true });
  }
}

/**
 * @param {Plan} plan
 * @param {(key: string) => (value: unknown) => void} choose
 */
function tableRows(plan, choose) {
  const { game, mode, botCounts } = plan;
  const seatCounts = plan.seatCounts.toSorted((a, b) => a - b);
  const seats = `seats.${game.name}`;
  const levels = labelled(plan.levels, capital);
  /** @type {[string, string][]} */
  const starts = [
    ["first", "Me"],
    ["random", "By lot"],
    ["last", "Not me"],
  ];
  const listing = labelled([false, true], (open) => (open ? "Public" : "Private"));
  const fewer = mode === "friend" && "At most. You can start with fewer.";
  const listed = plan.public ? "Anyone can join from the lobby." : "Only by link or code.";
  const devices = labelled([false, true], (shared) => (shared ? "Shared screen" : "Plays"));
  const shown = plan.isScreen && "It shows the table, and everyone joins from their phone.";
  return [
    mode === "friend" &&
      chips("shared", "This device", devices, plan.isScreen, choose("shared"), shown),
    seatCounts.length > 1 &&
      chips("seats", "Players", labelled(seatCounts), plan.seats, choose(seats), fewer),
    botCounts.length > 1 && chips("bots", "Bots", labelled(botCounts), plan.bots, choose("bots")),
    levels.length > 1 && chips("level", "Bot level", levels, plan.level, choose("level")),
    plan.hasOrder && chips("start", "Who starts", starts, plan.start, choose("start")),
    plan.isTimed && timing(plan),
    plan.mayBeRated && stakes(plan, choose(`rated.${mode}`)),
    plan.isInviting && chips("public", "Table", listing, plan.public, choose("public"), listed),
  ];
}

/** @param {Plan} plan */
function timing(plan) {
  const limit = `A rated match still has a limit of ${moveLimit(given.move_limit)}.`;
  return clockRow(plan.clocks, plan.clock, (clock) => plan.choose(plan.clockKey, clock), {
    byDays: plan.mayTakeDays,
    untimedHint: plan.rated && limit,
  });
}

/**
 * @param {Plan} plan
 * @param {(value: unknown) => void} choose
 */
function anyOptions(plan, choose) {
  const choices = labelled([false, true], (any) => (any ? "Any" : "As below"));
  const hint = plan.anyOptions && "Your opponent chooses them, and they may be unusual.";
  return chips("any", "Options", choices, plan.anyOptions, choose, hint);
}

/**
 * @param {Plan} plan
 * @param {(value: unknown) => void} choose
 */
function stakes(plan, choose) {
  const choices = labelled([false, true], (rated) => (rated ? "Rated" : "Casual"));
  if (visitor.user && !visitor.user.guest) {
    return chips("rated", "Stakes", choices, plan.rated, choose);
  }
  const register = html("a", { href: `${base}/register` }, "Register");
  const note = html("p", {}, "Casual. ", register, " to play rated.");
  return html("div", { class: "row" }, html("span", {}, "Stakes"), note);
}
