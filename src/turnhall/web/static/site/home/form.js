/** Draws the new-game form from the plan. */

/** @import {Mode, Plan} from "./plan.js" */
import { tr, trc, trNodes, trn } from "turnhall/language.js";
import { fill, html } from "turnhall/svg.js";
import { byId, icon, setText } from "../dom.js";
import { base, given, visitor } from "../page.js";
import { optionFields } from "../schema.js";
import { levelName } from "../words.js";
import { clockRow } from "./clock.js";
import { chips, option } from "./controls.js";
import { inviteRow } from "./invite.js";
import { showQuick } from "./quick.js";

/** More than this many are folded away. */
const MOST_OPTIONS = 3;

/** @type {Record<Mode, {label: string, button: string}>} */
const MODES = {
  quick: { label: trc("way to play", "Quick"), button: "" },
  solo: { label: trc("way to play", "Solo"), button: tr("Play solo") },
  bot: { label: trc("way to play", "Bot"), button: tr("Play the bot") },
  friend: { label: trc("way to play", "Friend"), button: tr("Invite a friend") },
  seek: { label: trc("way to play", "Opponent"), button: tr("Find an opponent") },
  screen: { label: trc("way to play", "One screen"), button: tr("Play at one screen") },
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
  byId("choices").dataset.mode = mode;
  byId("quick").hidden = mode !== "quick";
  byId("go").hidden = mode === "quick";
  labelButton(plan);
  // A shared screen takes no seat, and so needs no name.
  byId("choices").querySelector(".naming")?.toggleAttribute("hidden", plan.isScreen);
  fill(
    byId("modes"),
    plan.modes.map((each) => {
      const onchange = () => {
        // A reload keeps the tab, and a new visit starts at quick pairing.
        history.replaceState({ mode: each }, "");
        choose("mode")(each);
      };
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
  if (mode === "quick") {
    fill(byId("rows"));
    showQuick(plan);
  } else showRows(plan, choose);

  if (focused) {
    const again = byId("new-game").querySelector(`[data-key="${CSS.escape(focused)}"]`);
    if (again instanceof HTMLElement) again.focus({ preventScroll: true });
  }
}

/** @param {Plan} plan */
function labelButton({ mode, seats, isScreen, invite }) {
  let label = MODES[mode].button;
  if (isScreen) label = tr("Open the shared screen");
  else if (mode === "bot" && seats > 2) label = tr("Play the bots");
  else if (invite.length === 1) label = tr("Challenge {name}", { name: invite[0] });
  else if (invite.length > 1)
    label = trn("Challenge {count} player", "Challenge {count} players", invite.length);
  setText(byId("go"), label);
}

/**
 * @param {Plan} plan
 * @param {(key: string) => (value: unknown) => void} choose
 */
function showRows(plan, choose) {
  const { game, mode } = plan;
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
    const summary = html(
      "summary",
      {},
      trn("{count} option for {game}", "{count} options for {game}", options.length, {
        game: game.title,
      }),
    );
    return html("details", { id: "more", open }, summary, options);
  };
  fill(
    byId("rows"),
    tableRows(plan, choose),
    mode === "seek" && options.length > 0 && anyOptions(plan, choose(`any.${game.name}`)),
    !plan.anyOptions && (options.length > MOST_OPTIONS ? folded() : options),
  );
}

/**
 * @param {Plan} plan
 * @param {(key: string) => (value: unknown) => void} choose
 */
function tableRows(plan, choose) {
  const { game, mode, botCounts } = plan;
  const seatCounts = plan.seatCounts.toSorted((a, b) => a - b);
  const seats = `seats.${game.name}`;
  const levels = labelled(plan.levels, levelName);
  /** @type {[string, string][]} */
  const starts = [
    ["first", tr("Me")],
    ["random", tr("By lot")],
    ["last", tr("Not me")],
  ];
  const listing = labelled([false, true], (open) =>
    open ? trc("table", "Public") : trc("table", "Private"),
  );
  const fewer = mode === "friend" && tr("At most. You can start with fewer.");
  const listed = plan.public ? tr("Anyone can join from the lobby.") : tr("Only by link or code.");
  const devices = labelled([false, true], (shared) =>
    shared ? tr("Shared screen") : trc("this device", "Plays"),
  );
  const shown = plan.isScreen && tr("It shows the table, and everyone joins from their phone.");
  const clock = plan.isTimed && timing(plan);
  return [
    plan.isInviting && inviteRow(plan, () => labelButton(plan)),
    // A challenge is mostly a name and a clock, so a phone shows those first.
    mode === "friend" && clock,
    mode === "friend" &&
      chips("shared", tr("This device"), devices, plan.isScreen, choose("shared"), shown),
    seatCounts.length > 1 &&
      chips("seats", tr("Players"), labelled(seatCounts), plan.seats, choose(seats), fewer),
    botCounts.length > 1 &&
      chips("bots", tr("Bots"), labelled(botCounts), plan.bots, choose("bots")),
    levels.length > 1 && chips("level", tr("Bot level"), levels, plan.level, choose("level")),
    plan.hasOrder && chips("start", tr("Who starts"), starts, plan.start, choose("start")),
    mode !== "friend" && clock,
    plan.mayBeRated && stakes(plan, choose(`rated.${mode}`)),
    plan.isInviting && chips("public", tr("Table"), listing, plan.public, choose("public"), listed),
  ];
}

/** @param {Plan} plan */
function timing(plan) {
  const limit = trn(
    "A rated match still has a limit of {count} minute a move.",
    "A rated match still has a limit of {count} minutes a move.",
    given.move_limit / 60,
  );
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
  const choices = labelled([false, true], (any) => (any ? trc("options", "Any") : tr("As below")));
  const hint = plan.anyOptions && tr("Your opponent chooses them, and they may be unusual.");
  return chips("any", tr("Options"), choices, plan.anyOptions, choose, hint);
}

/**
 * @param {Plan} plan
 * @param {(value: unknown) => void} choose
 */
function stakes(plan, choose) {
  const choices = labelled([false, true], (rated) => (rated ? tr("Rated") : tr("Casual")));
  if (visitor.user && !visitor.user.guest) {
    return chips("rated", tr("Stakes"), choices, plan.rated, choose);
  }
  const register = html("a", { href: `${base}/register` }, tr("Register"));
  const note = html("p", {}, trNodes("Casual. {register} to play rated.", { register }));
  return html("div", { class: "row" }, html("span", {}, tr("Stakes")), note);
}
