/** Looking for an opponent, and the rows of those who are looking too. */

/** @import {Terms} from "../again.js" */
/** @import {Game} from "../page.js" */
import { siteText, tr, trc, trn } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { rememberSeek } from "../again.js";
import { byId, repaint, setText } from "../dom.js";
import { gameNamed } from "../listing.js";
import { base, client, given, toast, visitor } from "../page.js";
import { sound } from "../sound.js";
import { ratingRange, settingsLine } from "../words.js";
import { Fallback } from "./fallback.js";
import { keyOf, lobby } from "./lobby.js";
import { refreshMine } from "./mine.js";
import { goTo, press } from "./start.js";

/** @type {string | null} The key of what this page is seeking. */
let own = null;
/** @type {Fallback | undefined} */
let fallback;
/** @type {Element | null} What had the focus when the search began. */
let opener = null;

/** @param {Terms} terms @param {Game} game */
function termsLine(terms, game) {
  const limit = terms.rated && !terms.clock ? given.move_limit : null;
  const line = settingsLine({ ...terms, move_limit: limit }, game);
  if (!terms.any_options) return line;
  const hasNamed = Object.keys(terms.options).length > 0;
  return `${line} · ${hasNamed ? tr("Any other options") : tr("Any options")}`;
}

/** Show the search in place of the form, or with null the form again. @param {Terms | null} terms */
function swap(terms) {
  if (own === null) opener = document.activeElement;
  own = terms && keyOf(terms);
  fallback?.stop();
  document.getElementById("games")?.toggleAttribute("inert", terms !== null);
  byId("choices").hidden = terms !== null;
  byId("seeking").hidden = terms === null;
  showSeeks();
  const tab = byId("modes").querySelector(":checked");
  const back = byId("go").hidden ? (byId("choices").contains(opener) ? opener : tab) : byId("go");
  const focus = terms ? byId("cancel") : back;
  if (focus instanceof HTMLElement) focus.focus();
}

/** @param {Terms} terms @param {Game} game */
export async function seek(terms, game) {
  if (terms.clock?.days) return seekStanding(terms);
  setText(byId("seek-terms"), `${game.title} · ${termsLine(terms, game)}`);
  setText(byId("seek-news"), tr("Joining the queue…"));
  setText(byId("seek-range"), "");
  swap(terms);
  const bot = new Fallback(terms, game);
  fallback = bot;
  byId("cancel").onclick = () => {
    client.unseek();
    swap(null);
  };
  client.seek(terms, {
    seeking({ players, rating_range: range }) {
      const crowd = trn("{count} player is searching.", "{count} players are searching.", players);
      setText(byId("seek-news"), players > 1 ? crowd : tr("Only you are searching."));
      setText(byId("seek-range"), ratingRange(range));
      bot.queued();
    },
    found(table) {
      bot.stop();
      rememberSeek(table, terms);
      sound("call");
      goTo(table);
    },
    ended(refusal) {
      swap(null);
      if (bot.isChosen && !refusal) bot.play();
      else
        toast(
          refusal
            ? siteText(refusal.message)
            : tr("Your search was changed or ended in another tab."),
        );
    },
  });
}

/** Start a search that the server keeps when the page has gone. @param {Terms} terms */
async function seekStanding(terms) {
  const table = await client.ask("standing_seek", terms);
  if (table.status !== "waiting") {
    rememberSeek(table.id, terms);
    return goTo(table.id);
  }
  toast(tr("You will get a notice when an opponent comes, even if you leave."), "good");
  await refreshMine();
}

export function showSeeks() {
  const rows = lobby.seeks.flatMap(({ players, ...terms }) => {
    const game = gameNamed(terms.game);
    if (!game) return [];
    const crowd = [trn("{count} searching", "{count} searching", players)];
    if (terms.seats > 2) crowd.push(trn("{count} seat", "{count} seats", terms.seats));
    return html(
      "li",
      {},
      html("img", { src: game.icon, alt: "", width: 36, height: 36 }),
      html(
        "span",
        { class: "what" },
        html("b", {}, game.title),
        html("small", {}, termsLine(terms, game)),
        html("small", {}, crowd.join(" · ")),
      ),
      wayIn(terms, game),
    );
  });
  repaint(byId("seeks"), rows);
}

/** @param {Terms} terms @param {Game} game */
function wayIn(terms, game) {
  const key = keyOf(terms);
  if (key === own) return html("span", { class: "tag" }, tr("With you"));
  if (terms.rated && (visitor.user?.guest ?? true)) {
    const link = { class: "button small", href: `${base}/register`, "data-key": key };
    return html("a", link, tr("Register"));
  }
  // The row names every unusual option, so nothing else may be agreed to.
  const onclick = press(() => seek({ ...terms, any_options: false }, game));
  return html("button", { class: "small", onclick, "data-key": key }, trc("verb", "Play"));
}
