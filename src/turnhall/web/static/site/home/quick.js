/** Quick pairing: a tile for each clock, and a button for the bot. Each takes one tap. */

/** @import {Clock} from "../../client/types.js" */
/** @import {Plan} from "./plan.js" */
import { language, tr, trc, trn } from "turnhall/language.js";
import { fill, html, set } from "turnhall/svg.js";
import { byId, icon, repaint } from "../dom.js";
import { clockName, levelName } from "../words.js";
import { waitingFor } from "./lobby.js";
import { seek } from "./seek.js";
import { openTable, press } from "./start.js";

const MOST_COLUMNS = 4;

/** @param {Plan} plan */
export function showQuick(plan) {
  showPools(plan);
  const bot = plan.modes.includes("bot") && plan.quick("bot");
  const search = plan.quick("seek");
  fill(
    byId("quick-start"),
    plan.modes.includes("solo") && startButton(plan, "solo", tr("Play solo"), !bot),
    bot && startButton(plan, "bot", bot.seats > 2 ? tr("Play the bots") : tr("Play the bot"), true),
    bot && bot.levels.length > 1 && levelChooser(plan, bot),
  );
  const rated = byId("quick-rated", HTMLInputElement);
  byId("quick-stakes").hidden = !(search.mayBeRated && plan.canRate);
  rated.checked = search.rated;
  rated.onchange = () => {
    plan.choose("rated.seek", rated.checked);
    showPools(plan);
  };
}

/** Draw the tiles, each with how many are waiting at it. @param {Plan} plan */
export function showPools(plan) {
  const { game } = plan;
  const search = plan.quick("seek");
  const listed = game.usual_clock ? search.clocks : [null, ...search.clocks];
  const clocks = plan.modes.includes("seek") ? listed : [];
  const tiles = clocks.map((clock, at) => {
    const terms = { ...search.terms(), clock };
    const waiting = waitingFor(terms);
    const [name, kind] = clock ? wordsFor(clock) : [tr("Find an opponent"), ""];
    const note = waiting > 0 ? trn("{count} waiting", "{count} waiting", waiting) : kind;
    const attributes = {
      type: "button",
      class: waiting > 0 ? "pool wanted" : "pool",
      // `repaint` keeps the tiles that look the same, and with them these terms.
      "data-key": `pool:${game.name}:${terms.rated}:${at}`,
      "data-untimed": !clock,
      onclick: press(() => seek(terms, game)),
    };
    return html("button", attributes, html("b", {}, name), " ", note && html("small", {}, note));
  });
  const columns = Math.ceil(tiles.length / Math.ceil(tiles.length / MOST_COLUMNS));
  repaint(set(byId("pools"), { style: { "--columns": columns } }), tiles);
  byId("pools-title").hidden = tiles.length === 0;
}

/** A clock's length, and its kind. @param {Clock} clock */
function wordsFor(clock) {
  const { days, per_turn: turn, initial = 0, increment = 0 } = clock;
  if (days) return [trn("{count} day", "{count} days", days), tr("a move")];
  if (turn) {
    const [count, unit] = turn % 60 === 0 ? [turn / 60, "minute"] : [turn, "second"];
    return [new Intl.NumberFormat(language, { style: "unit", unit }).format(count), tr("a turn")];
  }
  const minutes = (initial + 40 * increment) / 60;
  if (minutes < 3) return [clockName(clock), trc("speed", "Bullet")];
  if (minutes < 8) return [clockName(clock), trc("speed", "Blitz")];
  return [clockName(clock), minutes < 25 ? trc("speed", "Rapid") : trc("speed", "Long")];
}

/** @param {Plan} plan @param {"solo" | "bot"} mode @param {string} label @param {boolean} isMain */
function startButton(plan, mode, label, isMain) {
  const onclick = press(() => openTable(plan.quick(mode).settings()));
  return html("button", { type: "button", class: isMain && "primary", onclick }, icon(mode), label);
}

/** @param {Plan} plan @param {Plan} bot */
function levelChooser(plan, { levels, level: chosen }) {
  const options = levels.map((level) =>
    html("option", { value: level, selected: level === chosen }, levelName(level)),
  );
  const select = html("select", { "aria-label": tr("Bot level") }, options);
  select.onchange = () => plan.choose("level", select.value);
  return select;
}
