/** Puts the protocol's values into words for players. */

/** @import {Clock, Game, Listing, Outcome, Player} from "../client/types.js" */
/** @import {Player as Named} from "turnhall/types.js" */
import { COLOURS } from "turnhall/colours.js";
import { words } from "turnhall/words.js";
import { unusualOptions } from "./schema.js";

const HOUR = 3600;
const DAY = 24 * HOUR;
/** Hardly anyone is rated above this, so a range that passes it is told as open. */
const TOP_RATING = 3000;
/** A headline counts any more than this, and names none. */
const MOST_WINNERS = 4;
/** Below this many seconds, a clock shows tenths. */
export const LOW_SECONDS = 10;
/** The sentences of results, from `protocol/wording.py`. @type {Record<string, string>} */
const RESULTS = JSON.parse(document.body.dataset.results ?? "{}");

/** One of those sentences, with its gap filled. @param {string} key */
const say = (key, filling = "") => RESULTS[key].replace("{}", () => filling);

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} count @param {string} noun */
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string[]} names */
export const list = (names) => new Intl.ListFormat("en-GB").format(names);

/** @param {number} place */
const ordinal = (place) => `${place}${["th", "st", "nd", "rd"][place] ?? "th"}`;

/** Whether there is more to tell than who won and who lost. @param {number[]} places */
const isRanked = (places) => new Set(places).size > 2;

/** How one seat did, in a word. @param {number[]} places @param {number} place */
export const standing = (places, place) =>
  isRanked(places) ? ordinal(place) : say(place === 1 ? "row_won" : "row_lost");

/** @param {number} score */
export const figure = (score) => `${Number(score.toFixed(3))}`.replace("-", "−");

/** @param {number} change */
export const signed = (change) => `${change < 0 ? "−" : "+"}${Math.abs(Math.round(change))}`;

/** The range of ratings that a seek accepts, in words. @param {[number, number]} range */
export function ratingRange([least, most]) {
  if (least > 0) return most < TOP_RATING ? `Ratings ${least} to ${most}` : `Ratings from ${least}`;
  return most < TOP_RATING ? `Ratings up to ${most}` : "Any rating";
}

/** @param {Clock | null | undefined} clock */
export function clockName(clock) {
  const turn = clock?.per_turn;
  if (turn) return turn % 60 === 0 ? `${turn / 60} min a turn` : `${turn}s a turn`;
  if (clock?.days) return `${plural(clock.days, "day")} a move`;
  if (!clock?.initial) return "No clock";
  const start = clock.initial % 30 === 0 ? clock.initial / 60 : `${clock.initial}s`;
  return `${start}+${clock.increment ?? 0}`;
}

/** @param {number} seconds */
export function timeLeft(seconds) {
  const left = Math.max(0, seconds);
  const two = (/** @type {number} */ value) => `${Math.floor(value)}`.padStart(2, "0");
  if (left >= DAY) return `${Math.floor(left / DAY)}d ${Math.floor((left % DAY) / HOUR)}h`;
  if (left >= HOUR) return `${Math.floor(left / HOUR)}h ${two((left % HOUR) / 60)}m`;
  const tenths = left < LOW_SECONDS ? `.${Math.floor((left % 1) * 10)}` : "";
  return `${Math.floor(left / 60)}:${two(left % 60)}${tenths}`;
}

/**
 * A name and a colour for each seat. One person's several seats go by their colours.
 * @param {(Player | null)[]} players
 * @param {{bot_levels: string[]} | undefined} game Where all bots play alike, a level means nothing.
 * @returns {Named[]}
 */
export function named(players, game) {
  /** @param {string} level */
  const botName = (level) => (game?.bot_levels.length === 1 ? "Bot" : `${capital(level)} bot`);
  return players.map((player, seat) => {
    const colour = player?.colour ?? player?.cursor ?? seat % COLOURS.length;
    if (!player) return { name: "Free seat", colour, free: true };
    const { user, bot } = player;
    const alike = players.filter((other) =>
      user
        ? other?.user?.id === user.id
        : bot && other?.bot && !other.user && botName(other.bot) === botName(bot),
    );
    if (user) return { name: alike.length > 1 ? capital(COLOURS[colour].name) : user.name, colour };
    if (!bot) return { name: "Deleted player", colour };
    const number = alike.length > 1 ? ` ${alike.indexOf(player) + 1}` : "";
    return { name: botName(bot) + number, colour };
  });
}

/**
 * A table's settings in brief, with the options that are not the game's usual ones.
 * @param {Pick<Listing, "clock" | "move_limit" | "rated" | "options">} table
 * @param {Game} [game]
 */
export function settingsLine({ clock, move_limit: limit, rated, options }, game) {
  const unusual = unusualOptions(game?.options, options).map(({ title, value }) => {
    if (typeof value === "boolean") return `${title} ${value ? "on" : "off"}`;
    return `${title} ${words(value, [])}`;
  });
  const timing = game?.tick_seconds ? "Realtime" : limit ? moveLimit(limit) : clockName(clock);
  return [timing, rated ? "Rated" : "Casual", ...unusual].join(" · ");
}

/** @param {number} seconds */
export const moveLimit = (seconds) => `${plural(seconds / 60, "minute")} a move`;

/**
 * A note that a rated result changed no rating, or not this seat's. Otherwise empty.
 * @param {{outcome: Outcome, players: Player[]}} record
 * @param {number | null} [seat]
 */
export function unratedNote({ outcome, players }, seat = null) {
  if (!outcome.places?.length) return "";
  if (players.every((player) => player.rating_change == null)) return "No rating changed.";
  return seat !== null && players[seat].rating_change == null ? "Your rating did not change." : "";
}

/**
 * @param {Outcome} outcome
 * @param {Named[]} players
 * @param {number | null} [seat] Whose point of view, if anyone's.
 * @returns {{headline: string, detail: string}}
 */
export function result(outcome, players, seat = null) {
  const { headline, detail } = ending(outcome, players, seat);
  return { headline, detail: `${detail} ${scoreLine(outcome, players, seat)}`.trim() };
}

/**
 * The scores, best place first. More than two read better in the list of players.
 * @param {Outcome} outcome
 * @param {Named[]} players
 * @param {number | null} seat
 */
function scoreLine({ places, scores }, players, seat) {
  if (!scores?.length) return "";
  const figures = scores.map(figure);
  if (figures.length === 1) return `Score: ${figures[0]}.`;
  if (figures.length > 2) return seat === null ? "" : `Your score: ${figures[seat]}.`;
  const seats = [...players.keys()]
    .filter((at) => !players[at].free)
    .sort((a, b) => places[a] - places[b]);
  // The colon parts a score from a name that ends in a number.
  const each = seats.map(
    (at) => `${at === seat ? say("you") : players[at].name}:\u00a0${figures[at]}`,
  );
  return each.join(" · ");
}

/**
 * Choose the sentences for a result, as `result` in `protocol/wording.py` does.
 * @param {Outcome} outcome
 * @param {Named[]} players
 * @param {number | null} seat
 */
function ending({ places, reason }, players, seat) {
  if (!places?.length && reason === "everyone left") {
    return { headline: say("deserted"), detail: say("everyone_left") };
  }
  if (!places?.length) return { headline: say("aborted"), detail: say("uncounted") };
  const names = players.map(({ name }) => name);
  const winners = names.filter((_, at) => places[at] === 1 && !players[at].free);
  const losers = names.filter((_, at) => places[at] !== 1 && !players[at].free);
  const loser = seat !== null && places[seat] !== 1 ? say("you") : losers[0];
  const known = `reason_${reason}_${losers.length === 1 ? "one" : "other"}`;
  const own = reason ? capital(reason).replace(/(?<![.!?])$/, ".") : "";
  const detail = known in RESULTS ? say(known, loser) : own;
  /** @param {string} key */
  const told = (key, more = "") => ({
    headline: say(
      key,
      winners.length > MOST_WINNERS ? plural(winners.length, "player") : list(winners),
    ),
    detail: `${detail} ${more}`.trim(),
  });

  if (players.length === 1) return told(winners.length ? "solo_won" : "solo_lost");
  if (winners.length === 0) return told("nobody_wins");
  if (places.every((place) => place === 1)) return told("draw");
  const wins = winners.length > 1 ? "several_win" : "one_wins";
  if (seat === null) return told(wins);
  if (places[seat] === 1) return told(winners.length > 1 ? "you_share" : "you_win");
  if (players.length === 2) return told(wins);
  return told(wins, say(isRanked(places) ? "you_came" : "you_lost", ordinal(places[seat])));
}
