/** The owners of territories: the players, the neutral army, and nobody. */

import { colourOf, colourWord } from "turnhall/colours.js";
import { tr, trn } from "turnhall/language.js";

/** @import {Colour} from "turnhall/colours.js" */
/** @import {Player} from "turnhall/types.js" */

/** @type {Colour} */
const NEUTRAL = {
  name: "neutral",
  fill: "#cdc2a5",
  ink: "#3a3322",
  markName: "dash",
  mark: "M-.8-.22H.8V.22H-.8Z",
};

/** @param {Player[]} players @param {number} owner */
export function sideOf(players, owner) {
  const player = players.at(owner);
  return {
    name: player?.name ?? tr("Neutral"),
    colour: player ? colourOf(players, owner) : NEUTRAL,
    colourWord: player ? colourWord(colourOf(players, owner).name) : tr("neutral"),
  };
}

/** @param {number} count */
export const armies = (count) => trn("{count} army", "{count} armies", count);
