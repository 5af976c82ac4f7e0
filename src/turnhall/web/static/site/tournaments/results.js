/** The pieces that standings, crosstables, brackets and rounds are all made of. */

/** @import {User} from "../../client/types.js" */
/** @import {Pairing, Tournament} from "./types.js" */
import { tr, trc } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { isolated } from "../dom.js";
import { base, visitor } from "../page.js";
import { list } from "../words.js";
import { pairingPath } from "./paths.js";
import { score } from "./words.js";

/** @param {string} user An id. */
export const isYou = (user) => user === visitor.user?.id;

/** @param {User} user */
export const userLink = ({ id, name }) =>
  html("a", { href: `${base}/u/${id}`, "data-key": id }, isolated(name));

/** @type {WeakMap<Tournament, Map<string, string>>} */
const names = new WeakMap();

/** @param {Tournament} tournament @param {string} user An id. */
function nameOf(tournament, user) {
  if (!names.has(tournament)) {
    const users = [...tournament.standings.map((placing) => placing.user), ...tournament.others];
    names.set(tournament, new Map(users.map(({ id, name }) => [id, name])));
  }
  return names.get(tournament)?.get(user) ?? tr("Deleted player");
}

/** @param {Pairing} pairing @param {number} seat */
function verdictOf({ points, places }, seat) {
  if (!points) return "playing";
  if (points[seat] === 0) return "lost";
  return places?.[seat] === 1 && places.some((place) => place > 1) ? "won" : "drawn";
}

/** One player's points from a match, as a link to it.
 * @param {Tournament} tournament
 * @param {Pairing} pairing
 * @param {string} user
 */
export function resultLink(tournament, pairing, user) {
  const seat = pairing.users.indexOf(user);
  const others = pairing.users.filter((each) => each !== user);
  const names = list(others.map((each) => nameOf(tournament, each)));
  const points = pairing.points && score(pairing.points[seat], tournament.seats);
  const label = points
    ? tr("{points} against {names}", { points, names })
    : tr("Playing against {names}", { names });
  const link = { href: pairingPath(pairing), "aria-label": label, title: label };
  const look = { class: `result ${verdictOf(pairing, seat)}` };
  return html("a", { ...link, ...look, "data-key": `${pairing.table} ${seat}` }, points ?? "•");
}

/**
 * A box with a line for each player, as a link to their match.
 * @param {Tournament} tournament
 * @param {Pairing[]} pairings A match, and any replay of it.
 */
export function matchBox(tournament, pairings) {
  const last = pairings[pairings.length - 1];
  const lines = pairings[0].users.map((user) => {
    const results = pairings.map((pairing) => {
      const seat = pairing.users.indexOf(user);
      const points = pairing.points ? score(pairing.points[seat], tournament.seats) : "•";
      return html("b", { class: `result ${verdictOf(pairing, seat)}` }, points);
    });
    const isAbsent = last.absent.includes(user);
    const note = isAbsent && html("small", {}, trc("entrant", "Absent"));
    return line(tournament, user, last.through.includes(user), [note, ...results]);
  });
  return html("a", { class: "match", href: pairingPath(last), "data-key": last.table }, lines);
}

/** @param {Tournament} tournament @param {string} user */
export function byeBox(tournament, user) {
  const note = html("small", {}, trc("tournament", "Bye"));
  return html("div", { class: "match" }, line(tournament, user, false, [note]));
}

/**
 * @param {Tournament} tournament
 * @param {string} user
 * @param {boolean} isThrough
 * @param {import("turnhall/svg.js").Child[]} results
 */
function line(tournament, user, isThrough, results) {
  const look = { "data-you": isYou(user), "data-through": isThrough };
  return html("span", look, isolated(nameOf(tournament, user)), results);
}

/** The boxes of one round, by slot. @param {Tournament} tournament @param {number} round */
export function boxesOf(tournament, round) {
  /** @type {HTMLElement[]} */
  const boxes = [];
  const pairings = tournament.pairings.filter((pairing) => pairing.round === round);
  for (const { slot } of pairings) {
    const same = pairings.filter((pairing) => pairing.slot === slot);
    boxes[slot] ??= matchBox(tournament, same);
  }
  for (const bye of tournament.byes) {
    if (bye.round === round) boxes[bye.slot] = byeBox(tournament, bye.user);
  }
  return boxes;
}
