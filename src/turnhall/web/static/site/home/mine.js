/** The visitor's own tables, kept fresh, with the time left where it is their turn. */

/** @import {Listing, Me} from "../../client/types.js" */
import { html } from "turnhall/svg.js";
import { byId, repaint, setText } from "../dom.js";
import { listingRow } from "../listing.js";
import { client, visitor, whenOffline } from "../page.js";
import { timeLeft } from "../words.js";

const TITLE = document.title;
const WAIT_SECONDS = 25;
const GAP_MS = 3000;
const TICK_MS = 100;
/** @type {Record<string, string>} */
const STAGES = { waiting: "Seat free", choosing: "Ready check", countdown: "Starting" };

/** @type {Listing[]} Where it is the visitor's turn, the most urgent first. */
let due = [];
/** @type {number | null} When their times were true. Null while the server cannot be heard. */
let heardAt = null;

/**
 * Show the visitor's tables, and follow them. A hidden tab holds no request open, since a browser
 * allows a site only six.
 * @param {Me | null} me
 */
export async function followMine(me) {
  let poll = new AbortController();
  whenOffline(() => {
    heardAt = null;
    poll.abort();
  });
  show(me?.tables ?? []);
  setInterval(showTimes, TICK_MS);
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, GAP_MS));
    if (!visitor.user) continue;
    // A clock that is held starts again with no change to the tag.
    const isHeld = due.some((table) => table.seconds_left != null && !table.counting);
    const wait = document.hidden || heardAt === null || isHeld ? 0 : WAIT_SECONDS;
    poll = new AbortController();
    me = await client.ask("me", { after: me?.tag, wait }, poll.signal).catch(() => null);
    if (me) show(me.tables);
    else heardAt = null;
  }
}

/** @param {Listing[]} tables */
function show(tables) {
  const current = tables.filter(({ status }) => status !== "over");
  const rest = current.filter((table) => !table.your_turn);
  due = current.filter((table) => table.your_turn);
  due.sort((a, b) => (a.seconds_left ?? 1e9) - (b.seconds_left ?? 1e9));
  heardAt = performance.now();
  /** @param {Listing} table */
  const row = (table) => {
    const stage = table.parked ? "Parked" : STAGES[table.status];
    const tag = table.your_turn
      ? html("span", { class: "tag due" }, dueWords(table))
      : html("span", { class: "tag", title: table.parked }, stage ?? "Their turn");
    return listingRow(table, tag, visitor.user?.id);
  };
  repaint(byId("due"), due.map(row));
  repaint(byId("mine"), rest.map(row));
  byId("due-card").hidden = due.length === 0;
  byId("mine-card").hidden = rest.length === 0;
  document.title = due.length > 0 ? `(${due.length}) ${TITLE}` : TITLE;
}

function showTimes() {
  for (const [at, tag] of [...byId("due").querySelectorAll("span.due")].entries()) {
    if (tag instanceof HTMLElement) setText(tag, dueWords(due[at]));
  }
}

/** @param {Listing} table */
function dueWords({ seconds_left: left, counting }) {
  if (left == null || heardAt === null) return "Play";
  return timeLeft(counting ? left - (performance.now() - heardAt) / 1000 : left);
}
