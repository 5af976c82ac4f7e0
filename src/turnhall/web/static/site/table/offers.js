/** What the other players offer or have done, with the buttons that answer it. */

/** @import {Proposal} from "../../client/types.js" */
/** @import {Command, Scene} from "./scene.js" */
import { html } from "turnhall/svg.js";
import { byId, repaint } from "../dom.js";
import { announce } from "../page.js";
import { list } from "../words.js";
import { button, graveButton } from "./buttons.js";

const YES = { class: "primary small" };
const NO = { class: "small" };
const DRAW = {
  title: "Agree to a draw?",
  detail: "The match ends if all agree.",
  yes: "Yes, draw",
};
const WORDS = {
  draw: { theirs: "offers a draw.", ours: "You offer a draw." },
  takeback: { theirs: "asks to take back a move.", ours: "Takeback offered." },
};

export class Offers {
  /** @type {Scene | null} */
  #scene = null;
  #command;
  #said = "";
  /** The refusal that the player has read. */
  #dismissed = "";

  /** @param {Command} command */
  constructor(command) {
    this.#command = command;
  }

  /** @param {Scene} scene */
  show(scene) {
    this.#scene = scene;
    const cards = this.#cards(scene).filter((node) => node instanceof HTMLElement);
    repaint(byId("offers"), cards);
    const words = cards.map((offer) => offer.firstChild?.textContent).join(" ");
    if (words && words !== this.#said) announce(words);
    this.#said = words;
  }

  /** @param {Scene} scene */
  #cards(scene) {
    const { table, state, mine, playing, inPlay } = scene;
    if (mine.length > 0 && state.outcome) return afterwards(scene);
    if (!(playing && inPlay)) return [];
    return [
      this.#offer(scene, "draw", table.draw_offers),
      this.#offer(scene, "takeback", table.takeback_offers),
      this.#refusal(scene),
      this.#claim(scene),
    ];
  }

  /**
   * @param {Scene} scene
   * @param {Proposal} type
   * @param {number[]} agreed
   */
  #offer({ table, players }, type, agreed) {
    if (agreed.length === 0) return null;
    const accept = () => this.#command(type, { accept: true });
    const decline = () => this.#command(type, { accept: false });
    if (agreed.some((seat) => table.yours.includes(seat))) {
      return card(WORDS[type].ours, button("Withdraw", decline, NO));
    }
    return card(
      `${players[agreed[0]].name} ${WORDS[type].theirs}`,
      type === "draw" ? graveButton("Accept", DRAW, accept, YES) : button("Accept", accept, YES),
      button("Decline", decline, NO),
    );
  }

  /** @param {Scene} scene */
  #refusal(scene) {
    const { table, players, myTurn } = scene;
    const { declined } = table;
    const key = JSON.stringify(declined);
    if (!declined) this.#dismissed = "";
    if (!declined || !table.yours.includes(declined.asker) || key === this.#dismissed) return null;
    const dismiss = () => {
      this.#dismissed = key;
      this.show(this.#scene ?? scene);
    };
    // On a phone this lies over the line that says whose turn it is.
    const turn = myTurn ? " Your turn." : "";
    const text = `${players[declined.seat].name} declined the ${declined.offer}.${turn}`;
    return card(text, button("OK", dismiss, NO));
  }

  /** @param {Scene} scene */
  #claim(scene) {
    const { table, state, rivals } = scene;
    const vanished = rivals.filter(({ seat, claimable }) => claimable && !state.out.includes(seat));
    if (vanished.length === 0) return null;
    const who = names(scene, vanished);
    const label = table.seats === 2 ? "Claim the win" : "Make them forfeit";
    const question = { title: `${label}?`, detail: `${who} will lose.`, yes: "Yes, claim" };
    const claim = () => this.#command("claim");
    return card(`${who} went away.`, graveButton(label, question, claim, YES));
  }
}

/** @param {Scene} scene */
function afterwards(scene) {
  const { mine, rivals, offers } = scene;
  const gone = rivals.filter(({ left }) => left);
  const staying = rivals.filter(({ left }) => !left && offers("rematch"));
  const keen = staying.filter(({ ready }) => ready);
  const slow = staying.filter(({ ready }) => !ready);
  return [
    gone.length > 0 && card(`${names(scene, gone)} left the table.`),
    !mine[0].ready &&
      keen.length > 0 &&
      card(`${names(scene, keen)} ${keen.length > 1 ? "want" : "wants"} a rematch.`),
    mine[0].ready && slow.length > 0 && card(`Rematch offered to ${names(scene, slow)}.`),
  ];
}

/** @param {Scene} scene @param {{seat: number}[]} some */
const names = ({ players }, some) => list(some.map(({ seat }) => players[seat].name));

/** @param {string} text @param {...HTMLElement} buttons */
const card = (text, ...buttons) => html("div", { class: "offer" }, html("p", {}, text), ...buttons);
