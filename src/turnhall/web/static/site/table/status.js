/** @import {Scene} from "./scene.js" */
import { gameText, siteText, tr, trn } from "turnhall/language.js";
import { labelled } from "turnhall/timers.js";
import { list, result } from "../words.js";
import { waitingFor } from "./headcount.js";

const KEPT = tr("Nothing is lost: it carries on if the site fixes this.");

/**
 * What is going on, in a line or two.
 * @param {Scene} scene
 * @param {string | null} prompt The board's own words for the player to move.
 * @param {boolean} sending Whether a move is slow to get through.
 * @returns {{headline: string, detail: string}}
 */
export function status(scene, prompt, sending) {
  const { game, table, state, players, me, myTurn, oneScreen, awaited } = scene;
  if (scene.parked) {
    return {
      headline: tr("This table is parked"),
      detail: `${siteText(`${table.parked}`)} ${KEPT}`,
    };
  }
  if (scene.gathering) return waitingFor(scene);
  if (state.outcome) return result(state.outcome, players, me);
  if (me !== null && state.out.includes(me)) {
    const headline = state.stand_ins.includes(me) ? tr("A bot has your seat") : tr("You are out");
    return { headline, detail: tr("The others play on.") };
  }
  if (sending && myTurn) return { headline: tr("Sending your move…"), detail: "" };

  const detail = prompt ?? "";
  if (state.status === "countdown") return { headline: tr("Get ready"), detail };
  if (awaited.length === 0) return { headline: pause(scene), detail };
  if (game.tick_seconds || players.length === 1)
    return { headline: prompt ?? tr("Playing"), detail: "" };
  if (myTurn && oneScreen)
    return { headline: tr("{names} to move", { names: players[state.seat ?? 0].name }), detail };
  if (myTurn) return { headline: awaited.length > 1 ? tr("Your move") : tr("Your turn"), detail };
  const names = movers(scene);
  return {
    headline: me === null ? tr("{names} to move", { names }) : tr("Waiting for {names}", { names }),
    detail,
  };
}

/** What a match waits for while nobody is to move. @param {Scene} scene */
function pause({ table, state }) {
  const lacking = (table.fewest_players ?? 0) - table.players.filter(Boolean).length;
  if (lacking > 0)
    return trn("Waiting for {count} more player", "Waiting for {count} more players", lacking);
  const label = labelled(state)[0]?.label;
  return label ? gameText(label) : tr("One moment…");
}

/** @param {Scene} scene */
function movers({ state, players, awaited }) {
  const names = awaited.map((seat) => {
    const { name } = players[seat];
    return state.stand_ins.includes(seat) ? tr("{name}’s bot", { name }) : name;
  });
  return names.length > 2 ? trn("{count} player", "{count} players", names.length) : list(names);
}
