/** The matches of one round at a time, or an arena's newest. */

/** @import {Tournament} from "./types.js" */
import { tr } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { byId, repaint, setText } from "../dom.js";
import { hasBracket } from "./bracket.js";
import { boxesOf, matchBox } from "./results.js";
import { roundName } from "./words.js";

const MOST_OF_AN_ARENA = 12;

export class Rounds {
  /** @type {number | null} With none, it follows the newest. */
  #chosen = null;

  /** @param {Tournament} tournament */
  show(tournament) {
    const { system, round: newest, pairings, standings, entrants } = tournament;
    byId("round-card").hidden = newest === 0 || hasBracket(tournament);
    if (byId("round-card").hidden) return;
    const [isArena, round] = [system === "arena", this.#chosen ?? newest];
    const latest = pairings.slice(-MOST_OF_AN_ARENA).toReversed();
    const boxes = isArena
      ? latest.map((pairing) => matchBox(tournament, [pairing]))
      : boxesOf(tournament, round).flat();
    setText(byId("round-title"), isArena ? tr("Latest matches") : roundName(tournament, round));
    repaint(
      byId("round"),
      boxes.map((box) => html("li", {}, box)),
    );
    byId("round-part").hidden = standings.length === entrants;
    byId("round-steps").hidden = isArena || newest === 1;
    for (const [name, to] of Object.entries({ previous: round - 1, next: round + 1 })) {
      const button = byId(`round-${name}`, HTMLButtonElement);
      button.disabled = to < 1 || to > newest;
      button.onclick = () => {
        this.#chosen = to < newest ? to : null;
        this.show(tournament);
      };
    }
  }
}
