/** The page of matches to watch. */

/** @import {Listing} from "../client/types.js" */
import { html } from "turnhall/svg.js";
import { byId, icon, repaint } from "./dom.js";
import { listingRow } from "./listing.js";
import { client, given } from "./page.js";
import { unseen } from "./seats.js";

const REFRESH_MS = 5000;

/** @param {{items: Listing[]}} page */
function show({ items }) {
  const rows = items.map((table) => {
    const crowd = [icon("eye"), `${table.spectators ?? 0}`, unseen(" watching")];
    return listingRow(table, html("span", { class: "muted crowd" }, crowd));
  });
  repaint(byId("live"), rows);
  byId("live-empty").hidden = rows.length > 0;
}

show(given.page);
setInterval(() => {
  if (!document.hidden) client.ask("tables", given.query).then(show, () => {});
}, REFRESH_MS);
