/** A page of the standings, with each player's results and the visitor's own row. */

/** @import {Command} from "./entry.js" */
/** @import {Placing, Tournament} from "./types.js" */
import { language, tr, trc, trn } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { byId, icon, repaint, setText } from "../dom.js";
import { given } from "../page.js";
import { hasCrosstable } from "./crosstable.js";
import { askFirst } from "./question.js";
import { isYou, resultLink, userLink } from "./results.js";
import { score } from "./words.js";

const MOST_RESULTS = 10;
/** After so many wins in a row, an arena doubles the points. */
const STREAK = 2;
const STATUSES = {
  in: "",
  withdrawn: trc("entrant", "Withdrawn"),
  absent: trc("entrant", "Absent"),
  removed: trc("entrant", "Removed"),
};

/**
 * @param {Tournament} tournament
 * @param {(rank: number) => void} turnTo Shows the page that has this rank.
 * @param {Command} command
 */
export function showStandings(tournament, turnTo, command) {
  const { standings, you, entrants, status, organiser } = tournament;
  const figures = figuresOf(tournament);
  const mayRemove = isYou(organiser.id) && status !== "over";
  /** @param {Placing} placing */
  const row = (placing) =>
    html(
      "tr",
      { class: isYou(placing.user.id) && "you" },
      html("td", {}, placing.rank),
      html("th", { scope: "row" }, html("div", { class: "player" }, who(tournament, placing))),
      figures.map(([, of], at) => html("td", {}, html(at ? "small" : "b", {}, of(placing)))),
      mayRemove && html("td", {}, removeButton(placing, command)),
    );
  const titles = [trc("rank", "#"), tr("Player"), ...figures.map(([title]) => title)];
  const heads = titles.map((title) => html("th", { scope: "col" }, title));
  const unseen = html("span", { class: "sr-only" }, tr("Remove"));
  const isElsewhere = you && !standings.some(({ rank }) => rank === you.rank);

  setText(byId("standings-title"), status === "open" ? tr("Entrants") : tr("Standings"));
  setText(byId("entrants"), trn("{count} entrant", "{count} entrants", entrants));
  byId("no-entrants").hidden = entrants > 0;
  byId("standings").hidden = entrants === 0;
  repaint(
    byId("standings"),
    html("thead", {}, html("tr", {}, heads, mayRemove && html("th", { scope: "col" }, unseen))),
    html("tbody", {}, standings.map(row)),
    isElsewhere && html("tfoot", {}, row(you)),
  );
  showPager(tournament, Boolean(isElsewhere), turnTo);
}

/** The columns of numbers. @param {Tournament} tournament
 * @returns {[string, (placing: Placing) => string][]}
 */
function figuresOf({ status, system, seats, round }) {
  if (status === "open" || (status === "over" && round === 0)) return [];
  if (system === "knockout") return [[tr("Wins"), ({ wins }) => `${wins}`]];
  /** @type {ReturnType<typeof figuresOf>} */
  const figures = [[tr("Points"), ({ points }) => score(points, seats)]];
  if (system !== "arena") figures.push([tr("Tiebreak"), ({ tiebreak }) => score(tiebreak, seats)]);
  return figures;
}

/** @param {Tournament} tournament @param {Placing} placing */
function who(tournament, { user, rating, status, streak }) {
  const { system, rated, standings } = tournament;
  const isDoubled = system === "arena" && tournament.status === "running" && streak >= STREAK;
  const doubled = { class: "tag doubled", title: tr("Points are doubled") };
  // Only the results of this page's players have been sent.
  const isOnPage = standings.some((placing) => placing.user.id === user.id);
  const hasSheet = isOnPage && system !== "knockout" && !hasCrosstable(tournament);
  return [
    html(
      "span",
      { class: "who" },
      userLink(user),
      rated && html("small", {}, rating),
      user.bot && html("span", { class: "tag" }, tr("Bot")),
      STATUSES[status] && html("span", { class: "tag" }, STATUSES[status]),
      isDoubled && html("span", doubled, "×2"),
    ),
    hasSheet && html("span", { class: "sheet" }, sheet(tournament, user.id)),
  ];
}

/** A player's results: one for each round, or an arena's newest.
 * @param {Tournament} tournament
 * @param {string} user
 */
function sheet(tournament, user) {
  const played = tournament.pairings.filter(({ users }) => users.includes(user));
  if (tournament.system === "arena") {
    return played.slice(-MOST_RESULTS).map((pairing) => resultLink(tournament, pairing, user));
  }
  const byes = tournament.byes.filter((bye) => bye.user === user);
  return Array.from({ length: tournament.round }, (_, at) => {
    const pairing = played.find(({ round }) => round === at + 1);
    if (pairing) return resultLink(tournament, pairing, user);
    const isBye = byes.some(({ round }) => round === at + 1);
    const label = isBye ? trc("tournament", "Bye") : tr("Not paired");
    const about = { class: "result bye", role: "img", "aria-label": label, title: label };
    return html("span", about, isBye ? "1" : "–");
  });
}

/** @param {Placing} placing @param {Command} command */
function removeButton({ user, status }, command) {
  if (status === "removed" || isYou(user.id)) return null;
  const label = tr("Remove {name}", { name: user.name });
  const question = {
    title: tr("Remove {name}?", { name: user.name }),
    detail: tr("They cannot enter this tournament again."),
    yes: tr("Yes, remove"),
  };
  const onclick = () => askFirst(question, () => command("remove_entrant", { user: user.id }));
  const about = { "aria-label": label, title: label, "data-key": `remove ${user.id}` };
  return html("button", { class: "quiet small", ...about, onclick }, icon("dismiss"));
}

/**
 * @param {Tournament} tournament
 * @param {boolean} isElsewhere Whether the visitor is on another page.
 * @param {(rank: number) => void} turnTo
 */
function showPager({ standings, entrants, you }, isElsewhere, turnTo) {
  byId("pager").hidden = entrants <= given.page_size;
  const [first, last] = [standings[0]?.rank ?? 1, standings.at(-1)?.rank ?? 0];
  const [from, to] = [first, last].map((rank) => rank.toLocaleString(language));
  setText(byId("page-range"), `${from}–${to}`);
  const targets = {
    first: first > 1 && 1,
    previous: first - 1,
    next: last < entrants && last + 1,
    last: last < entrants && entrants,
    own: isElsewhere && you?.rank,
  };
  for (const [name, rank] of Object.entries(targets)) {
    const button = byId(`page-${name}`, HTMLButtonElement);
    button.disabled = !rank;
    button.onclick = () => rank && turnTo(rank);
  }
  byId("page-own").hidden = !you;
}
