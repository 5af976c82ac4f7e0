/** @import {Scene} from "./scene.js" */
import { labelled } from "turnhall/timers.js";
import { list, plural, result } from "../words.js";
import { waitingFor } from "./headcount.js";

const KEPT = "Nothing is lost: it carries on if the site fixes this.";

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
    return { headline: "This table is parked", detail: `${table.parked} ${KEPT}` };
  }
  if (scene.gathering) return waitingFor(scene);
  if (state.outcome) return result(state.outcome, players, me);
  if (me !== null && state.out.includes(me)) {
    const headline = state.stand_ins.includes(me) ? "A bot has your seat" : "You are out";
    return { headline, detail: "The others play on." };
  }
  if (sending && myTurn) return { headline: "Sending your move…", detail: "" };

  const detail = prompt ?? "";
  if (state.status === "countdown") return { headline: "Get ready", detail };
  if (awaited.length === 0) return { headline: pause(scene), detail };
  if (game.tick_seconds || players.length === 1)
    return { headline: prompt ?? "Playing", detail: "" };
  if (myTurn && oneScreen) return { headline: `${players[state.seat ?? 0].name} to move`, detail };
  if (myTurn) return { headline: awaited.length > 1 ? "Your move" : "Your turn", detail };
  const who = movers(scene);
  return { headline: me === null ? `${who} to move` : `Waiting for ${who}`, detail };
}

/** What a match waits for while nobody is to move. @param {Scene} scene */
function pause({ table, state }) {
  const lacking = (table.fewest_players ?? 0) - table.players.filter(Boolean).length;
  if (lacking > 0) return `Waiting for ${plural(lacking, "more player")}`;
  return labelled(state)[0]?.label ?? "One moment…";
}

/** @param {Scene} scene */
function movers({ state, players, awaited }) {
  const names = awaited.map((seat) => {
    const { name } = players[seat];
    return state.stand_ins.includes(seat) ? `${name}’s bot` : name;
  });
  return names.length > 2 ? plural(names.length, "player") : list(names);
}
