/** A tournament, as a row of a list. */

/** @import {TournamentListing} from "./types.js" */
import { language, tr, trn } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { icon, isolated } from "../dom.js";
import { gameNamed } from "../listing.js";
import { base } from "../page.js";
import { tournamentPath } from "./paths.js";
import { moment, stageName, termsLine, titleOf } from "./words.js";

/** @param {TournamentListing} tournament */
export function tournamentRow(tournament) {
  const { id, entrants, status, ended, weekly } = tournament;
  const game = gameNamed(tournament.game);
  const count = trn("{count} entrant", "{count} entrants", entrants);
  return html(
    "li",
    {},
    html("img", { src: game?.icon ?? `${base}/static/game.svg`, alt: "", width: 36, height: 36 }),
    html(
      "a",
      { class: "what", href: tournamentPath(id) },
      html("b", {}, isolated(titleOf(tournament, game))),
      html("small", {}, termsLine(tournament, game)),
      html(
        "small",
        {},
        html("b", { class: status === "running" && "up" }, stageName(tournament)),
        ended ? ` · ${moment(ended)}` : weekly && ` · ${tr("Every week")}`,
      ),
    ),
    html(
      "span",
      { class: "muted crowd", role: "img", "aria-label": count, title: count },
      icon("friend"),
      entrants.toLocaleString(language),
    ),
  );
}
