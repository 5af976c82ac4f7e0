/** Who sits where in the waiting room, team by team. */

/** @import {Player} from "../../client/types.js" */
/** @import {Command, Scene} from "./scene.js" */
import { COLOURS } from "turnhall/colours.js";
import { tr, trn } from "turnhall/language.js";
import { html, range } from "turnhall/svg.js";
import { icon, isolated } from "../dom.js";
import { disc } from "../marks.js";
import { rating, unseen } from "../seats.js";
import { keptRow } from "./invitations.js";

/** With more seats than this, rows are compact and a team's free seats share one. */
export const ROOMY_SEATS = 8;

/**
 * @typedef {object} Powers What the viewer can do to a seat.
 * @property {((seat: number) => unknown) | null} take Sit there.
 * @property {((seat: number) => unknown) | null} manage Move or remove whoever sits there.
 * @property {Command | null} withdraw End the invitation that keeps it.
 */

/** Teams are numbered from 1 in the order of their seats. @param {number[]} teams */
export const teamNames = (teams) =>
  teams.map((team) => tr("Team {number}", { number: [...new Set(teams)].indexOf(team) + 1 }));

/** @param {Scene} scene @param {Powers} powers */
export function roster(scene, powers) {
  const { teams, seats } = scene.table;
  if (!teams) return [html("ul", {}, rows(scene, range(seats), powers))];
  const names = teamNames(teams);
  return [...new Set(names)].map((name) => {
    const side = range(seats).filter((seat) => names[seat] === name);
    // Changing seats within a team picks nothing.
    const isMine = side.some((seat) => scene.table.yours.includes(seat));
    const items = rows(scene, side, isMine ? { ...powers, take: null } : powers, name);
    return html("div", {}, html("h3", {}, name), html("ul", { "aria-label": name }, items));
  });
}

/** @param {Scene} scene @param {number[]} seats @param {Powers} powers @param {string} [team] */
function rows(scene, seats, { take, manage, withdraw }, team) {
  const { players } = scene.table;
  const kept = new Map(scene.table.invited?.map((each) => [each.seat, each]));
  const free = seats.filter((seat) => !players[seat] && !kept.has(seat));
  /** @param {number} seat @param {string} label */
  const taker = (seat, label) => {
    const key = { "data-key": `take-${seat}`, "aria-label": `${label}: ${team}` };
    const onclick = () => take?.(seat);
    return team && take && html("button", { class: "small taker", ...key, onclick }, label);
  };
  /** @param {number} seat @param {string} words */
  const freeRow = (seat, words) =>
    html("li", { class: "free" }, icon("seat"), words, taker(seat, tr("Sit here")));
  const isMerged = players.length > ROOMY_SEATS && free.length > 1;
  const each = seats.map((seat) => {
    const player = players[seat];
    const invited = kept.get(seat);
    if (invited) return keptRow(invited, withdraw);
    if (!player) return !isMerged && freeRow(seat, tr("Free seat"));
    const swap = player.bot && scene.me !== null && free.length === 0 && taker(seat, tr("Swap"));
    return html(
      "li",
      { class: player.colour == null && "undecided" },
      facts(scene, player),
      manage ? manager(scene, seat, manage) : swap,
    );
  });
  return [
    ...each,
    isMerged && freeRow(free[0], trn("{count} free seat", "{count} free seats", free.length)),
  ];
}

/** @param {Scene} scene @param {Player} player */
function facts(scene, player) {
  const { table, players } = scene;
  const { seat, user, ready, present } = player;
  const isAway = !ready && user && present === false;
  const isCompact = table.seats > ROOMY_SEATS;
  const state = ready ? tr("Ready") : isAway ? tr("Away") : tr("Not ready");
  const role = table.yours.includes(seat) ? "you" : user?.id === table.creator && "creator";
  const aside = role === "you" ? tr("(you)") : tr("(creator)");
  return [
    disc(colours(scene)[seat], seat),
    html("span", { class: `name ${role || ""}` }, isolated(players[seat].name)),
    role && (isCompact ? unseen(aside) : html("span", { class: "muted" }, aside)),
    rating(player),
    html(
      "span",
      { class: ready ? "state up" : "state muted" },
      ready && icon("tick"),
      isCompact && !isAway ? unseen(state) : state,
    ),
  ];
}

/** @param {Scene} scene @param {number} seat @param {(seat: number) => unknown} manage */
function manager({ table, players }, seat, manage) {
  const { name } = players[seat];
  const label = table.yours.includes(seat)
    ? tr("Move {name}", { name })
    : tr("Move or remove {name}", { name });
  const about = { "aria-label": label, title: label, "aria-haspopup": "dialog" };
  const onclick = () => manage(seat);
  const key = { "data-key": `manage-${seat}` };
  return html("button", { class: "quiet manage", ...about, ...key, onclick }, icon("more"));
}

/**
 * By seat. Someone who has not picked is not shown in a colour that another has picked.
 * @param {Scene} scene
 */
function colours({ table, players }) {
  const shown = players.map(({ colour }, seat) => (table.players[seat] ? colour : null));
  const picked = table.players.map((player) => player?.colour);
  const spare = range(COLOURS.length).filter((colour) => !shown.includes(colour));
  return players.map(({ colour }, seat) => {
    const clashes = table.players[seat] && picked[seat] == null && picked.includes(colour);
    return (clashes ? spare.shift() : null) ?? colour;
  });
}
