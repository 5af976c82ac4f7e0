/** The table page. Whatever arrives, every part is shown the newest whole scene. */

/** @import {Happening, Player} from "../../client/types.js" */
/** @import {Command, Scene} from "./scene.js" */
import { html, set } from "turnhall/svg.js";
import { byId, repaint, setText } from "../dom.js";
import { loadMarks } from "../marks.js";
import { attempt, client, given, toast, whenOffline } from "../page.js";
import { seatRows } from "../seats.js";
import { isMuted, setMuted, sound } from "../sound.js";
import { settingsLine, unratedNote } from "../words.js";
import { Actions } from "./actions.js";
import { Alerts } from "./alerts.js";
import { Chat } from "./chat.js";
import { Clocks } from "./clocks.js";
import { Edition } from "./edition.js";
import { Match } from "./match.js";
import { Offers } from "./offers.js";
import { Room } from "./room.js";
import { sceneOf } from "./scene.js";
import { dropStaleQuestion } from "./slips.js";
import { status } from "./status.js";

/** A move that is answered sooner than this needs no word. */
const LATE_MS = 1000;

/** @type {Match | null} */
let match = null;
/** @type {Happening[]} Events that no scene has carried yet. */
let unshown = [];
let jumped = false;
let drawnSeats = "";
/** @type {Set<object>} Moves that are drawn on the board, and still have no answer. */
const late = new Set();

/** @type {Command} */
const command = (type, fields) =>
  attempt(() => watch.command(type, { ...fields, match: watch.state?.match }));

const room = new Room(given.table, command);
const actions = new Actions(command);
const offers = new Offers(command);
const chat = new Chat(given.table);
const clocks = new Clocks();
const alerts = new Alerts();
const edition = new Edition((isNew) => {
  if (isNew) {
    match?.close();
    match = null;
    alerts.retitle();
    showMarks();
  }
  render();
});
whenOffline(() => clocks.lose());

const watch = client.watch(given.table, {
  table(table) {
    edition.follow(table);
    render();
  },
  state(state, jump) {
    clocks.wind();
    unshown.push(...state.events);
    jumped ||= jump;
    render();
  },
  refused({ code, message }) {
    // A key pressed just as the match moved on is no mistake, and the board shows what happened.
    if (code !== "not_your_turn" && code !== "stale_turn") toast(message);
  },
  gone() {
    client.unwatch(watch);
    if (!watch.state?.outcome) setText(byId("headline"), "Table closed");
    byId("expired").hidden = false;
    for (const id of ["room", "actions", "offers", "chat"]) byId(id).hidden = true;
  },
});

showMarks();

async function showMarks() {
  await loadMarks();
  drawnSeats = "";
  render();
}

/** @param {unknown} move */
async function play(move) {
  const sent = {};
  const timer = setTimeout(() => {
    late.add(sent);
    render();
  }, LATE_MS);
  const accepted = await watch.play(move);
  clearTimeout(timer);
  if (late.delete(sent)) render();
  return accepted;
}

function render() {
  const { table, state } = watch;
  // The two come separately, and a rematch changes who sits where.
  if (!table || !state || table.match !== state.match || edition.isComing) return;
  const scene = sceneOf(given.game, table, state);
  const id = scene.gathering ? null : state.match;
  if (id !== (match?.id ?? null)) {
    match?.close();
    match = id ? new Match(scene, play, render) : null;
  }
  const [events, jump] = [unshown, jumped];
  [unshown, jumped] = [[], false];

  const prompt = match?.show(scene, events, jump, edition.isOther ? "stored" : "current");
  const words = status(scene, prompt ?? null, late.size > 0);
  const note = table.rated && match?.record ? unratedNote(match.record, scene.me) : "";
  words.detail = `${words.detail} ${note}`.trim();
  set(byId("match"), {
    "data-status": state.status,
    "data-mine": scene.myTurn,
    "data-parked": scene.parked,
  });
  setText(byId("headline"), words.headline);
  setText(byId("detail"), words.detail);
  showFacts(scene);
  showSeats(scene);
  for (const part of [room, offers, actions, chat, clocks]) part.show(scene);
  dropStaleQuestion();
  alerts.show(scene, words);
}

/** @param {Scene} scene */
function showFacts({ game, table, gathering }) {
  setText(byId("settings"), settingsLine(table, game));
  byId("spectators").hidden = table.spectators === 0;
  setText(byId("spectator-count"), `${table.spectators}`);
  byId("dice").hidden = gathering || !table.seed_hash || !game.has_chance;
  setText(byId("seed-hash"), table.seed_hash ?? "");
  setText(byId("seed"), match?.record?.seed ?? "Secret until the match is over.");
}

/** @param {Scene} scene */
function showSeats({ game, table, state, oneScreen }) {
  const players = table.players.map((player, seat) => {
    const { rating, rating_change } = match?.record?.players[seat] ?? {};
    return player && rating_change != null ? { ...player, rating, rating_change } : player;
  });
  const active = game.tick_seconds || table.seats === 1 ? [] : state.active;
  // The clocks write into these rows, so comparing the markup would always find a change.
  const facts = JSON.stringify([
    players,
    active,
    state.outcome,
    state.out,
    state.stand_ins,
    table.yours,
    !state.clocks,
  ]);
  if (facts === drawnSeats) return;
  drawnSeats = facts;

  /** @param {Player} player */
  const note = ({ seat, user, left, present }) => {
    if (state.stand_ins.includes(seat)) return "bot";
    if (left) return "left";
    if (!state.outcome && state.out.includes(seat)) return "out";
    if (!user || oneScreen) return null;
    if (table.yours.includes(seat)) return "you";
    return present ? "online" : "away";
  };
  /** @param {number} seat */
  const aside = (seat) =>
    state.clocks && html("span", { class: "clock", id: `clock-${seat}`, role: "timer" });
  repaint(
    byId("seats"),
    seatRows(players, { active, out: state.out, outcome: state.outcome, note, aside }),
  );
}

// A phone's keyboard slides the page up without scrolling it, and would take the clocks along and
// cover the notices.
function followKeyboard() {
  const seen = visualViewport?.scale === 1 ? visualViewport : { offsetTop: 0, height: innerHeight };
  const covered = Math.max(0, innerHeight - seen.offsetTop - seen.height);
  byId("seats").style.setProperty("--slid", `${seen.offsetTop}px`);
  byId("notices").style.setProperty("--covered", `${covered}px`);
}
visualViewport?.addEventListener("scroll", followKeyboard);
visualViewport?.addEventListener("resize", followKeyboard);

const speaker = byId("sound");
set(speaker, { "aria-pressed": !isMuted() });
speaker.onclick = () => {
  setMuted(!isMuted());
  set(speaker, { "aria-pressed": !isMuted() });
  sound("turn");
};
