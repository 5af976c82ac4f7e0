/** Puts a tournament's terms, times and points into words. */

/** @import {Game} from "../page.js" */
/** @import {System, TournamentListing} from "./types.js" */
import { language, tr, trc, trn } from "turnhall/language.js";
import { settingsLine } from "../words.js";

export const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];

/** @type {Record<System, {name: string, about: string, scoring: string}>} */
export const SYSTEMS = {
  arena: {
    name: trc("tournament", "Arena"),
    about: tr("Play as many matches as you can before the time is up. Come and go as you like."),
    scoring: tr("A win is 2 points and a draw 1. After two wins in a row, they are doubled."),
  },
  swiss: {
    name: trc("tournament", "Swiss"),
    about: tr("A few rounds, each against players on your score. Nobody is knocked out."),
    scoring: tr("Ties are broken by Buchholz: the sum of your opponents’ points."),
  },
  round_robin: {
    name: trc("tournament", "Round robin"),
    about: tr("Everyone meets everyone. Best for a small group."),
    scoring: tr("Ties are broken by Sonneborn-Berger: the points of those you beat or drew with."),
  },
  knockout: {
    name: trc("tournament", "Knockout"),
    about: tr("The winners go through to the next round, until one is left."),
    scoring: tr("A drawn duel is played again. After that, the better seed goes through."),
  },
};

/** Its own name, or else one made of its game and system.
 * @param {Pick<TournamentListing, "name" | "system" | "game">} tournament
 * @param {Game} [game]
 */
export function titleOf({ name, system, game: id }, game) {
  return name ?? tr("{game}: {system}", { game: game?.title ?? id, system: SYSTEMS[system].name });
}

/** @param {TournamentListing} tournament @param {Game} [game] */
export function termsLine(tournament, game) {
  const { name, system, seats, rounds, duration } = tournament;
  const parts = [
    name && (game?.title ?? tournament.game),
    name && SYSTEMS[system].name,
    duration ? lengthOfTime(duration) : rounds && trn("{count} round", "{count} rounds", rounds),
    seats > 2 && tr("Tables of {seats}", { seats }),
    settingsLine(tournament, game),
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {Pick<TournamentListing, "system" | "seats" | "rounds">} tournament @param {number} round */
export function roundName({ system, seats, rounds }, round) {
  if (!rounds) return tr("Round {round}", { round });
  const last = [trc("round", "Final"), trc("round", "Semi-finals"), trc("round", "Quarter-finals")];
  const name = system === "knockout" && seats === 2 && last[rounds - round];
  return name || tr("Round {round} of {rounds}", { round, rounds });
}

/** How far it has got, in a few words. @param {TournamentListing} tournament */
export function stageName(tournament) {
  const { status, cancelled, starts_at: startsAt, system, round } = tournament;
  if (status === "over") {
    return cancelled ? trc("tournament", "Cancelled") : trc("tournament", "Finished");
  }
  if (status === "open") return startsAt ? moment(startsAt) : tr("Starts when the organiser says");
  return system === "arena" ? tr("Playing now") : roundName(tournament, Math.max(round, 1));
}

/** A day and an hour in the reader's own zone. @param {number} seconds Since 1970. */
export function moment(seconds) {
  const date = new Date(Math.round(seconds / MINUTE) * MINUTE * 1000);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  const day = /** @type {const} */ ({ weekday: "short", day: "numeric", month: "short", year });
  return date.toLocaleString(language, { ...day, hour: "numeric", minute: "2-digit" });
}

/** In the largest unit that divides it. @param {number} seconds */
export function lengthOfTime(seconds) {
  const units = Object.entries({ day: DAY, hour: HOUR, minute: MINUTE });
  const [unit, size] = units.find(([, each]) => seconds % each === 0) ?? ["second", 1];
  return (seconds / size).toLocaleString(language, { style: "unit", unit, unitDisplay: "short" });
}

/** Points, which are halves between two players and other fractions among more.
 * @param {number} points
 * @param {number} seats
 */
export function score(points, seats) {
  if (seats === 2 && points % 1 === 0.5) return `${Math.floor(points) || ""}½`;
  return points.toLocaleString(language, { maximumFractionDigits: 2 });
}
