/** The invitations that await the visitor's answer. */

/** @import {Me} from "../../client/types.js" */
import { tr, trNodes } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { byId, isolated, repaint } from "../dom.js";
import { gameNamed, listingRow } from "../listing.js";
import { client } from "../page.js";
import { joinTable, press } from "./start.js";

/**
 * @param {Me} me
 * @param {() => Promise<void>} refresh
 */
export function showInvitations({ invitations }, refresh) {
  const rows = invitations.map((table) => {
    const { id, inviter } = table;
    const accept = press(() => joinTable(table));
    const decline = press(() => client.ask("decline", { table: id }).finally(refresh));
    const answers = html(
      "div",
      { class: "joined" },
      html("button", { onclick: decline, "data-key": `decline-${id}` }, tr("Decline")),
      html(
        "button",
        { onclick: accept, "data-key": `accept-${id}`, class: "primary" },
        tr("Accept"),
      ),
    );
    const row = listingRow(table, answers);
    const about = {
      name: isolated(inviter.name),
      game: gameNamed(table.game)?.title ?? table.game,
    };
    const words = trNodes("{name} invites you to play {game}.", about);
    row.querySelector("b")?.replaceWith(html("b", {}, words));
    return row;
  });
  repaint(byId("invitations"), rows);
  byId("invitations-card").hidden = rows.length === 0;
}
