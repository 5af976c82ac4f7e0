/** The workbench page. It keeps the story, and asks the server what the rules make of it. */

import { byId, setText } from "../../site/dom.js";
import { Screen } from "./screen.js";
import { Story } from "./story.js";
import { Stopwatch } from "./time.js";

/** @import {Entry, Reply} from "./types.js" */

const POLL_MS = 300;
const BOT_PAUSE_MS = 350;
/** No longer, since `setTimeout` cannot wait for weeks. */
const LONGEST_WAIT_MS = 60_000;
const OFFLINE = "Not connected. Is turnhall dev still running?";

/** @type {Set<number>} */
const bots = new Set();
const screen = new Screen(
  { take: (step) => take([step]), bots, onBots: () => toggle(run, true) },
  change,
);
const saved = byId("saved");
const key = document.body.dataset.game ?? "";
const story = Story.recall(key);
const stopwatch = new Stopwatch();
/** @type {Reply | undefined} */
let reply;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let running = false;
let timer = 0;

/**
 * Ask the server, one request at a time. Each starts from the story that the last one left.
 * @param {() => Entry[]} prepare Edits the story, and gives the steps to take from there.
 * @returns {Promise<boolean>} Whether the steps were played.
 */
function ask(prepare) {
  const asked = queue.then(() => send(prepare()));
  queue = asked.catch(console.error);
  return asked;
}

/** @param {Entry[]} asked */
async function send(asked) {
  const started = performance.now();
  const seconds = stopwatch.take();
  const wait = seconds > 0 && reply?.match?.timers.length ? [{ kind: "wait", seconds }] : [];
  const steps = [...(story.log.length > 0 ? [] : [{ kind: "first_joins" }]), ...wait, ...asked];
  // A new move goes after the entries that still replay.
  const at = steps.length > 0 ? Math.min(story.at, reply?.match?.length ?? story.at) : story.at;
  const level = byId("level", HTMLSelectElement).value;
  const { settings, waited } = story;
  const body = JSON.stringify({ ...settings, ...story.wayTo(at), waited, steps, level });
  const response = await fetch("/show", { method: "POST", body }).catch(() => null);
  if (!response?.ok) return false;
  /** @type {Reply} */
  const next = await response.json();
  if (reply && reply.version !== next.version) {
    setText(saved, `Reloaded at ${new Date().toLocaleTimeString()}`);
  }
  reply = next;
  story.add(at, next.added);
  story.keep(next.kept);
  if (next.fault || /^(The bot|Time)/.test(next.refusal ?? "")) run(false);
  if (next.match) {
    next.match.events = story.eventsUpTo(next.match.length);
    story.waited = next.match.waited;
    for (const pending of next.match.timers) pending.still = !stopwatch.isRunning;
  }
  await screen.show(next, story);
  schedule(performance.now() - started);
  const isAtTheEnd = next.match?.length === at + next.added.length;
  return next.added.length > 0 && isAtTheEnd && !next.refusal;
}

/** @param {Entry[]} steps */
function take(steps) {
  return ask(() => steps);
}

/** Go elsewhere in the story. Bots and time wait, unless it is to a new match. */
function change(/** @type {(story: Story) => void} */ edit) {
  ask(() => {
    edit(story);
    if (story.log.length > 0) run(false);
    stopwatch.take();
    return [];
  });
}

/** Start or stop the bots, and time with them. @param {boolean} on */
function run(on) {
  running = on;
  setText(byId("run"), on ? "Pause" : "Run");
  // In a realtime game, it is the ticks that make time pass.
  runTime(on && !reply?.game?.tick_seconds);
}

/** @param {boolean} on */
function runTime(on) {
  stopwatch.run(on);
  setText(byId("flow"), on ? "Pause time" : "Run time");
  schedule(0);
}

/** Start or stop something, and draw the countdowns as running or still. */
function toggle(/** @type {(on: boolean) => void} */ what, /** @type {boolean} */ on) {
  what(on);
  if (reply?.match?.timers.length) take([]);
}

/** What happens next by itself: bots' moves, and then a tick if the game has them. */
function dueSteps() {
  const { game, match } = reply ?? {};
  if (!(running && game && match) || match.outcome) return [];
  const steps = movers().filter(({ seat }) => bots.has(seat));
  return game.tick_seconds ? [...steps, { kind: "tick" }] : steps.slice(0, 1);
}

/** A bot's step for each seat that has a move. */
function movers() {
  const { active = [], viewers = [] } = reply?.match ?? {};
  return active
    .filter((seat) => viewers[seat].moves?.length)
    .map((seat) => ({ kind: "bot", seat }));
}

/** @param {number} spent The milliseconds that the last step took. */
function schedule(spent) {
  clearTimeout(timer);
  const tick = reply?.game?.tick_seconds;
  const waits = dueSteps().length > 0 ? [tick ? tick * 1000 : BOT_PAUSE_MS] : [];
  const pending = stopwatch.isRunning && reply?.match?.timers[0];
  if (pending) waits.push(Math.min(pending.left * 1000, LONGEST_WAIT_MS));
  if (waits.length > 0) timer = setTimeout(() => ask(dueSteps), Math.min(...waits) - spent);
}

async function watchFiles() {
  let asked = reply?.version;
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const version = await fetch("/version").then(
      (response) => response.text(),
      () => null,
    );
    if (version === null) setText(saved, OFFLINE);
    else if (saved.textContent === OFFLINE) setText(saved, "");
    // Not awaited: if the rules hang, it is this loop that notices the save that frees them.
    if (version && version !== asked && version !== reply?.version) take([]);
    asked = version ?? undefined;
  }
}

const shownAt = () => reply?.match?.length ?? story.at;
byId("first").onclick = () => change(() => story.seek(0));
byId("back").onclick = () => change(() => story.seek(shownAt() - 1));
byId("forward").onclick = () => change(() => story.seek(shownAt() + 1));
byId("last").onclick = () => change(() => story.seek(Infinity));
byId("replay").onclick = () => change(() => story.replay());
byId("tick").onclick = () => take([{ kind: "tick" }]);
byId("flow").onclick = () => toggle(runTime, !stopwatch.isRunning);
byId("next-timer").onclick = () => take([{ kind: "next_timer" }]);
byId("skipping").onsubmit = (event) => {
  event.preventDefault();
  take([{ kind: "wait", seconds: byId("seconds", HTMLInputElement).valueAsNumber }]);
};
byId("bot").onclick = () => ask(() => movers().slice(0, 1));
byId("run").onclick = () => {
  // With no seat marked, there would be nothing to run: so bots take them all.
  if (!running && bots.size === 0 && !reply?.game?.tick_seconds) {
    for (const box of byId("viewers").querySelectorAll("input")) box.click();
  } else {
    toggle(run, !running);
  }
};
addEventListener("pagehide", () => story.remember(key));

take([]);
watchFiles();
