/** The visitor's part in a tournament: joining, withdrawing, their next match, and organising. */

/** @import {Child} from "turnhall/svg.js" */
/** @import {Placing, Tournament} from "./types.js" */
import { tr, trc } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { byId, repaint, setText } from "../dom.js";
import { attempt, ensureUser, tablePath, visitor } from "../page.js";
import { followNextMatch, takeTo } from "./next-match.js";
import { askFirst } from "./question.js";

/** @typedef {(type: string, fields?: object) => Promise<boolean>} Command */

const QUESTIONS = {
  start: {
    title: tr("Start the tournament now?"),
    detail: tr("The first matches begin at once."),
    yes: tr("Yes, start"),
  },
  cancel: {
    title: tr("Cancel this tournament?"),
    detail: tr("It ends as it stands, and cannot be started again."),
    yes: tr("Yes, cancel it"),
  },
};

export class Entry {
  #command;
  #isFollowing = false;

  /** @param {Command} command */
  constructor(command) {
    this.#command = command;
    byId("join").onsubmit = async (event) => {
      event.preventDefault();
      const name = byId("join").querySelector("input")?.value;
      if (await attempt(() => ensureUser(name))) await command("join_tournament");
    };
  }

  /** @param {Tournament} tournament */
  show(tournament) {
    const { status, you, rated, can_join: canJoin } = tournament;
    const mustRegister = rated && (visitor.user?.guest ?? true);
    byId("register-first").hidden = !mustRegister || status === "over";
    byId("join").hidden = mustRegister || !canJoin;
    setText(byId("join-button"), you ? tr("Rejoin") : trc("tournament", "Join"));
    setText(byId("your-part"), yourPart(tournament, mustRegister));
    repaint(byId("entry-actions"), status === "over" ? [] : this.#buttons(tournament));
    if (you?.status === "in" && status !== "over" && !tournament.clock?.days) {
      this.#follow(tournament.id);
    }
  }

  /** @param {Tournament} tournament @returns {Child[]} */
  #buttons(tournament) {
    const { status, you, organiser } = tournament;
    /** @param {string} label @param {() => unknown} onclick @param {string} [look] */
    const button = (label, onclick, look) =>
      html("button", { class: look, "data-key": label, onclick }, label);
    const start = () => askFirst(QUESTIONS.start, () => this.#command("start_tournament"));
    const cancel = () => askFirst(QUESTIONS.cancel, () => this.#command("cancel_tournament"));
    const isOrganiser = organiser.id === visitor.user?.id;
    const match = you?.table && { class: "button primary", href: tablePath(you.table) };
    return [
      match && html("a", { ...match, "data-key": "match" }, tr("Go to your match")),
      you?.status === "in" &&
        !isKnockedOut(tournament, you) &&
        button(trc("tournament", "Withdraw"), () => this.#command("leave_tournament")),
      isOrganiser && status === "open" && button(tr("Start now"), start),
      isOrganiser && button(tr("Cancel the tournament"), cancel, "quiet"),
    ];
  }

  /** It has a poll of its own, since the standings rest, and stop in a hidden tab.
   * @param {string} id
   */
  async #follow(id) {
    if (this.#isFollowing) return;
    this.#isFollowing = true;
    await followNextMatch(id, ({ table }) => table && takeTo(table));
    this.#isFollowing = false;
  }
}

/** Where the visitor stands, in a sentence. @param {Tournament} tournament @param {boolean} isBarred */
function yourPart(tournament, isBarred) {
  const { status, you, entrants, cancelled, round } = tournament;
  if (status === "over") {
    const place = you && { rank: you.rank, entrants };
    return place && !cancelled ? tr("Your place is {rank} of {entrants}.", place) : "";
  }
  if (!you) return tournament.can_join || isBarred ? "" : tr("You cannot enter this tournament.");
  if (you.status === "removed") return tr("The organiser has removed you from this tournament.");
  if (you.status === "absent") return tr("You missed a match. Rejoin to be paired again.");
  if (you.table) return tr("Your match is being played.");
  if (you.status === "withdrawn") return tr("You have withdrawn. Your points are kept.");
  if (isKnockedOut(tournament, you)) return tr("You have been knocked out.");
  if (round === tournament.rounds) return tr("You have no more matches. The others are finishing.");
  if (tournament.byes.some((bye) => bye.round === round && bye.user === you.user.id)) {
    return tr("You have a bye in this round.");
  }
  return tournament.clock?.days
    ? tr("You are in. You will get a notice when you are paired.")
    : tr("You are in. Your match will open here when you are paired.");
}

/** @param {Tournament} tournament @param {Placing} you */
function isKnockedOut({ system, round, pairings }, { user: { id }, tiebreak: reached, table }) {
  if (system !== "knockout" || table) return false;
  const last = pairings.findLast(({ users }) => users.includes(id));
  const hasLost = last?.through.length ? !last.through.includes(id) : last?.absent.includes(id);
  return Boolean(hasLost) || (reached > 0 && reached < round);
}
