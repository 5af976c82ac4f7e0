/** The first three, once a tournament is over. */

/** @import {Tournament} from "./types.js" */
import { tr } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { byId, icon, repaint } from "../dom.js";
import { userLink } from "./results.js";
import { score } from "./words.js";

/** @param {Tournament} tournament */
export function showPodium({ status, cancelled, round, standings, system, seats }) {
  byId("podium").hidden = status !== "over" || cancelled || round === 0;
  // It stays as it is while later pages of the standings are looked at.
  if (byId("podium").hidden || standings[0]?.rank !== 1) return;
  const steps = standings
    .slice(0, 3)
    .map(({ rank, user, points, wins, played }) =>
      html(
        "li",
        {},
        icon("cup"),
        userLink(user),
        html(
          "div",
          {},
          html("b", {}, rank),
          system !== "knockout" && tr("Points: {points}", { points: score(points, seats) }),
          html("small", {}, tr("Won {wins} of {played}", { wins, played })),
        ),
      ),
    );
  repaint(byId("podium"), steps);
}
