/** The workbench page. It keeps the story, and asks the server what the rules make of it. */

import { byId, setText } from "../../site/dom.js";
import { Screen } from "./screen.js";
import { Story } from "./story.js";

/** @import {Entry, Reply} from "./types.js" */

const POLL_MS = 300;
const BOT_PAUSE_MS = 350;
const OFFLINE = "Not connected. Is turnhall dev still running?";

/** @type {Set<number>} */
const bots = new Set();
const screen = new Screen({ take: (step) => take([step]), bots, onBots: () => run(true) }, change);
const saved = byId("saved");
const key = document.body.dataset.game ?? "";
const story = Story.recall(key);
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

/** @param {Entry[]} steps */
async function send(steps) {
  const started = performance.now();
  // A new move goes after the entries that still replay.
  const at = steps.length > 0 ? Math.min(story.at, reply?.match?.length ?? story.at) : story.at;
  const level = byId("level", HTMLSelectElement).value;
  const body = JSON.stringify({ ...story.settings, ...story.wayTo(at), steps, level });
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
  if (next.match) next.match.events = story.eventsUpTo(next.match.length);
  await screen.show(next, story);
  if (next.fault || next.refusal?.startsWith("The bot")) run(false);
  schedule(performance.now() - started);
  return next.added.length > 0 && next.match?.length === at + next.added.length;
}

/** @param {Entry[]} steps */
function take(steps) {
  return ask(() => steps);
}

/** Go elsewhere in the story. Bots wait, unless it is to a new match. */
function change(/** @type {(story: Story) => void} */ edit) {
  ask(() => {
    edit(story);
    if (story.log.length > 0) run(false);
    return [];
  });
}

/** @param {boolean} on */
function run(on) {
  running = on;
  setText(byId("run"), on ? "Pause" : "Run");
  schedule(0);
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
  if (dueSteps().length === 0) return;
  const tick = reply?.game?.tick_seconds;
  timer = setTimeout(() => ask(dueSteps), (tick ? tick * 1000 : BOT_PAUSE_MS) - spent);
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
byId("bot").onclick = () => ask(() => movers().slice(0, 1));
byId("run").onclick = () => {
  // With no seat marked, there would be nothing to run: so bots take them all.
  if (!running && bots.size === 0 && !reply?.game?.tick_seconds) {
    for (const box of byId("viewers").querySelectorAll("input")) box.click();
  } else {
    run(!running);
  }
};
addEventListener("pagehide", () => story.remember(key));

take([]);
watchFiles();
