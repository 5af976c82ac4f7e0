/** The home page. */

import { takeSeek } from "../again.js";
import { byId } from "../dom.js";
import { attempt, client, ensureUser, given, tablePath, visitor } from "../page.js";
import { joinByCode } from "./code.js";
import { showForm } from "./form.js";
import { chosenName, showLobby } from "./lists.js";
import { followMine } from "./mine.js";
import { Plan } from "./plan.js";
import { seek, showSeeks } from "./seek.js";

const plan = new Plan(given.games, visitor.user !== null && !visitor.user.guest);
const go = byId("go", HTMLButtonElement);

const sought = new URLSearchParams(location.search).get("seek");
if (sought) {
  plan.choose("game", sought);
  plan.choose("mode", "seek");
  history.replaceState(null, "", location.pathname);
}

for (const radio of document.getElementById("games")?.querySelectorAll("input") ?? []) {
  radio.checked = radio.value === plan.game.name;
  radio.onchange = () => {
    plan.choose("game", radio.value);
    showForm(plan);
  };
}

// A browser cannot point at a bad value that is folded away.
byId("new-game").addEventListener(
  "invalid",
  () => document.getElementById("more")?.setAttribute("open", ""),
  { capture: true },
);

byId("new-game").onsubmit = async (event) => {
  event.preventDefault();
  if (go.ariaBusy) return;
  go.ariaBusy = "true";
  const seeking = plan.mode === "seek";
  const done = await attempt(async () => {
    await ensureUser(chosenName());
    if (seeking) return seek(plan.terms(), plan.game);
    const { id } = await client.ask("create", plan.settings());
    location.assign(tablePath(id) + (plan.isScreen ? "/screen" : ""));
  });
  if (seeking || !done) go.ariaBusy = null;
};

byId("by-code").onsubmit = joinByCode;

showForm(plan);
go.disabled = false;
showLobby(given.lobby.items);
showSeeks(given.lobby.seeks);
client.watchLobby((tables, seeks) => {
  showLobby(tables);
  showSeeks(seeks);
});
followMine(given.me);

const again = takeSeek();
if (again?.game === sought && sought === plan.game.name) seek(again, plan.game);
