/** A tournament's page. */

/** @import {Tournament} from "./types.js" */
import { byId } from "../dom.js";
import { followBoards, liveList } from "../live-boards.js";
import { askToReport } from "../moderation/report.js";
import { attempt, client, copy, given } from "../page.js";
import { hasBracket, showBracket } from "./bracket.js";
import { showCrosstable } from "./crosstable.js";
import { Entry } from "./entry.js";
import { Feed } from "./feed.js";
import { showHeading } from "./heading.js";
import { tournamentPath } from "./paths.js";
import { showPodium } from "./podium.js";
import { Rounds } from "./rounds.js";
import { showStandings } from "./standings.js";

const MOST_BOARDS = 6;
/** Enough for a bracket with its replays, or for the last results of a page of an arena. */
const FEW_PAIRINGS = 240;

/** @type {Tournament} */
let shown = given.tournament;
/** How many standings are above those that are wanted. */
let offset = 0;
/** @type {(() => void) | null} */
let stopBoards = null;

const feed = new Feed(query, show);
const entry = new Entry(command);
const rounds = new Rounds();
const showBoards = liveList(byId("boards"));
document.getElementById("report")?.addEventListener("click", () => {
  askToReport([shown.organiser], { tournament: shown.id }, shown.name ?? "");
});

function query() {
  const page = { tournament: shown.id, offset, limit: given.page_size };
  if (hasBracket(shown)) return { ...page, pairings: FEW_PAIRINGS };
  const isBusy = shown.system === "arena" && shown.status === "running";
  return { ...page, show: "page", pairings: isBusy ? FEW_PAIRINGS : null };
}

/** @param {Tournament} tournament */
function show(tournament) {
  const [before, asked] = [shown, JSON.stringify(query())];
  shown = tournament;
  // The podium is made from the first page, and a page may empty as people leave.
  if (offset >= shown.entrants || (shown.status === "over" && before.status !== "over")) offset = 0;
  showHeading(shown);
  entry.show(shown);
  if (JSON.stringify(query()) !== asked) return feed.restart();
  showPodium(shown);
  showStandings(shown, turnTo, command);
  showBracket(shown);
  showCrosstable(shown);
  rounds.show(shown);
  watchBoards();
}

/** @param {number} rank */
function turnTo(rank) {
  offset = Math.floor((rank - 1) / given.page_size) * given.page_size;
  feed.restart();
}

/** @type {import("./entry.js").Command} */
async function command(type, fields) {
  const isDone = await attempt(() => client.ask(type, { ...fields, tournament: shown.id }));
  feed.restart();
  return isDone;
}

function watchBoards() {
  const isPlayed = shown.playing > 0;
  byId("boards-card").hidden = !isPlayed;
  if (isPlayed) {
    const asked = { tournament: shown.id, limit: MOST_BOARDS };
    stopBoards ??= followBoards(asked, byId("boards-card"), showBoards);
  } else {
    stopBoards?.();
    stopBoards = null;
    showBoards([]);
  }
}

const link = byId("link", HTMLInputElement);
link.value = location.origin + tournamentPath(shown.id);
link.onfocus = () => link.select();
byId("copy-link").onclick = () => copy(link.value);
byId("share-link").hidden = !navigator.share;
byId("share-link").onclick = () => navigator.share({ url: link.value }).catch(() => {});

show(shown);
feed.restart();
