/** Puts the protocol's values into words for players. */

/** @import {Clock, Game, Listing, Outcome, Player} from "../client/types.js" */
/** @import {Player as Named} from "turnhall/types.js" */
import { COLOURS, colourLabel } from "turnhall/colours.js";
import { gameText, language, tr, trc, trn } from "turnhall/language.js";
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
const POINT = (0.5).toLocaleString(language, { numberingSystem: "latn" })[1];
/** @type {Record<string, {name: string, bot: string}>} */
const LEVELS = {
  random: { name: tr("Random"), bot: tr("Random bot") },
  beginner: { name: trc("bot level", "Beginner"), bot: tr("Beginner bot") },
  easy: { name: tr("Easy"), bot: tr("Easy bot") },
  casual: { name: trc("bot level", "Casual"), bot: tr("Casual bot") },
  medium: { name: tr("Medium"), bot: tr("Medium bot") },
  skilled: { name: trc("bot level", "Skilled"), bot: tr("Skilled bot") },
  advanced: { name: trc("bot level", "Advanced"), bot: tr("Advanced bot") },
  tough: { name: trc("bot level", "Tough"), bot: tr("Tough bot") },
  strong: { name: tr("Strong"), bot: tr("Strong bot") },
};
/** What the server calls someone whose account is gone. Nobody else may take the name. */
const DELETED = "Deleted player";
/**
 * The site's own reasons for an outcome: when the reader alone lost, when one other did, and else.
 * @type {Record<string, {you: string, one: (name: string) => string, other: string}>}
 */
const REASONS = {
  resigned: {
    you: tr("You resigned."),
    one: (name) => tr("{name} resigned.", { name }),
    other: tr("By resignation."),
  },
  timeout: {
    you: tr("You ran out of time."),
    one: (name) => tr("{name} ran out of time.", { name }),
    other: tr("On time."),
  },
  abandoned: {
    you: tr("You left the match."),
    one: (name) => tr("{name} left the match.", { name }),
    other: tr("The others left."),
  },
};

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string[]} names */
export const list = (names) =>
  new Intl.ListFormat(language === "en" ? "en-GB" : language).format(names);

/** One of `COLOURS`, as a label. @param {number} colour */
export const colourName = (colour) => colourLabel(COLOURS[colour].name);

/** @param {string} level */
export const levelName = (level) => LEVELS[level]?.name ?? level;

/** @param {number} place */
function ordinal(place) {
  if (place <= 3) return [tr("1st"), tr("2nd"), tr("3rd")][place - 1];
  const ending = place % 100 > 20 || place % 100 < 4 ? place % 10 : 0;
  const odd = [tr("{place}st", { place }), tr("{place}nd", { place }), tr("{place}rd", { place })];
  return odd[ending - 1] ?? tr("{place}th", { place });
}

/** Whether there is more to tell than who won and who lost. @param {number[]} places */
const isRanked = (places) => new Set(places).size > 2;

/** How one seat did, in a word. @param {number[]} places @param {number} place */
export const standing = (places, place) =>
  isRanked(places) ? ordinal(place) : place === 1 ? trc("result", "Won") : trc("result", "Lost");

/** @param {number} score */
export const figure = (score) =>
  new Intl.NumberFormat(language, { useGrouping: false }).format(score).replace("-", "−");

/** @param {number} change */
export const signed = (change) => `${change < 0 ? "−" : "+"}${Math.abs(Math.round(change))}`;

/** The range of ratings that a seek accepts, in words. @param {[number, number]} range */
export function ratingRange([least, most]) {
  if (most >= TOP_RATING)
    return least > 0 ? tr("Ratings from {least}", { least }) : tr("Any rating");
  return least > 0
    ? tr("Ratings {least} to {most}", { least, most })
    : tr("Ratings up to {most}", { most });
}

/** @param {Clock | null | undefined} clock */
export function clockName(clock) {
  const turn = clock?.per_turn;
  if (turn && turn % 60) return tr("{seconds}s a turn", { seconds: turn });
  if (turn) return tr("{minutes} min a turn", { minutes: figure(turn / 60) });
  if (clock?.days) return trn("{count} day a move", "{count} days a move", clock.days);
  if (!clock?.initial) return tr("No clock");
  const start =
    clock.initial % 30 === 0
      ? figure(clock.initial / 60)
      : tr("{seconds}s", { seconds: clock.initial });
  return `${start}+${figure(clock.increment ?? 0)}`;
}

/** @param {number} seconds */
export function timeLeft(seconds) {
  const left = Math.max(0, seconds);
  const two = (/** @type {number} */ value) => `${Math.floor(value)}`.padStart(2, "0");
  const [days, hours] = [Math.floor(left / DAY), Math.floor((left % DAY) / HOUR)];
  if (days > 0) return tr("{days}d {hours}h", { days, hours });
  if (hours > 0) return tr("{hours}h {minutes}m", { hours, minutes: two((left % HOUR) / 60) });
  const tenths = left < LOW_SECONDS ? `${POINT}${Math.floor((left % 1) * 10)}` : "";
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
  const botName = (level) =>
    game?.bot_levels.length === 1 ? tr("Bot") : (LEVELS[level]?.bot ?? level);
  return players.map((player, seat) => {
    const colour = player?.colour ?? player?.cursor ?? seat % COLOURS.length;
    if (!player) return { name: tr("Free seat"), colour, free: true };
    const { user, bot } = player;
    const alike = players.filter((other) =>
      user
        ? other?.user?.id === user.id
        : bot && other?.bot && !other.user && botName(other.bot) === botName(bot),
    );
    if (user?.name === DELETED) return { name: tr("Deleted player"), colour };
    if (user) return { name: alike.length > 1 ? colourName(colour) : user.name, colour };
    if (!bot) return { name: tr("Deleted player"), colour };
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
  const unusual = unusualOptions(game?.options, options).map(({ title, value, label }) => {
    if (typeof value !== "boolean") return `${title} ${label ?? words(value, [])}`;
    return value ? tr("{option} on", { option: title }) : tr("{option} off", { option: title });
  });
  const timing = game?.tick_seconds ? tr("Realtime") : limit ? moveLimit(limit) : clockName(clock);
  return [timing, rated ? tr("Rated") : tr("Casual"), ...unusual].join(" · ");
}

/** @param {number} seconds */
export const moveLimit = (seconds) =>
  trn("{count} minute a move", "{count} minutes a move", seconds / 60);

/**
 * A note that a rated result changed no rating, or not this seat's. Otherwise empty.
 * @param {{outcome: Outcome, players: Player[]}} record
 * @param {number | null} [seat]
 */
export function unratedNote({ outcome, players }, seat = null) {
  if (!outcome.places?.length) return "";
  if (players.every((player) => player.rating_change == null)) return tr("No rating changed.");
  return seat !== null && players[seat].rating_change == null
    ? tr("Your rating did not change.")
    : "";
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
  if (figures.length === 1) return tr("Score: {score}.", { score: figures[0] });
  if (figures.length > 2)
    return seat === null ? "" : tr("Your score: {score}.", { score: figures[seat] });
  const seats = [...players.keys()]
    .filter((at) => !players[at].free)
    .sort((a, b) => places[a] - places[b]);
  // The colon parts a score from a name that ends in a number.
  const each = seats.map(
    (at) => `${at === seat ? tr("You") : players[at].name}:\u00a0${figures[at]}`,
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
    return { headline: tr("Match over"), detail: tr("Everyone has left.") };
  }
  if (!places?.length)
    return { headline: tr("Match aborted"), detail: tr("It counts for nobody.") };
  const names = players.map(({ name }) => name);
  const winners = names.filter((_, at) => places[at] === 1 && !players[at].free);
  const losers = names.filter((_, at) => places[at] !== 1 && !players[at].free);
  const why = reason ? because(reason, losers, seat !== null && places[seat] !== 1) : "";
  /** @param {string} headline */
  const told = (headline, more = "") => ({ headline, detail: `${why} ${more}`.trim() });

  if (players.length === 1) return told(winners.length ? tr("Done!") : tr("Not this time"));
  if (winners.length === 0) return told(tr("Nobody wins"));
  if (places.every((place) => place === 1)) return told(trc("result", "Draw"));
  if (seat !== null && places[seat] === 1) {
    return told(winners.length > 1 ? tr("You share the win") : tr("You win!"));
  }
  const wins =
    winners.length > MOST_WINNERS
      ? trn("{count} player wins", "{count} players win", winners.length)
      : trn("{names} wins", "{names} win", winners.length, { names: list(winners) });
  if (seat === null || players.length === 2) return told(wins);
  const place = ordinal(places[seat]);
  return told(wins, isRanked(places) ? tr("You came {place}.", { place }) : tr("You lost."));
}

/**
 * An outcome's reason, as a sentence.
 * @param {string} reason
 * @param {string[]} losers
 * @param {boolean} hasLost Whether the reader is among them.
 */
function because(reason, losers, hasLost) {
  if (reason === "agreed") return tr("By agreement.");
  if (Object.hasOwn(REASONS, reason)) {
    const { you, one, other } = REASONS[reason];
    return losers.length !== 1 ? other : hasLost ? you : one(losers[0]);
  }
  const own = capital(gameText(reason));
  return /[.!?。！？]$/.test(own) ? own : trc("a whole sentence", "{words}.", { words: own });
}
