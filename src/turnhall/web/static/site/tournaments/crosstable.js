/** A round robin's results, with a row and a column for each player. */

/** @import {Tournament} from "./types.js" */
import { tr } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { byId, isolated, repaint } from "../dom.js";
import { isYou, resultLink } from "./results.js";

/** Other fields have their results round by round, in the standings. @param {Tournament} tournament */
export function hasCrosstable({ system, seats, round, standings, entrants }) {
  return system === "round_robin" && seats === 2 && round > 0 && standings.length === entrants;
}

/** @param {Tournament} tournament */
export function showCrosstable(tournament) {
  byId("crosstable-card").hidden = !hasCrosstable(tournament);
  if (byId("crosstable-card").hidden) return;
  const { standings, pairings } = tournament;
  const heads = standings.map(({ rank, user }) =>
    html("th", { scope: "col", title: user.name }, rank),
  );
  const rows = standings.map(({ rank, user }) => {
    const played = pairings.filter(({ users }) => users.includes(user.id));
    const cells = standings.map(({ user: other }) => {
      if (other === user) return html("td", { class: "self" });
      const pairing = played.find(({ users }) => users.includes(other.id));
      return html("td", {}, pairing && resultLink(tournament, pairing, user.id));
    });
    const name = html("th", { scope: "row" }, html("small", {}, rank), " ", isolated(user.name));
    return html("tr", { class: isYou(user.id) && "you" }, name, cells);
  });
  repaint(
    byId("crosstable"),
    html("thead", {}, html("tr", {}, html("th", { scope: "col" }, tr("Player")), heads)),
    html("tbody", {}, rows),
  );
}
