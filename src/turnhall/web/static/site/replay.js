/** The replay page. */

/** @import {Entry, Frame} from "./frames.js" */
import { siteText, tr, trc } from "turnhall/language.js";
import { fill, html, set } from "turnhall/svg.js";
import { words } from "turnhall/words.js";
import { Refusal } from "../client/client.js";
import { mountBoard } from "./board.js";
import { reportOnDice } from "./dice/report.js";
import { byId, icon, repaint, setText } from "./dom.js";
import { standing, stateOf } from "./frames.js";
import { lineClass, lineNumber, lineParts, needsNames, spoken } from "./lines.js";
import { loadMarks } from "./marks.js";
import { offerToReportMatch } from "./moderation/report.js";
import { announce, attempt, client, copy, given, insist } from "./page.js";
import { seatRows } from "./seats.js";
import { seatedAt } from "./stays.js";
import { named, result, settingsLine, unratedNote } from "./words.js";

const STEP_MS = 800;
/** Browsers limit how often a page may rewrite its address. */
const ADDRESS_MS = 150;
/** A record's entries that are not moves. @type {Record<string, string>} */
const ENTRIES = {
  resign: trc("log entry", "resign"),
  abandon: trc("log entry", "abandon"),
  timeout: trc("log entry", "timeout"),
  draw: trc("log entry", "draw"),
  abort: trc("log entry", "abort"),
  join: trc("log entry", "join"),
  skip: trc("log entry", "skip"),
  deadline: trc("log entry", "deadline"),
  timer: trc("log entry", "timer"),
};

const { game, record, seat, revisions } = given;
const seated = seatedAt(record, Number.MAX_SAFE_INTEGER);
const players = named(seated, game);
const byName = needsNames(players.length, "stays" in record);
const slider = byId("slider", HTMLInputElement);
/** @type {Frame[]} */
const frames = [];
/** @type {HTMLElement[][]} The move list's buttons, by frame. */
const buttons = [];
let listed = 0;
let at = -1;
let autoplay = 0;
let addressing = 0;

const ending = result(record.outcome, players);
setText(byId("headline"), ending.headline);
setText(byId("detail"), `${ending.detail} ${record.rated ? unratedNote(record) : ""}`.trim());
setText(byId("settings"), settingsLine(record, game));
offerToReportMatch(byId("report-match"), record.id, record.stays ?? record.players);
const board = await mountBoard(game, record.options, async () => false, record.id);
await loadMarks();

/** Those whom a frame's events speak of. @param {Frame} frame */
const castOf = ({ ply }) => (record.stays ? named(seatedAt(record, ply, true), game) : players);

/** @param {Frame} frame */
const linesOf = (frame) =>
  (frame.events ?? []).flatMap(
    ({ event }) => board.describe(event, { players: castOf(frame) }) ?? [],
  );

/** @param {Frame} frame */
function add(frame) {
  const index = frames.push(frame) - 1;
  const rows = linesOf(frame).map((line, nth) => {
    const number = lineNumber(nth === 0 && frame.ply > 0 && !game.tick_seconds && ++listed);
    const attributes = { tabindex: -1, onclick: () => seek(index) };
    const button = html("button", attributes, number, lineParts(line, castOf(frame), byName));
    byId("moves").append(html("li", { class: lineClass(line) }, button));
    return button;
  });
  buttons.push(rows);
}

/** @param {number} index */
function show(index) {
  const next = Math.max(0, Math.min(index, frames.length - 1));
  if (next === at) return;
  const frame = frames[next];
  const { outcome = null, active = [] } = frame;
  const origin = revisions && !revisions.includes(frame.revision) ? "foreign" : "stored";
  const present = seatedAt(record, frame.ply);
  board.update(stateOf(frame, seat, named(present, game), at >= 0 && next === at + 1), origin);
  const awaited = active.filter((other) => !frame.excused?.includes(other));
  const facts = { active: game.tick_seconds ? [] : awaited, outcome, seat_names: frame.seat_names };
  repaint(byId("seats"), seatRows(present, facts));

  for (const button of buttons[at] ?? []) button.ariaCurrent = null;
  for (const button of buttons[next]) button.ariaCurrent = "step";
  const box = byId("moves-box");
  const row = buttons.findLast((rows, nth) => nth <= next && rows.length > 0)?.[0];
  box.scrollTop = row ? row.offsetTop - box.clientHeight / 2 : 0;

  const place = tr("Step {step} of {steps}", { step: next, steps: frames.length - 1 });
  const said = linesOf(frame).map((line) => spoken(line, castOf(frame)));
  set(slider, { max: frames.length - 1, "aria-valuetext": [place, ...said].join(". ") });
  slider.valueAsNumber = next;
  setText(byId("place"), `${next} / ${frames.length - 1}`);
  if (at >= 0 && !autoplay && document.activeElement !== slider) announce(said.join(". ") || place);
  at = next;
  clearTimeout(addressing);
  addressing = setTimeout(() => history.replaceState(null, "", address()), ADDRESS_MS);
}

function address() {
  const url = new URL(location.href);
  for (const notice of ["expired", "unreviewable"]) url.searchParams.delete(notice);
  if (seat !== null) url.searchParams.set("seat", seat);
  url.searchParams.set("ply", `${frames[at].ply}`);
  return url;
}

/** @param {number} index */
function seek(index) {
  play(false);
  show(index);
}

/** Step the replay forward. In a realtime game, the moves between two ticks take no time. */
function advance() {
  if (at === frames.length - 1) return play(false);
  do show(at + 1);
  while (frames[at].instant && at < frames.length - 1);
}

/** @param {boolean} on */
function play(on) {
  clearInterval(autoplay);
  if (on && at === frames.length - 1) show(0);
  const pace = game.tick_seconds ? game.tick_seconds * 1000 : STEP_MS;
  autoplay = on ? setInterval(advance, pace) : 0;
  fill(
    set(byId("auto"), { "aria-label": on ? tr("Pause") : trc("a replay", "Play") }),
    icon(on ? "pause" : "play"),
  );
}

/** @type {Record<string, () => void>} */
const STEPS = {
  first: () => seek(0),
  previous: () => seek(at - 1),
  auto: () => play(!autoplay),
  next: () => seek(at + 1),
  last: () => seek(frames.length - 1),
};
/** @type {Record<string, string>} */
const KEYS = { Home: "first", ArrowLeft: "previous", " ": "auto", ArrowRight: "next", End: "last" };

/** @param {KeyboardEvent} event */
function press(event) {
  const { key, target, altKey, ctrlKey, metaKey } = event;
  if (!(key in KEYS) || altKey || ctrlKey || metaKey || event.defaultPrevented) return;
  const own = key === " " ? "button, summary, select" : "select";
  if (target instanceof Element && target.closest(own)) return;
  event.preventDefault();
  STEPS[KEYS[key]]();
}

/**
 * List the moves from the record, for a match from 0.1.0 that has no stored views.
 * @param {string} why
 */
async function listRecord(why) {
  board.destroy();
  const style = { display: "grid", "place-content": "center", height: "100%", padding: "1rem" };
  fill(byId("board"), html("p", { class: "muted", style }, why));
  set(byId("match"), { style: { "--narrow": 3.5 } });
  for (const part of document.querySelectorAll(".stepping, .slider, #review")) part.remove();
  fill(byId("copy-link"), icon("link"), tr("Link"));
  byId("copy-link").onclick = () => copy(location.href);
  repaint(byId("seats"), seatRows(seated, { active: [], outcome: record.outcome }));
  listed = 0;
  /** @type {{log: Entry[] | null}} */
  const { log } = await insist(() => client.ask("record", { match: record.id }));
  const done = standing(log ?? []).filter(({ kind }) => kind !== "tick");
  const rows = done.map(({ kind, seat, move }) => {
    const line = {
      seat,
      text: kind === "move" ? words(move, players, game.name) : (ENTRIES[kind] ?? kind),
    };
    const number = lineNumber(kind === "move" && ++listed);
    return html("li", { class: lineClass(line) }, number, lineParts(line, players));
  });
  byId("moves").replaceChildren();
  for (const row of rows) byId("moves").append(row);
}

await attempt(async () => {
  await replay().catch((error) => {
    if (!(error instanceof Refusal && error.code === "not_found")) throw error;
    frames.length = 0;
    return listRecord(siteText(error.message));
  });
  if (game.has_chance) await reportOnDice(frames, seek);
});

async function replay() {
  /** @type {string | null | undefined} */
  let cursor;
  do {
    /** @type {{items: Frame[], next: string | null}} */
    const page = await insist(() => client.ask("replay", { match: record.id, seat, cursor }));
    for (const frame of page.items) add(frame);
    cursor = page.next;
  } while (cursor);

  const ply = Number.parseInt(new URLSearchParams(location.search).get("ply") ?? "", 10);
  const linked = frames.findIndex((frame) => frame.ply >= ply);
  show(linked < 0 ? frames.length - 1 : linked);
  for (const [id, step] of Object.entries(STEPS)) byId(id).onclick = step;
  addEventListener("keydown", press);
  slider.oninput = () => seek(slider.valueAsNumber);
  byId("copy-link").onclick = () => copy(address().href, { done: tr("Link to this step copied.") });
  document.getElementById("viewer")?.addEventListener("change", () => {
    const url = address();
    url.searchParams.set("seat", byId("viewer", HTMLSelectElement).value);
    location.replace(url);
  });
}
