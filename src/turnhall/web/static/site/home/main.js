/** The home page. */

import { takeSeek } from "../again.js";
import { byId } from "../dom.js";
import { followBoards, liveList } from "../live-boards.js";
import { client, given, visitor } from "../page.js";
import { showreelCard } from "../showreel.js";
import { tournamentRow } from "../tournaments/row.js";
import { joinByCode } from "./code.js";
import { showFeature } from "./feature.js";
import { showForm } from "./form.js";
import { followHere } from "./here.js";
import { showLobby } from "./lobby.js";
import { followMine } from "./mine.js";
import { Plan } from "./plan.js";
import { showPools } from "./quick.js";
import { seek, showSeeks } from "./seek.js";
import { openTable, press } from "./start.js";

const MOST_PLAYING = 6;
const MOST_REELS = 3;

const plan = new Plan(given.games, visitor.user !== null && !visitor.user.guest);
const sought = readAddress();

/** Start from what the address asks for, or else from the tab that was open before a reload. */
function readAddress() {
  const asked = new URLSearchParams(location.search);
  const [sought, invited] = [asked.get("seek"), asked.getAll("invite").filter(Boolean)];
  const mode = sought ? "seek" : invited.length > 0 ? "friend" : (history.state?.mode ?? "quick");
  plan.choose("mode", mode);
  plan.invited = invited;
  if (invited.length > 0) plan.choose("shared", false);
  const game = sought ?? asked.get("game");
  if (game) {
    plan.choose("game", game);
    history.replaceState({ mode }, "", location.pathname);
  }
  return sought;
}

for (const radio of document.getElementById("games")?.querySelectorAll("input") ?? []) {
  radio.checked = radio.value === plan.game.name;
  if (radio.checked)
    byId("games").scrollLeft = (radio.closest("label")?.offsetLeft ?? 0) - innerWidth / 2;
  radio.onchange = () => {
    plan.choose("game", radio.value);
    showForm(plan);
    showFeature(plan.game);
  };
}

// A browser cannot point at a bad value that is folded away.
byId("new-game").addEventListener(
  "invalid",
  () => document.getElementById("more")?.setAttribute("open", ""),
  { capture: true },
);

const start = press(() =>
  plan.mode === "seek" ? seek(plan.terms(), plan.game) : openTable(plan.settings()),
);
byId("new-game").onsubmit = (event) => {
  event.preventDefault();
  if (plan.mode !== "quick") start();
};
byId("by-code").onsubmit = joinByCode;

/** @type {typeof showLobby} */
function showOthers(tables, seeks) {
  showLobby(tables, seeks);
  showSeeks();
  showPools(plan);
}

showForm(plan);
showOthers(given.lobby.items, given.lobby.seeks);
client.watchLobby(showOthers);
followMine(given.me);
followHere(given.online);
byId("tournaments").append(...given.tournaments.map(tournamentRow));
showFeature(plan.game);
// The visitor's turns must not hide the form that their link was for.
if ((sought || plan.invited.length > 0) && byId("choices").offsetTop > innerHeight / 2) {
  (document.getElementById("games") ?? byId("choices")).scrollIntoView();
}

// While nothing is being played, these take its place.
const others = given.games.filter((/** @type {unknown} */ game) => game !== plan.game);
const reels = others.slice(0, MOST_REELS).map(showreelCard);
byId("reels").append(...reels);
const showPlaying = liveList(byId("playing"));
followBoards({ limit: MOST_PLAYING }, byId("playing-place"), (boards) => {
  showPlaying(boards);
  byId("playing-card").hidden = boards.length === 0;
  byId("reels-card").hidden = boards.length > 0 || reels.length === 0;
});

const again = takeSeek();
if (again?.game === sought && sought === plan.game.name) press(() => seek(again, plan.game))();
