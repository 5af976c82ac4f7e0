/** The shared screen: a table as a spectator sees it, for reading from across a room. */

/** @import {Scene} from "../table/scene.js" */
import { tr, trn } from "turnhall/language.js";
import { html, set } from "turnhall/svg.js";
import { byId, icon, isolated, repaint, setText } from "../dom.js";
import { disc } from "../marks.js";
import { follow } from "../table/follow.js";
import { status } from "../table/status.js";
import { list, settingsLine } from "../words.js";
import { offerFullScreen, stayAwake } from "./display.js";
import { shrink, unshrink } from "./fit.js";
import { showInvitation } from "./invitation.js";

const MOST_ROWS = 6;

/** What the scales were fitted to. */
let layout = "";

follow({
  isRanked: true,
  words(scene, prompt) {
    const { headline, detail } = status(scene, prompt, false);
    if (scene.parked) return { headline, detail };
    if (scene.gathering) return { headline, detail: terms(scene) };
    return { headline, detail: `${detail} ${rematch(scene)}`.trim() };
  },
  show(scene) {
    const { table, state, gathering } = scene;
    set(byId("match"), { "data-gathering": gathering });
    const seated = table.players.filter(Boolean).length;
    const isMany = seated > MOST_ROWS;
    set(byId("side"), { "data-many": isMany });
    // A long list that only repeats the board would crowd the events out.
    const panels = document.querySelectorAll(".drawn-title .drawn-player").length;
    byId("seats").hidden = isMany && panels >= seated && !state.clocks;
    repaint(byId("roster"), gathering ? roster(scene) : []);
    showInvitation(scene);
    const fresh = [
      state.match,
      state.status,
      byId("invitation").hidden,
      byId("seats").hidden,
    ].join();
    if (fresh !== layout) unshrink();
    layout = fresh;
    shrink();
  },
  gone() {
    setText(byId("detail"), "");
    byId("invitation").hidden = true;
  },
});

stayAwake();
offerFullScreen();
addEventListener("resize", () => {
  unshrink();
  requestAnimationFrame(shrink);
});

/** @param {Scene} scene */
function roster({ table, players }) {
  return table.players.map(
    (player, seat) =>
      player &&
      html(
        "li",
        { class: player.user && !player.present && "away" },
        disc(players[seat].colour, seat),
        isolated(players[seat].name),
        player.ready &&
          html("span", { class: "up", role: "img", "aria-label": tr("Ready") }, icon("tick")),
      ),
  );
}

/** @param {Scene} scene */
function terms({ game, table }) {
  const seated = table.players.filter(Boolean).length;
  const taken = trn(
    "{seated} of {count} seat taken",
    "{seated} of {count} seats taken",
    table.seats,
    { seated },
  );
  return `${taken} · ${settingsLine(table, game)}`;
}

/** @param {Scene} scene */
function rematch({ state, players, rivals }) {
  const keen = rivals.filter(({ ready }) => ready).map(({ seat }) => players[seat].name);
  if (!state.outcome || keen.length === 0) return "";
  if (keen.length > 2)
    return trn("{count} player wants a rematch.", "{count} players want a rematch.", keen.length);
  return trn("{names} wants a rematch.", "{names} want a rematch.", keen.length, {
    names: list(keen),
  });
}
