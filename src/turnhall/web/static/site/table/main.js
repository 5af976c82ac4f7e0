/** The table page. */

/** @import {State} from "../../client/types.js" */
/** @import {Command, Scene} from "./scene.js" */
import { siteText, tr } from "turnhall/language.js";
import { set } from "turnhall/svg.js";
import { offerCallBack } from "../app/device.js";
import { inOwnZone } from "../dates.js";
import { byId, repaint, setText } from "../dom.js";
import { disc } from "../marks.js";
import { offerToReportMatch } from "../moderation/report.js";
import { attempt, followName, given, toast } from "../page.js";
import { isMuted, setMuted, sound } from "../sound.js";
import { settingsLine, unratedNote } from "../words.js";
import { Actions } from "./actions.js";
import { Alerts } from "./alerts.js";
import { Chat } from "./chat.js";
import { Confirm } from "./confirm.js";
import { showDice } from "./dice.js";
import { Ending } from "./ending.js";
import { follow } from "./follow.js";
import { Host } from "./host.js";
import { Hurry } from "./hurry.js";
import { Late } from "./late.js";
import { Offers } from "./offers.js";
import { Past } from "./past.js";
import { Room } from "./room.js";
import { pointsBadge } from "./series.js";
import { dropStaleQuestion } from "./slips.js";
import { status } from "./status.js";
import { TournamentTable } from "./tournament.js";
import { Undo } from "./undo.js";

/** A move that is answered sooner than this needs no word. */
const LATE_MS = 1000;
/** A browser's own bars never cover this much of the page. */
const KEYBOARD_PIXELS = 120;
const TOO_LATE = tr("The match moved on just before your move arrived.");

/** @type {Set<object>} Moves that are drawn on the board, and still have no answer. */
const unanswered = new Set();
/** @type {{state: State, move: unknown} | null} The newest move, and the state it was made in. */
let lastMove = null;
/** @type {string | null | undefined} The match that the page last showed, or null for none. */
let lastMatch;

/** @type {Command} */
const command = (type, fields) => attempt(() => host.command(type, fields));

const room = new Room(given.table, command);
const actions = new Actions(command);
const offers = new Offers(command);
const chat = new Chat(given.table);
const late = new Late();
const alerts = new Alerts();
const ending = new Ending();
const tournament = new TournamentTable();
const confirm = new Confirm();
const past = new Past(() => render());

const { watch, render } = follow({
  words(scene, prompt, record) {
    const { headline, detail } = status(scene, prompt, unanswered.size > 0);
    const note = scene.table.rated && record ? unratedNote(record, scene.me) : "";
    return { headline, detail: `${detail} ${note}`.trim() };
  },
  show(scene, words, record) {
    set(byId("match"), {
      "data-status": scene.state.status,
      "data-seats": scene.table.seats,
      "data-crowded": isCrowded(scene),
      "data-mine": scene.myTurn,
      "data-parked": scene.parked,
      "data-running": !(scene.gathering || scene.parked || scene.state.outcome),
    });
    showFacts(scene);
    followName(scene.mine[0]?.user);
    showDice(scene, record?.seed);
    for (const part of [past, confirm, ending, tournament]) part.show(scene);
    for (const part of [room, host, late, offers, actions, undo, hurry, chat]) part.show(scene);
    if (past.isLooking) confirm.cancel();
    showOwnMark(scene);
    const finished = scene.state.outcome ? scene.state.match : null;
    offerToReportMatch(byId("report-match"), finished, scene.table.players);
    dropStaleQuestion();
    alerts.show(scene, words);
    const isWaiting = scene.me !== null && !scene.myTurn && !scene.state.outcome;
    if (isWaiting && scene.table.clock?.days) offerCallBack(byId("call-back"));
    // On a phone, Start and Rematch are far below where the board appears.
    const { match } = scene.state;
    if (match && lastMatch !== undefined && match !== lastMatch) scrollTo(0, 0);
    lastMatch = match;
  },
  play,
  past,
  retitled: () => alerts.retitle(),
  refused({ code, message }) {
    // A key pressed just as the match moved on is no mistake, and the board shows what happened.
    if (!isOvertaken(code)) toast(inOwnZone(siteText(message)));
    else if (lastMove?.state.timers && !given.game.tick_seconds) toast(TOO_LATE, "good");
  },
  gone() {
    for (const id of ["room", "late", "actions", "offers", "chat", "steps"]) byId(id).hidden = true;
  },
});
const host = new Host(watch);
const undo = new Undo(watch);
const hurry = new Hurry(watch);

/** @type {import("turnhall/types.js").Play} */
async function play(move, manner) {
  if (past.isLooking) return false;
  const isMeant = manner?.confirm === false || confirm.ask(move);
  if (isMeant !== true && !(await isMeant)) return false;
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

/** Whether the list of players is too long to go above a phone's board. @param {Scene} scene */
function isCrowded({ table, state }) {
  return table.seats > (state.clocks ? 6 : 4);
}

/** On a phone, the player's own disc and points are by their clock. @param {Scene} scene */
function showOwnMark({ table, state: { seat }, players }) {
  const parts =
    seat === null
      ? []
      : [disc(players[seat].colour, seat), pointsBadge(table.players[seat]?.points)];
  repaint(byId("own-mark"), parts);
}

/** @param {Scene} scene */
function showFacts({ game, table }) {
  setText(byId("settings"), settingsLine(table, game));
  byId("spectators").hidden = table.spectators === 0;
  setText(byId("spectator-count"), `${table.spectators}`);
}

// A phone's keyboard slides the page up without scrolling it, and would take the clocks along and
// cover the notices and the player's own clock.
function followKeyboard() {
  const seen = visualViewport?.scale === 1 ? visualViewport : { offsetTop: 0, height: innerHeight };
  const covered = Math.max(0, innerHeight - seen.offsetTop - seen.height);
  byId("match").style.setProperty("--slid", `${seen.offsetTop}px`);
  set(byId("match"), { "data-typing": covered > KEYBOARD_PIXELS });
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
