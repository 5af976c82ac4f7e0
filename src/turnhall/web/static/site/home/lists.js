/** The lobby's open tables. */

/** @import {Game, Listing} from "../../client/types.js" */
import { html } from "turnhall/svg.js";
import { byId, repaint } from "../dom.js";
import { listingRow } from "../listing.js";
import { attempt, client, ensureUser, given, tablePath, visitor } from "../page.js";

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
