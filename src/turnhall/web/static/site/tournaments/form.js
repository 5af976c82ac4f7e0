/** The form by which a user holds a tournament. */

/** @import {Clock} from "../../client/types.js" */
/** @import {Game} from "../page.js" */
/** @import {System} from "./types.js" */
import { tr, trc, trn } from "turnhall/language.js";
import { fill, html } from "turnhall/svg.js";
import { byId } from "../dom.js";
import { clockRow } from "../home/clock.js";
import { chips, option } from "../home/controls.js";
import { attempt, client, given } from "../page.js";
import { optionFields } from "../schema.js";
import { tournamentPath } from "./paths.js";
import { DAY, HOUR, lengthOfTime, MINUTE, SYSTEMS, titleOf } from "./words.js";

/** What each pace offers, in seconds, and what it starts with. */
const PACES = {
  live: {
    durations: [...[10, 20, 30, 45, 60, 90].map((n) => n * MINUTE), 2 * HOUR, 4 * HOUR, DAY],
    breaks: [5, 15, 30, ...[1, 2, 5, 10, 30].map((n) => n * MINUTE), HOUR, DAY, 7 * DAY],
    usual: { duration: HOUR, pause: 5 },
  },
  days: {
    durations: [7, 14, 30, 60, 90].map((n) => n * DAY),
    breaks: [5, HOUR, DAY, 3 * DAY, 7 * DAY],
    usual: { duration: 30 * DAY, pause: 5 },
  },
};
const DAYS_A_MOVE = [1, 2, 3, 5, 7, 14];
const MOST_ROUNDS = 25;
const MOST_CHIPS = 6;
const FURTHEST_START = 90 * DAY;
const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** @type {Game[]} */
const games = given.games;
/** The device's clock may be wrong. */
const skew = given.now - Date.now() / 1000;
const form = byId("hold", HTMLFormElement);
const name = byId("name", HTMLInputElement);
const time = html("input", { id: "time", type: "datetime-local", required: true });

const chosen = {
  ...usualFor(games.find((game) => game.name === given.first_game) ?? games[0]),
  ...PACES.live.usual,
  system: /** @type {System} */ ("arena"),
  days: 2,
  rounds: /** @type {number | null} */ (null),
  isScheduled: true,
  weekly: false,
  public: true,
  rated: false,
  programs: false,
};

/** The choices that start again with each game. @param {Game} game */
function usualFor(game) {
  const usual = game.usual_clock?.days ? null : game.usual_clock;
  return {
    game,
    seats: game.seat_counts.find((count) => count > 1) ?? 2,
    clock: /** @type {Clock} */ (usual ?? liveClocks(game)[0] ?? { initial: 600, increment: 5 }),
    options: /** @type {Record<string, unknown>} */ ({}),
  };
}

/** @param {Game} game */
function liveClocks({ clocks, race }) {
  return clocks.filter(({ days, per_turn }) => !days && !(race && per_turn));
}

let wantsDays = false;
const isByDays = () => wantsDays && !chosen.game.tick_seconds;

/** The game's options, without its live timers if it is played by days. */
function fields() {
  return optionFields(chosen.game.options).filter(({ live }) => live === undefined || !isByDays());
}

/** @param {import("../schema.js").Field} field */
function optionValue({ name, live, usual }) {
  return name in chosen.options ? chosen.options[name] : (live ?? usual);
}

/** @param {Partial<typeof chosen>} changes */
function change(changes) {
  const wasByDays = isByDays();
  Object.assign(chosen, changes);
  if (isByDays() !== wasByDays) Object.assign(chosen, pace().usual);
  draw();
}

const pace = () => PACES[isByDays() ? "days" : "live"];

/**
 * A row that chooses one of many values.
 * @template T
 * @param {string} id
 * @param {string} title
 * @param {[T, string][]} choices
 * @param {T} value
 * @param {(value: T) => void} choose
 */
function menu(id, title, choices, value, choose) {
  const items = choices.map(([each, label]) => html("option", { selected: each === value }, label));
  const select = html("select", { id, "data-key": id }, items);
  select.onchange = () => choose(choices[select.selectedIndex][0]);
  return html("div", { class: "row" }, html("label", { for: id }, title), select);
}

/**
 * A row that chooses between two things.
 * @param {"isScheduled" | "weekly" | "public" | "rated" | "programs"} key
 * @param {string} title
 * @param {string[]} labels For false, and for true.
 * @param {string | false} [hint]
 */
function either(key, title, labels, hint) {
  const choices = labelled([false, true], (value) => labels[Number(value)]);
  return chips(key, title, choices, chosen[key], (value) => change({ [key]: value }), hint);
}

/**
 * @template T
 * @param {T[]} values
 * @param {(value: T) => string} label
 * @returns {[T, string][]}
 */
function labelled(values, label) {
  return values.map((value) => [value, label(value)]);
}

function systemTiles() {
  return Object.entries(SYSTEMS).map(([key, { name, about }]) => {
    const system = /** @type {System} */ (key);
    const input = html("input", {
      type: "radio",
      name: "system",
      checked: system === chosen.system,
      "aria-label": name,
      "aria-describedby": `about-${system}`,
      "data-key": system,
      onchange: () => change({ system }),
    });
    const words = [html("b", {}, name), html("small", { id: `about-${system}` }, about)];
    return html("label", {}, input, html("span", { class: "choice" }, words));
  });
}

function matchRows() {
  const { game, seats } = chosen;
  const counts = game.seat_counts.filter((count) => count > 1).toSorted((a, b) => a - b);
  const titles = labelled(games, ({ title }) => title);
  const stakes = [tr("Casual"), tr("Rated")];
  const ending = tr("Choose options under which a match ends by itself.");
  return [
    games.length > 1 && menu("game", tr("Game"), titles, game, (each) => change(usualFor(each))),
    counts.length > 1 &&
      (counts.length > MOST_CHIPS ? menu : chips)(
        "seats",
        tr("Players at a table"),
        labelled(counts, String),
        seats,
        (count) => change({ seats: count }),
      ),
    ...(game.tick_seconds ? [] : clockRows()),
    !game.fewest_players &&
      either("rated", tr("Stakes"), stakes, chosen.rated && tr("Guests cannot enter.")),
    ...fields().map((field) =>
      option(field, optionValue(field), (value) => {
        chosen.options[field.name] = value;
      }),
    ),
    Boolean(game.fewest_players) && html("p", { class: "muted" }, ending),
  ];
}

function clockRows() {
  const paces = labelled([false, true], (days) =>
    days ? tr("Correspondence") : trc("pace", "Live"),
  );
  const days = labelled(DAYS_A_MOVE, (count) => trn("{count} day", "{count} days", count));
  /** @param {Clock | null} clock */
  const setClock = (clock) => Object.assign(chosen, { clock });
  return [
    chips("pace", tr("Pace"), paces, wantsDays, (value) => {
      wantsDays = value;
      change(pace().usual);
    }),
    wantsDays
      ? chips("clock", tr("Time for a move"), days, chosen.days, (each) => change({ days: each }))
      : clockRow(liveClocks(chosen.game), chosen.clock, setClock, {
          byDays: false,
          untimed: false,
        }),
  ];
}

function scheduleRows() {
  const { system, isScheduled } = chosen;
  const durations = labelled(pace().durations, lengthOfTime);
  const counts = Array.from({ length: MOST_ROUNDS }, (_, at) => at + 1);
  const rounds = labelled([null, ...counts], (n) => (n ? `${n}` : tr("To suit the entrants")));
  const pauses = labelled(pace().breaks, lengthOfTime);
  const pause = system === "arena" ? tr("Break between matches") : tr("Break between rounds");
  const zone = tr("In your time zone, {zone}.", { zone: ZONE.replaceAll("_", " ") });
  const label = html("label", { for: "time" }, tr("Date and time"));
  return [
    either("isScheduled", trc("noun", "Start"), [tr("When I say"), tr("At a set time")]),
    isScheduled && html("div", { class: "row" }, label, time, html("small", {}, zone)),
    isScheduled && either("weekly", tr("How often"), [tr("Once"), tr("Every week")]),
    system === "arena" &&
      menu("duration", tr("Length"), durations, chosen.duration, (n) => change({ duration: n })),
    system === "swiss" &&
      menu("rounds", tr("Rounds"), rounds, chosen.rounds, (n) => change({ rounds: n })),
    menu("pause", pause, pauses, chosen.pause, (n) => change({ pause: n })),
  ];
}

function entryRows() {
  const listed = chosen.public
    ? tr("It is listed for everyone.")
    : tr("Only those with its link can find it.");
  const programs = chosen.programs && tr("Programs enter with accounts of their own.");
  return [
    either("public", tr("Entry"), [tr("By link"), trc("tournament", "Public")], listed),
    either("programs", tr("Programs"), [tr("Not allowed"), tr("Allowed")], programs),
  ];
}

function draw() {
  const focused = document.activeElement?.getAttribute("data-key");
  const { game, system } = chosen;
  name.placeholder = titleOf({ name: null, system, game: game.name }, game);
  fill(byId("systems"), systemTiles());
  fill(byId("match-rows"), matchRows());
  fill(byId("schedule-rows"), scheduleRows());
  fill(byId("entry-rows"), entryRows());
  const again = focused && form.querySelector(`[data-key="${CSS.escape(focused)}"]`);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

const now = () => Date.now() / 1000 + skew;
const startsIn = () => new Date(time.value).getTime() / 1000 - now();

/** As a `datetime-local` field writes it. @param {number} seconds */
function localTime(seconds) {
  const offset = new Date(seconds * 1000).getTimezoneOffset() * MINUTE;
  return new Date((seconds - offset) * 1000).toISOString().slice(0, 16);
}

/** The fields of the `create_tournament` request. */
function terms() {
  const { game, system, seats, rounds, duration, isScheduled, programs } = chosen;
  const unusual = fields().filter((field) => optionValue(field) !== field.usual);
  const weekly = isScheduled && chosen.weekly;
  const clock = isByDays() ? { days: chosen.days } : chosen.clock;
  return {
    name: name.value,
    game: game.name,
    system,
    seats,
    options: Object.fromEntries(unusual.map((field) => [field.name, optionValue(field)])),
    clock: game.tick_seconds ? null : clock,
    rated: chosen.rated && !game.fewest_players,
    rounds,
    duration,
    starts_in: isScheduled ? Math.max(0, startsIn()) : null,
    break_seconds: chosen.pause,
    public: chosen.public,
    programs,
    weekly,
    time_zone: weekly ? ZONE : null,
  };
}

/** @param {string} message */
const refuse = (message) => fill(byId("refusal"), html("p", { class: "bad" }, message));

form.onsubmit = async (event) => {
  event.preventDefault();
  if (form.ariaBusy) return;
  if (chosen.isScheduled && startsIn() < 0) return refuse(tr("That time to start has passed."));
  form.ariaBusy = "true";
  const hold = async () => {
    const { id } = await client.ask("create_tournament", terms());
    location.assign(tournamentPath(id));
  };
  if (!(await attempt(hold, refuse))) form.ariaBusy = null;
};

// The first quarter of an hour that is at least ten minutes away.
time.value = localTime(Math.ceil((now() + 10 * MINUTE) / (15 * MINUTE)) * 15 * MINUTE);
time.max = localTime(now() + FURTHEST_START);
draw();
