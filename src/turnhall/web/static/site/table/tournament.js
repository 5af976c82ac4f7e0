/** At a tournament's table: which round it is, the way back, and the way on to the next match. */

/** @import {NextMatch, Tournament} from "../tournaments/types.js" */
/** @import {Scene} from "./scene.js" */
import { tr } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { byId, isolated, repaint } from "../dom.js";
import { client, given, insist, tablePath, visitor } from "../page.js";
import { followNextMatch, noteVisit, takeTo } from "../tournaments/next-match.js";
import { roundName, titleOf } from "../tournaments/words.js";

/** More than a player can have outside an arena, whose matches have no round to show. */
const PAIRINGS = 100;

export class TournamentTable {
  #isNamed = false;
  #isFollowing = false;

  /** @param {Scene} scene */
  show({ table, state, mine }) {
    const { tournament } = table;
    if (!tournament) return;
    if (!this.#isNamed) {
      this.#isNamed = true;
      if (mine.length > 0) noteVisit(table.id);
      showName(tournament, table.players.find((player) => player?.user)?.user?.id);
    }
    // An entrant may also be watching another board while they wait.
    const isFree = mine.length === 0 || state.outcome;
    if (isFree && visitor.user && !this.#isFollowing) {
      this.#isFollowing = true;
      followNextMatch(tournament, (next) => showNext(next, !table.clock?.days));
    }
  }
}

/** @param {string} id @param {string} [user] Any player at this table. */
async function showName(id, user) {
  const asked = { tournament: id, user, limit: 0, pairings: PAIRINGS };
  /** @type {Tournament | null} */
  const tournament = await insist(() => client.ask("tournament", asked)).catch(() => null);
  if (!tournament) return;
  const pairing = tournament.pairings.find(({ table }) => table === given.table);
  const round = pairing && tournament.system !== "arena" && roundName(tournament, pairing.round);
  repaint(
    byId("tournament-name"),
    isolated(titleOf(tournament, given.game)),
    round && [" · ", html("span", { style: { "white-space": "nowrap" } }, round)],
  );
}

/** @param {NextMatch} next @param {boolean} isLive */
function showNext({ status, entry, table }, isLive) {
  const note = byId("tournament-next");
  if (table && table !== given.table) {
    repaint(note, html("a", { href: tablePath(table) }, tr("Go to your match")));
    if (isLive) takeTo(table);
  } else if (status === "over") repaint(note, tr("The tournament is over."));
  else if (entry === "absent") repaint(note, tr("You missed a match. Rejoin to be paired again."));
  else if (entry === "in" && isLive) {
    repaint(note, tr("If you are paired again, your match will open here."));
  } else repaint(note);
}
