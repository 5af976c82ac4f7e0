/** The table page. Whatever arrives, every part is shown the newest whole scene. */

/** @import {Happening, State} from "../../client/types.js" */
/** @import {Command, Scene} from "./scene.js" */
import { set } from "turnhall/svg.js";
import { byId, setText } from "../dom.js";
import { loadMarks } from "../marks.js";
import { attempt, client, given, toast, whenOffline } from "../page.js";
import { isMuted, setMuted, sound } from "../sound.js";
import { settingsLine, unratedNote } from "../words.js";
import { Actions } from "./actions.js";
import { Alerts } from "./alerts.js";
import { Chat } from "./chat.js";
import { Clocks } from "./clocks.js";
import { Edition } from "./edition.js";
import { Late } from "./late.js";
import { Match } from "./match.js";
import { Offers } from "./offers.js";
import { Players } from "./players.js";
import { Room } from "./room.js";
import { agree, sceneOf } from "./scene.js";
import { dropStaleQuestion } from "./slips.js";
import { status } from "./status.js";
import { Undo } from "./undo.js";

/** A move that is answered sooner than this needs no word. */
const LATE_MS = 1000;
const TOO_LATE = "The match moved on just before your move arrived.";

/** @type {Match | null} */
let match = null;
/** @type {Happening[]} Events that no scene has carried yet. */
let unshown = [];
let jumped = false;
/** @type {Set<object>} Moves that are drawn on the board, and still have no answer. */
const unanswered = new Set();
/** @type {{state: State, move: unknown} | null} The newest move, and the state it was made in. */
let lastMove = null;

/** @type {Command} */
const command = (type, fields) =>
  attempt(() => watch.command(type, { ...fields, match: watch.state?.match }));

const room = new Room(given.table, command);
const actions = new Actions(command);
const offers = new Offers(command);
const chat = new Chat(given.table);
const late = new Late();
const players = new Players();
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
    clocks.wind(state, Boolean(watch.table?.parked));
    unshown.push(...state.events);
    jumped ||= jump;
    render();
  },
  refused({ code, message }) {
    // A key pressed just as the match moved on is no mistake, and the board shows what happened.
    if (!isOvertaken(code)) toast(message);
    else if (lastMove?.state.timers && !given.game.tick_seconds) toast(TOO_LATE, "good");
  },
  gone() {
    client.unwatch(watch);
    if (!watch.state?.outcome) setText(byId("headline"), "Table closed");
    byId("expired").hidden = false;
    for (const id of ["room", "late", "actions", "offers", "chat"]) byId(id).hidden = true;
  },
});
const undo = new Undo(watch);

showMarks();

async function showMarks() {
  await loadMarks();
  players.forget();
  render();
}

/** @param {unknown} move */
async function play(move) {
  const sent = {};
  lastMove = watch.state && { state: watch.state, move };
  const timer = setTimeout(() => {
    unanswered.add(sent);
    render();
  }, LATE_MS);
  const accepted = await watch.play(move);
  clearTimeout(timer);
  if (unanswered.delete(sent)) render();
  return accepted;
}

/**
 * Whether a move was refused only because the match had moved on, as when a timer ran out.
 * @param {string} code
 */
function isOvertaken(code) {
  if (code === "not_your_turn" || code === "stale_turn") return true;
  if (!lastMove || lastMove.state.version === watch.state?.version) return false;
  if (code === "forbidden") return watch.state?.seat === null;
  const made = JSON.stringify(lastMove.move);
  return code === "illegal_move" && lastMove.state.moves.some((m) => JSON.stringify(m) === made);
}

function render() {
  const { table, state } = watch;
  if (!table || !state || !agree(table, state) || edition.isComing) return;
  const scene = sceneOf(given.game, table, state);
  const id = scene.gathering ? null : state.match;
  if (id !== (match?.id ?? null)) {
    match?.close();
    match = id ? new Match(scene, play, render) : null;
  }
  const [events, jump] = [unshown, jumped];
  [unshown, jumped] = [[], false];

  const prompt = match?.show(scene, events, jump, edition.isOther ? "stored" : "current");
  const words = status(scene, prompt ?? null, unanswered.size > 0);
  const note = table.rated && match?.record ? unratedNote(match.record, scene.me) : "";
  words.detail = `${words.detail} ${note}`.trim();
  set(byId("match"), {
    "data-status": state.status,
    "data-seats": table.seats,
    "data-crowded": isCrowded(scene),
    "data-mine": scene.myTurn,
    "data-parked": scene.parked,
  });
  setText(byId("headline"), words.headline);
  setText(byId("detail"), words.detail);
  showFacts(scene);
  players.show(scene, match?.record?.players);
  for (const part of [room, late, offers, actions, undo, chat, clocks]) part.show(scene);
  dropStaleQuestion();
  alerts.show(scene, words);
}

/** Whether the list of players is too long to go above a phone's board. @param {Scene} scene */
function isCrowded({ table, state }) {
  return table.seats > (state.clocks ? 6 : 4);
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

// A phone's keyboard slides the page up without scrolling it, and would take the clocks along and
// cover the notices.
function followKeyboard() {
  const seen = visualViewport?.scale === 1 ? visualViewport : { offsetTop: 0, height: innerHeight };
  const covered = Math.max(0, innerHeight - seen.offsetTop - seen.height);
  byId("match").style.setProperty("--slid", `${seen.offsetTop}px`);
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
