/** Plays a game's showreel: the end of a recent public match, or else a demonstration. */

/** @import {Game} from "./page.js" */
import { tr, trc } from "turnhall/language.js";
import { fill, html, range, reducedMotion, set } from "turnhall/svg.js";
import { icon } from "./dom.js";
import { playerNames } from "./listing.js";
import { base, client } from "./page.js";
import { SmallBoard } from "./small-board.js";
import { recall, remember } from "./storage.js";
import { named } from "./words.js";

const STEP_MS = 1100;
const REALTIME_STEP_MS = 250;
/** The last frame stays for this long. */
const ENDING_MS = 4000;

/**
 * @param {Game} game
 * @param {HTMLElement} picture Where the board goes.
 * @param {HTMLElement} caption Where it is said what this is.
 * @returns {() => void} Stops it.
 */
export function playShowreel(game, picture, caption) {
  const stopping = new AbortController();
  const { signal } = stopping;
  client.ask("showreel", { game: game.name }, signal).then(
    (reel) => signal.aborted || play(game, reel, picture, caption, signal),
    () => {},
  );
  return () => stopping.abort();
}

/**
 * A card for a list of boards. Its showreel is not fetched until it is in sight.
 * @param {Game} game
 */
export function showreelCard(game) {
  const [picture, caption] = [html("div", { class: "picture" }), html("p")];
  const href = `${base}/?game=${encodeURIComponent(game.name)}`;
  const title = html("a", { class: "what", href }, html("b", {}, game.title));
  const sight = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    sight.disconnect();
    playShowreel(game, picture, caption);
  });
  sight.observe(picture);
  return html("li", {}, picture, html("div", { class: "words" }, title, caption));
}

/**
 * @param {Game} game
 * @param {{match: any, options: unknown, seats: number, frames: any[]}} reel
 * @param {HTMLElement} picture
 * @param {HTMLElement} caption
 * @param {AbortSignal} signal
 */
function play(game, { match, options, seats, frames }, picture, caption, signal) {
  if (frames.length === 0) return;
  const nobody = (/** @type {number} */ seat) => ({ seat, bot: "random" });
  const players = named(match?.players ?? range(seats).map(nobody), game);
  const board = new SmallBoard(game, options);
  const toggle = html("button", { type: "button", class: "quiet square small pause" });
  let isPaused = recall("paused", reducedMotion());
  // An empty board would make a poor first sight.
  let at = Math.floor(frames.length * (isPaused ? 0.8 : 0.5));
  let timer = 0;

  function step() {
    if (board.isInSight && !document.hidden) {
      at = (at + 1) % frames.length;
      board.show(frames[at], players);
    }
    wait();
  }

  function wait() {
    const usual = game.tick_seconds ? REALTIME_STEP_MS : STEP_MS;
    if (!isPaused) timer = setTimeout(step, at === frames.length - 1 ? ENDING_MS : usual);
  }

  function label() {
    const name = isPaused ? tr("Move the pieces") : tr("Stop the pieces");
    fill(set(toggle, { "aria-label": name, title: name }), icon(isPaused ? "play" : "pause"));
  }

  toggle.onclick = () => {
    isPaused = !isPaused;
    remember("paused", isPaused);
    clearTimeout(timer);
    label();
    wait();
  };
  signal.onabort = () => {
    clearTimeout(timer);
    board.destroy();
  };
  label();
  fill(picture, board.element, frames.length > 1 && toggle);
  fill(caption, match ? recent(match, game) : demonstration());
  board.show(frames[at], players);
  wait();
}

/** @param {any} match @param {Game} game */
const recent = (match, game) =>
  html(
    "a",
    { href: `${base}/m/${match.id}` },
    html("span", { class: "tag" }, trc("noun", "Replay")),
    " ",
    playerNames(match.players, game),
  );

const demonstration = () => html("span", { class: "tag" }, tr("Demonstration"));
