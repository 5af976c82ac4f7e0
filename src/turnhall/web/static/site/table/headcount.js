/** Whether a waiting room has enough players to start, and the words for that. */

import { tr, trn } from "turnhall/language.js";
/** @import {Scene} from "./scene.js" */
import { isInvited, pending } from "./invitations.js";

/** @param {Scene} scene */
export function headcount({ game, table }) {
  const seated = table.players.filter((player) => player !== null);
  const away = seated.filter(
    ({ seat, present, ready }) =>
      present === false && !table.yours.includes(seat) && !(ready && table.clock?.days),
  );
  const here = seated.length - away.length;
  const fewest = table.fewest_players;
  const counts = game.seat_counts.filter((n) => n <= table.seats && (n > 1 || !table.rated));
  // Someone who has opened a table for several is not yet content to play alone.
  const enough = fewest ?? Math.min(...counts.filter((n) => n >= Math.max(2, here)), table.seats);
  return {
    away,
    here,
    free: table.seats - seated.length,
    /** How many more must come before the creator can start. */
    needed: Math.max(0, enough - here),
    canStart: fewest ? here >= fewest : counts.includes(here),
  };
}

/** What a waiting room is waiting for. @param {Scene} scene */
export function waitingFor(scene) {
  const { table, players, mine } = scene;
  const { free, needed, away } = headcount(scene);
  const creator = table.players.find((player) => player?.user?.id === table.creator);
  const open = free - pending(table).length;
  const [invited] = pending(table);
  if (isInvited(table)) return { headline: tr("A seat is kept for you"), detail: "" };
  if (invited && free === 1) {
    const headline = tr("Waiting for {name}", { name: invited.user.name });
    const detail = table.clock?.days ? tr("You can leave this page. The invitation stands.") : "";
    return { headline, detail: mine.length > 0 ? detail : "" };
  }
  const spare = open > 0 ? trn("{count} seat free.", "{count} seats free.", open) : "";
  const lacking = trn("{count} more needed to start", "{count} more needed to start", needed);
  if (table.fewest_players) {
    const ready = trn(
      "Waiting until {count} is ready",
      "Waiting until {count} are ready",
      table.fewest_players,
    );
    const headline = needed ? lacking : ready;
    return { headline, detail: tr("Others can sit down while you play.") };
  }
  if (free === 0) return { headline: tr("Waiting until all are ready"), detail: "" };
  // The first to join a shared screen's empty table becomes its creator.
  const hasStarter = creator || free === table.seats;
  if (!hasStarter || needed >= free + away.length) {
    const headline = trn("Waiting for {count} player", "Waiting for {count} players", free);
    const isSet = table.seats === 2 && mine[0]?.ready;
    return { headline, detail: isSet ? tr("The match starts as soon as they join.") : "" };
  }
  if (needed || !creator) return { headline: lacking, detail: spare };
  const theirs = tr("Waiting for {name} to start", { name: players[creator.seat].name });
  return { headline: mine.includes(creator) ? tr("Start when you like") : theirs, detail: spare };
}
