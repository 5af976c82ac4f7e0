/** Looking for an opponent, and the rows of those who are looking too. */

/** @import {Sought} from "../../client/types.js" */
/** @import {Terms} from "../again.js" */
/** @import {Game} from "../page.js" */
import { html } from "turnhall/svg.js";
import { rememberSeek } from "../again.js";
import { byId, repaint, setText } from "../dom.js";
import { attempt, base, client, ensureUser, given, tablePath, toast, visitor } from "../page.js";
import { sound } from "../sound.js";
import { ratingRange, settingsLine } from "../words.js";
import { chosenName } from "./lists.js";

/** @type {Sought[]} */
let listed = [];
/** @type {string | null} The key of what this page is seeking. */
let own = null;

/** @param {Terms} terms */
function keyOf({ game, seats, rated, clock, options }) {
  const named = Object.keys(options).sort();
  const time = [clock?.initial, clock?.increment, clock?.per_turn, clock?.days];
  return JSON.stringify([game, seats, rated, time, named.map((name) => [name, options[name]])]);
}

/** @param {Terms} terms @param {Game} game */
function termsLine(terms, game) {
  const limit = terms.rated && !terms.clock ? given.move_limit : null;
  const line = settingsLine({ ...terms, move_limit: limit }, game);
  if (!terms.any_options) return line;
  return `${line} · Any ${Object.keys(terms.options).length > 0 ? "other options" : "options"}`;
}

/** @param {Terms | null} terms */
function swap(terms) {
  own = terms && keyOf(terms);
  document.getElementById("games")?.toggleAttribute("inert", terms !== null);
  byId("choices").hidden = terms !== null;
  byId("seeking").hidden = terms === null;
  showSeeks(listed);
  byId(terms ? "cancel" : "go").focus();
}

/** @param {Terms} terms @param {Game} game */
export function seek(terms, game) {
  setText(byId("seek-terms"), `${game.title} · ${termsLine(terms, game)}`);
  setText(byId("seek-news"), "Joining the queue…");
  setText(byId("seek-range"), "");
  swap(terms);
  byId("cancel").onclick = () => {
    client.unseek();
    swap(null);
  };
  client.seek(terms, {
    seeking({ players, rating_range: range }) {
      const crowd = players > 1 ? `${players} players are searching` : "Only you are searching";
      setText(byId("seek-news"), `${crowd}.`);
      setText(byId("seek-range"), ratingRange(range));
    },
    found(table) {
      rememberSeek(table, terms);
      sound("call");
      location.assign(tablePath(table));
    },
    ended(refusal) {
      toast(refusal?.message ?? "Your search was changed or ended in another tab.");
      swap(null);
    },
  });
}

/** @param {Sought[]} seeks */
export function showSeeks(seeks) {
  listed = seeks;
  const rows = seeks.flatMap(({ players, ...terms }) => {
    /** @type {Game | undefined} */
    const game = given.games.find((/** @type {Game} */ { name }) => name === terms.game);
    if (!game) return [];
    const seats = terms.seats > 2 ? ` · ${terms.seats}\u00a0seats` : "";
    return html(
      "li",
      {},
      html("img", { src: game.icon, alt: "", width: 36, height: 36 }),
      html(
        "span",
        { class: "what" },
        html("b", {}, game.title),
        html("small", {}, termsLine(terms, game)),
        html("small", {}, `${players} searching${seats}`),
      ),
      wayIn(terms, game),
    );
  });
  repaint(byId("seeks"), rows);
}

/** @param {Terms} terms @param {Game} game */
function wayIn(terms, game) {
  const key = keyOf(terms);
  if (key === own) return html("span", { class: "tag" }, "With you");
  if (terms.rated && (visitor.user?.guest ?? true)) {
    const link = { class: "button small", href: `${base}/register`, "data-key": key };
    return html("a", link, "Register");
  }
  const onclick = () =>
    attempt(async () => {
      await ensureUser(chosenName());
      // The row names every unusual option, so nothing else may be agreed to.
      seek({ ...terms, any_options: false }, game);
    });
  return html("button", { class: "small", onclick, "data-key": key }, "Play");
}
