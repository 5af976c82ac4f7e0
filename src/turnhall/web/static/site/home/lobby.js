/** What the lobby holds: the open tables of others, and their searches. */

/** @import {Listing, Sought} from "../../client/types.js" */
/** @import {Terms} from "../again.js" */
import { tr, trc } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { byId, repaint, setText } from "../dom.js";
import { gameNamed, listingRow } from "../listing.js";
import { visitor } from "../page.js";
import { unusualOptions } from "../schema.js";
import { joinTable, press } from "./start.js";

/** @type {{tables: Listing[], seeks: Sought[]}} */
export const lobby = { tables: [], seeks: [] };

/** @param {Listing[]} tables @param {Sought[]} seeks */
export function showLobby(tables, seeks) {
  const isMine = (/** @type {Listing} */ { players }) =>
    players.some((player) => player?.user && player.user.id === visitor.user?.id);
  lobby.tables = tables.filter((table) => gameNamed(table.game) && !isMine(table));
  lobby.seeks = seeks;
  repaint(byId("lobby"), lobby.tables.map(row));
  for (const badge of document.querySelectorAll("#games [data-game]")) {
    const game = badge.getAttribute("data-game");
    const count = [...lobby.tables, ...seeks].filter((each) => each.game === game).length;
    if (badge instanceof HTMLElement) setText(badge, count > 0 ? `${count}` : "");
  }
}

/** What two searches have alike if they would meet. @param {Omit<Terms, "any_options">} terms */
export function keyOf({ game, seats, rated, clock, options }) {
  const time = [clock?.initial, clock?.increment, clock?.per_turn, clock?.days];
  return JSON.stringify([
    game,
    seats,
    rated,
    time,
    unusualOptions(gameNamed(game)?.options, options),
  ]);
}

/** How many others are searching with these terms. @param {Terms} terms */
export function waitingFor(terms) {
  const key = keyOf(terms);
  const seeks = lobby.seeks.filter((each) => keyOf(each) === key);
  const standing = lobby.tables.filter(
    (table) => isStandingSeek(table) && keyOf({ ...table, clock: table.clock ?? null }) === key,
  );
  const seated = standing.flatMap(({ players }) => players.filter(Boolean));
  return seeks.reduce((sum, { players }) => sum + players, seated.length);
}

/** @param {Listing} table */
export const isStandingSeek = ({ paired, status, clock }) =>
  Boolean(paired && status === "waiting" && clock?.days);

/** @param {Listing} table */
function row(table) {
  const { id, seats } = table;
  const seated = table.players.filter(Boolean).length;
  const label = seats > 2 ? tr("Join {seated}/{seats}", { seated, seats }) : trc("table", "Join");
  const onclick = press(() => joinTable(table));
  return listingRow(
    table,
    html("button", { class: "small", onclick, "data-key": `join-${id}` }, label),
  );
}
