/** The visitor's own tables and searches, kept fresh, with a board where it is their turn. */

/** @import {Listing, Me} from "../../client/types.js" */
/** @import {Card} from "../board-list.js" */
import { siteText, tr, trc } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { BoardList, drawCard } from "../board-list.js";
import { byId, repaint, setText } from "../dom.js";
import { listingRow } from "../listing.js";
import { client, followName, visitor, whenOffline } from "../page.js";
import { timeLeft } from "../words.js";
import { showInvitations } from "./invitations.js";
import { isStandingSeek } from "./lobby.js";
import { press } from "./start.js";

const TITLE = document.title;
const WAIT_SECONDS = 25;
const GAP_MS = 3000;
const TICK_MS = 100;
/** @type {Record<string, string>} */
const STAGES = { waiting: tr("Seat free"), choosing: tr("Ready check"), countdown: tr("Starting") };

const boards = new BoardList(byId("due"));
/** @type {Card[]} Where it is the visitor's turn, the most urgent first. */
let due = [];
/** @type {number | null} When their times were true. Null while the server cannot be heard. */
let heardAt = null;
/** @type {string | undefined} Of the last `me`. */
let tag;

/**
 * Show the visitor's tables, and follow them. A hidden tab holds no request open, since a browser
 * allows a site only six.
 * @param {Me | null} first
 */
export async function followMine(first) {
  let poll = new AbortController();
  whenOffline(() => {
    heardAt = null;
    poll.abort();
  });
  if (first) show(first);
  setInterval(showTimes, TICK_MS);
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, GAP_MS));
    if (!visitor.user) continue;
    // A clock that is held starts again with no change to the tag.
    const isHeld = due.some(({ table }) => table.seconds_left != null && !table.counting);
    const wait = document.hidden || heardAt === null || isHeld ? 0 : WAIT_SECONDS;
    poll = new AbortController();
    const me = await client.ask("me", { after: tag, wait }, poll.signal).catch(() => null);
    if (me) show(me);
    else heardAt = null;
  }
}

/** Show at once what the visitor has just changed. */
export async function refreshMine() {
  show(await client.ask("me"));
}

/** @param {Me} me */
function show(me) {
  followName(me.user);
  const current = me.tables.filter(({ status }) => status !== "over");
  const turns = current.filter((table) => table.your_turn);
  turns.sort((a, b) => (a.seconds_left ?? 1e9) - (b.seconds_left ?? 1e9));
  const rest = current.filter((table) => !table.your_turn && !isStandingSeek(table));
  heardAt = performance.now();
  const dueTag = (/** @type {Listing} */ table) =>
    html("span", { class: "tag due" }, dueWords(table));
  due = boards.show(turns, dueTag, me.user.id);
  for (const card of due) if (me.tag !== tag || !card.drawn) drawWhenSeen(card);
  tag = me.tag;
  repaint(byId("standing"), current.filter(isStandingSeek).map(searchRow));
  repaint(byId("mine"), rest.map(waitingRow));
  showInvitations(me, refreshMine);
  byId("due-card").hidden = due.length === 0;
  byId("mine-card").hidden = rest.length === 0;
  document.title = due.length > 0 ? `(${due.length}) ${TITLE}` : TITLE;
}

/** Fetch a match's state, though not before its board is in sight. @param {Card} card */
function drawWhenSeen(card) {
  const { board, table } = card;
  if (!board) return;
  board.onSight = async () => {
    board.onSight = () => {};
    const state = await client.ask("glimpse", { table: table.id }).catch(() => null);
    if (state) drawCard(card, state);
  };
  if (board.isInSight) board.onSight();
}

/** @param {Listing} table */
function waitingRow(table) {
  const stage = table.parked ? tr("Parked") : (STAGES[table.status] ?? tr("Their turn"));
  const aside = html(
    "span",
    { class: "tag", title: table.parked && siteText(table.parked) },
    stage,
  );
  return listingRow(table, aside, visitor.user?.id);
}

/** @param {Listing} table A standing seek's. */
function searchRow(table) {
  const onclick = press(async () => {
    // If an opponent has come since this row was drawn, leaving would give the match up.
    const { tables } = await client.ask("me");
    if (tables.some((each) => each.id === table.id && isStandingSeek(each))) {
      await client.ask("leave", { table: table.id });
    }
    await refreshMine();
  });
  const attributes = { type: "button", class: "small", onclick, "data-key": `cancel-${table.id}` };
  const row = listingRow(table, html("button", attributes, tr("Cancel")), visitor.user?.id);
  row
    .querySelector("a")
    ?.append(html("small", { class: "searching" }, tr("Looking for an opponent")));
  return row;
}

function showTimes() {
  for (const { words, table } of due) {
    const time = words.querySelector(".due");
    if (time instanceof HTMLElement) setText(time, dueWords(table));
  }
}

/** @param {Listing} table */
function dueWords({ seconds_left: left, counting }) {
  if (left == null || heardAt === null) return trc("verb", "Play");
  return timeLeft(counting ? left - (performance.now() - heardAt) / 1000 : left);
}
