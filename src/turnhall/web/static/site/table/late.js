/** For someone with no seat once a match has begun: sitting down now, or for the next match. */

/** @import {Scene} from "./scene.js" */
import { tr } from "turnhall/language.js";
import { html, set } from "turnhall/svg.js";
import { byId, setText } from "../dom.js";
import { announce, attempt, client, ensureUser, visitor } from "../page.js";

/** Whether they came by a shared screen's code, and so want to play. */
const isInvited = new URLSearchParams(location.search).has("join");

const WITHDRAW = tr("Just watch");

export class Late {
  /** @type {Scene | null} */
  #scene = null;
  #form = byId("late", HTMLFormElement);
  #button = byId("late-join");
  #name = html("input", {
    class: "naming",
    "aria-label": tr("Your name"),
    placeholder: tr("Your name"),
    maxlength: this.#form.dataset.longestName,
    autocomplete: "nickname",
  });
  #wantsNext = false;
  #isJoining = false;
  /** Whether they had a chair in this match, and have lost it or given it up. */
  #hasStood = false;

  constructor() {
    set(this.#form, { "data-invited": isInvited });
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      this.#submit();
    };
  }

  /** @param {Scene} scene */
  show(scene) {
    const before = this.#scene;
    this.#scene = scene;
    if (scene.mine.length > 0 || scene.state.match !== before?.state.match) this.#hasStood = false;
    else if (before.mine.length > 0 && scene.dropIn) this.#stand();
    if (scene.mine.length > 0) this.#wantsNext = false;
    if (this.#wantsNext && isNextForming(scene)) this.#join();

    const { words, label } = this.#offer(scene) ?? {};
    set(this.#form, { hidden: !words, "data-drop-in": scene.dropIn });
    setText(byId("late-words"), words ?? "");
    setText(this.#button, label ?? "");
    set(this.#button, { hidden: !label, class: label !== WITHDRAW && "primary" });
    if (!label || visitor.user) this.#name.remove();
    else if (!this.#name.isConnected) this.#button.before(this.#name);
  }

  #stand() {
    this.#hasStood = true;
    announce(tr("You are no longer at the table."));
  }

  /** @param {Scene} scene @returns {{words: string, label?: string} | null} */
  #offer(scene) {
    const { table, state, mine, gathering, dropIn, hasRoom, offers } = scene;
    if (mine.length > 0 || gathering || table.parked) return null;
    if (dropIn && !state.outcome) {
      const label = hasRoom ? tr("Sit down") : undefined;
      if (this.#hasStood) return { words: tr("You are no longer at the table."), label };
      return { words: hasRoom ? tr("A seat is free.") : tr("Every seat is taken."), label };
    }
    const isOpenToThem = isInvited || !(table.public || table.paired || table.seats === 1);
    const words = state.outcome
      ? tr("This match is over.")
      : tr("This match has begun. You are watching.");
    if (!isOpenToThem || table.rated || !offers("rematch")) return isInvited ? { words } : null;
    if (state.outcome && hasRoom) return { words, label: tr("Join now") };
    if (this.#wantsNext) {
      const seat = hasRoom
        ? tr("You will join the next match.")
        : tr("You are waiting for a seat.");
      return { words: `${seat} ${tr("Keep this page open.")}`, label: WITHDRAW };
    }
    return { words, label: tr("Join the next") };
  }

  async #submit() {
    if (!this.#scene || !(await attempt(() => ensureUser(this.#name.value)))) return;
    const { state, dropIn, hasRoom } = this.#scene;
    if (state.outcome ? hasRoom : dropIn) await this.#join();
    else this.#wantsNext = !this.#wantsNext;
    this.show(this.#scene);
  }

  /** Over HTTP, since a new guest's socket is still reconnecting. */
  async #join() {
    if (this.#isJoining) return;
    [this.#isJoining, this.#wantsNext] = [true, false];
    const { id, terms } = this.#scene?.table ?? {};
    await attempt(() => client.ask("join", { table: id, ready: true, terms }));
    this.#isJoining = false;
  }
}

/**
 * Whether there is a seat to take in the next match. Joining puts the result away for everyone, so
 * it waits until a player has asked for a rematch.
 * @param {Scene} scene
 */
function isNextForming(scene) {
  const isAskedFor = scene.state.outcome && scene.rivals.some(({ ready }) => ready);
  return scene.hasRoom && Boolean(scene.gathering || isAskedFor);
}
