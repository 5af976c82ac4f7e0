/** The score above the arena, and the words over it between rounds. */

import { chip, colourOf, nameOf } from "turnhall/colours.js";
import { tr, trn } from "turnhall/language.js";
import { html, keep, set } from "turnhall/svg.js";

/** @import {State} from "turnhall/types.js" */
/** @import {View} from "./board.js" */
/**
 * @typedef {object} Rounds
 * @property {number[]} wins
 * @property {number} number
 * @property {number[]} crashed
 * @property {number | null} winner
 * @property {number} pause
 */

export const TICKS_A_SECOND = 10;

/** Whether a seat has crashed in this round, or left the match. @param {View} view @param {number} seat */
export const isOut = ({ out, rounds }, seat) =>
  out.includes(seat) || Boolean(rounds?.crashed.includes(seat));

/** Whether the riders wait at their starts for the next round. @param {View} view */
export const isLinedUp = ({ rounds, ticks }) => Boolean(rounds?.pause) && ticks === 0;

/** Who took the round that has just ended, if one has. @param {State<View>} state */
export function roundNews({ view, players, seat }) {
  if (!view.rounds?.pause || isLinedUp(view)) return "";
  const { winner } = view.rounds;
  if (winner === null) return tr("Nobody wins the round");
  const { name } = players[winner];
  return winner === seat ? tr("You win the round") : tr("{name} wins the round", { name });
}

/** @param {number} target The rounds that win the match. */
export function scoreboard(target) {
  const score = html("ul", { class: "trails-score", "aria-label": tr("Rounds won") });
  const banner = html("div", { class: "trails-banner", role: "status" });

  /** @param {State<View>} state */
  function update(state) {
    const { view, players, seat: mine, outcome } = state;
    if (!view.rounds) return;
    const { wins, number, winner, pause } = view.rounds;
    set(score, { "data-crowded": wins.length > 3 });
    keep(score, JSON.stringify([wins, players, mine, view.out]), () =>
      wins.map((won, seat) => {
        const words = trn("{name}: {count} round won", "{name}: {count} rounds won", won, {
          name: nameOf(players, seat),
        });
        const shown = html(
          "span",
          { "aria-hidden": true },
          chip(colourOf(players, seat)),
          html("bdi", {}, seat === mine ? tr("You") : players[seat].name),
          html("b", {}, won, html("small", {}, `/${target}`)),
        );
        const marks = { "data-mine": seat === mine, "data-left": view.out.includes(seat) };
        return html("li", marks, shown, html("span", { class: "sr-only" }, words));
      }),
    );

    const count = isLinedUp(view) && Math.ceil(pause / TICKS_A_SECOND);
    const words = outcome ? "" : count ? tr("Round {number}", { number }) : roundNews(state);
    keep(
      banner,
      `${words} ${count}`,
      () =>
        words &&
        html(
          "p",
          {},
          winner !== null && chip(colourOf(players, winner)),
          html("span", {}, words),
          count && html("b", {}, count),
        ),
    );
  }

  return { score, banner, update };
}
