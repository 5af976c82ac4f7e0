/** The lobby and the visitor's own tables, both kept fresh. */

/** @import {Game, Listing} from "../../client/types.js" */
import { html } from "turnhall/svg.js";
import { byId, repaint } from "../dom.js";
import { listingRow } from "../listing.js";
import { attempt, client, ensureUser, given, tablePath, visitor } from "../page.js";
import { timeLeft } from "../words.js";

const TITLE = document.title;
const WAIT_SECONDS = 25;
const GAP_MS = 3000;
/** @type {Record<string, string>} */
const STAGES = { waiting: "Seat free", choosing: "Ready check", countdown: "Starting" };

/** @param {Listing[]} tables */
export function showLobby(tables) {
  const mine = (/** @type {Listing} */ { players }) =>
    players.some((player) => player?.user && player.user.id === visitor.user?.id);
  const playable = new Set(given.games.map((/** @type {Game} */ { name }) => name));
  const rows = tables
    .filter((table) => playable.has(table.game) && !mine(table))
    .map((table) => {
      const onclick = () =>
        attempt(async () => {
          await ensureUser(chosenName());
          await client.ask("join", { table: table.id, ready: true });
          location.assign(tablePath(table.id));
        });
      const seated = table.players.filter(Boolean).length;
      const label = table.seats > 2 ? `Join ${seated}/${table.seats}` : "Join";
      const attributes = { class: "small", onclick, "data-key": `join-${table.id}` };
      return listingRow(table, html("button", attributes, label));
    });
  repaint(byId("lobby"), rows);
}

export function chosenName() {
  const field = document.getElementById("name");
  return field instanceof HTMLInputElement ? field.value : undefined;
}

/** @param {Listing[]} tables */
export function showMine(tables) {
  const current = tables.filter(({ status }) => status !== "over");
  const due = current.filter((table) => table.your_turn);
  due.sort((a, b) => (a.seconds_left ?? 1e9) - (b.seconds_left ?? 1e9));
  const rest = current.filter((table) => !table.your_turn);
  /** @param {Listing} table */
  const row = (table) => {
    const { your_turn: mine, seconds_left: left, status } = table;
    const words = mine
      ? left == null
        ? "Play"
        : timeLeft(left)
      : (STAGES[status] ?? "Their turn");
    const tag = html("span", { class: mine ? "tag due" : "tag" }, words);
    return listingRow(table, tag, visitor.user?.id);
  };
  repaint(byId("due"), due.map(row));
  repaint(byId("mine"), rest.map(row));
  byId("due-card").hidden = due.length === 0;
  byId("mine-card").hidden = rest.length === 0;
  document.title = due.length > 0 ? `(${due.length}) ${TITLE}` : TITLE;
}

/**
 * Follow the visitor's tables. A hidden tab holds no request open, since
 * a browser allows a site only six.
 * @param {string} [tag]
 */
export async function followMine(tag) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, GAP_MS));
    if (!visitor.user) continue;
    const wait = document.hidden ? 0 : WAIT_SECONDS;
    const me = await client.ask("me", { after: tag, wait }).catch(() => null);
    if (!me) continue;
    tag = me.tag;
    showMine(me.tables);
  }
}
