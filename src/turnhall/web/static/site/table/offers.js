/** What the other players offer or have done, with the buttons that answer it. */

/** @import {Proposal} from "../../client/types.js" */
/** @import {Command, Scene} from "./scene.js" */
import { tr, trNodes, trn } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { countdown } from "turnhall/timers.js";
import { byId, isolated, repaint } from "../dom.js";
import { announce } from "../page.js";
import { list } from "../words.js";
import { Absences } from "./absences.js";
import { button, graveButton } from "./buttons.js";

const YES = { class: "primary small" };
const NO = { class: "small" };
const DRAW = {
  title: tr("Agree to a draw?"),
  detail: tr("The match ends if all agree."),
  yes: tr("Yes, draw"),
};
/** @type {Record<Proposal, {ours: string} & Record<"theirs" | "declined", (name: string) => string>>} */
const WORDS = {
  draw: {
    ours: tr("You offer a draw."),
    theirs: (name) => tr("{name} offers a draw.", { name }),
    declined: (name) => tr("{name} declined the draw.", { name }),
  },
  takeback: {
    ours: tr("Takeback offered."),
    theirs: (name) => tr("{name} asks to take back a move.", { name }),
    declined: (name) => tr("{name} declined the takeback.", { name }),
  },
};

export class Offers {
  /** @type {Scene | null} */
  #scene = null;
  #command;
  #said = "";
  /** The refusal that the player has read. */
  #dismissed = "";
  #absences = new Absences(() => this.#scene && this.show(this.#scene));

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
    // A countdown is read out once.
    const gist = words.replace(/\d/g, "");
    if (words && gist !== this.#said) announce(words);
    this.#said = gist;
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
      return card(WORDS[type].ours, button(tr("Withdraw"), decline, NO));
    }
    return card(
      WORDS[type].theirs(players[agreed[0]].name),
      type === "draw"
        ? graveButton(tr("Accept"), DRAW, accept, YES)
        : button(tr("Accept"), accept, YES),
      button(tr("Decline"), decline, NO),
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
    const turn = myTurn ? ` ${tr("Your turn.")}` : "";
    const text = WORDS[declined.offer].declined(players[declined.seat].name) + turn;
    return card(text, button(tr("OK"), dismiss, NO));
  }

  /** @param {Scene} scene */
  #claim(scene) {
    const { state, rivals } = scene;
    const vanished = rivals.filter(({ seat, claimable }) => claimable && !state.out.includes(seat));
    if (vanished.length === 0) return this.#absence(scene);
    const [who, count] = [names(scene, vanished), vanished.length];
    const [label, title] = isDuel(scene)
      ? [tr("Claim the win"), tr("Claim the win?")]
      : [tr("Make them forfeit"), tr("Make them forfeit?")];
    const detail = trn("{names} will lose.", "{names} will lose.", count, who);
    const question = { title, detail, yes: tr("Yes, claim") };
    const claim = graveButton(label, question, () => this.#command("claim"), YES);
    return card(trn("{names} went away.", "{names} went away.", count, who), claim);
  }

  /** @param {Scene} scene */
  #absence(scene) {
    const timer = this.#absences.soonest(scene);
    if (!timer) return null;
    const values = { name: isolated(scene.players[timer.seat ?? 0].name), time: countdown(timer) };
    return card(
      isDuel(scene)
        ? trNodes("{name} is away. You can claim the win in {time}.", values)
        : trNodes("{name} is away. You can make them forfeit in {time}.", values),
    );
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
    gone.length > 0 &&
      card(
        trn("{names} left the table.", "{names} left the table.", gone.length, names(scene, gone)),
      ),
    !mine[0].ready &&
      keen.length > 0 &&
      card(
        trn("{names} wants a rematch.", "{names} want a rematch.", keen.length, names(scene, keen)),
      ),
    mine[0].ready && slow.length > 0 && card(tr("Rematch offered to {names}.", names(scene, slow))),
  ];
}

/** @param {Scene} scene @param {{seat: number}[]} some */
const names = ({ players }, some) => ({ names: list(some.map(({ seat }) => players[seat].name)) });

/** @param {Scene} scene */
const isDuel = ({ table, dropIn }) => table.seats === 2 && !dropIn;

/** @param {string | (string | Node)[]} text @param {...HTMLElement} buttons */
const card = (text, ...buttons) => html("div", { class: "offer" }, html("p", {}, text), ...buttons);
