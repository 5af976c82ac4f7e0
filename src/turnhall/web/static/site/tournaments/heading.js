/** A tournament's terms, how far it has got, and the countdown to what comes next. */

/** @import {Tournament} from "./types.js" */
import { tr, trn } from "turnhall/language.js";
import { html, set } from "turnhall/svg.js";
import { byId, repaint, setText } from "../dom.js";
import { given } from "../page.js";
import { timeLeft } from "../words.js";
import { tournamentPath } from "./paths.js";
import { lengthOfTime, moment, SYSTEMS, stageName, termsLine } from "./words.js";

const TICK_MS = 250;
/** A break that is no longer is hardly one. */
const SHORT_BREAK = 5;

/** When the countdown ends, by `performance.now()`. @type {number | null} */
let deadline = null;

/** @param {Tournament} tournament */
export function showHeading(tournament) {
  const { status, playing, ended, now } = tournament;
  set(byId("tournament"), { "data-status": status });
  setText(byId("terms"), termsLine(tournament, given.games[0]));
  setText(byId("stage-name"), stageName(tournament));
  const inPlay = playing && trn("{count} match in play", "{count} matches in play", playing);
  setText(byId("stage-detail"), ended ? moment(ended) : inPlay || "");
  const [label, at] = awaited(tournament);
  deadline = at && performance.now() + 1000 * (at - now);
  byId("wait").hidden = !at;
  setText(byId("wait-label"), label);
  tick();
  byId("downloads").hidden = tournament.round === 0;
  repaint(
    byId("facts"),
    facts(tournament).map((fact) => fact && html("li", {}, fact)),
  );
}

/** @param {Tournament} tournament @returns {[string, number | null]} */
function awaited({ status, starts_at, ends_at, next_round_at }) {
  if (status === "open") return [tr("Starts in"), starts_at];
  if (status === "over") return ["", null];
  return ends_at ? [tr("Time left"), ends_at] : [tr("Next round in"), next_round_at];
}

/** @param {Tournament} tournament */
function facts(tournament) {
  const { system, seats, break_seconds: pause, programs, weekly, next_week: next } = tournament;
  const hasHeats = seats > 2 && system === "knockout";
  return [
    SYSTEMS[system].about,
    seats > 2 && tr("You score the share of your opponents that you finish above."),
    hasHeats ? tr("The better half of each table goes through.") : SYSTEMS[system].scoring,
    pause > SHORT_BREAK && tr("Each break lasts {time}.", { time: lengthOfTime(pause) }),
    programs && tr("Programs may enter."),
    !tournament.public && tr("Only those with its link can find it."),
    weekly && !next && tr("It is held every week."),
    next && html("a", { href: tournamentPath(next) }, tr("Next week’s tournament")),
  ];
}

function tick() {
  if (deadline === null) return;
  const seconds = Math.ceil((deadline - performance.now()) / 1000);
  setText(byId("wait-time"), timeLeft(seconds).replace(/\.0$/, ""));
}

setInterval(tick, TICK_MS);
