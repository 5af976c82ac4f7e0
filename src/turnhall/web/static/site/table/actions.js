/** The buttons beside the board. */

/** @import {Proposal} from "../../client/types.js" */
/** @import {Command, Scene} from "./scene.js" */
import { tr, trc } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { seekAgain } from "../again.js";
import { byId, icon, repaint } from "../dom.js";
import { base } from "../page.js";
import { tournamentPath } from "../tournaments/paths.js";
import { levelName } from "../words.js";
import { button, graveButton } from "./buttons.js";

const AMONG_MANY = tr("You cannot come back into it, and it may count as a loss.");

const QUESTIONS = {
  abort: {
    title: tr("Abort this match?"),
    detail: tr("It will count for nobody."),
    yes: tr("Yes, abort"),
  },
  resign: {
    title: tr("Resign this match?"),
    detail: tr("It counts as a loss."),
    yes: tr("Yes, resign"),
  },
  giveUp: { title: tr("Give up?"), detail: tr("The match ends here."), yes: tr("Yes, give up") },
  end: {
    title: tr("End this match unrated?"),
    detail: tr("It ends for every player, and counts for nobody."),
    yes: tr("Yes, end it"),
    no: tr("Keep waiting"),
  },
  stand: {
    title: tr("Leave the table?"),
    detail: tr("You give up your seat, and the others play on."),
    yes: tr("Yes, leave"),
  },
  draw: { title: tr("End in a draw?"), detail: tr("The match ends here."), yes: tr("Yes, draw") },
  offer: {
    title: tr("Offer a draw?"),
    detail: tr("The match ends if all agree."),
    yes: tr("Yes, offer"),
  },
};

export class Actions {
  #command;
  #level = "medium";

  /** @param {Command} command */
  constructor(command) {
    this.#command = command;
  }

  /** @param {Scene} scene */
  show(scene) {
    const buttons = scene.state.outcome ? this.#afterwards(scene) : this.#inPlay(scene);
    repaint(byId("actions"), scene.gathering ? [] : buttons);
  }

  /** @param {Scene} scene */
  #inPlay(scene) {
    const { game, table, state, mine, playing, inPlay, oneScreen, offers } = scene;
    if (mine.length === 0) return [];
    if (scene.dropIn && !scene.parked) return this.#droppedIn(scene);
    if (!inPlay) return [this.#leave(scene)];
    if (scene.parked) {
      return [
        graveButton(tr("End the match unrated"), QUESTIONS.end, () => this.#command("abort")),
      ];
    }
    /** @param {Proposal} what @param {number[]} agreed */
    const mayAsk = (what, agreed) =>
      playing && agreed.length === 0 && !table.offered.includes(what);
    const allPeople = table.seats > 1 && table.players.every((player) => !player?.bot);
    return [
      offers("takeback") &&
        game.open &&
        !game.tick_seconds &&
        button(tr("Take back"), () => this.#command("takeback"), {
          icon: "replay",
          disabled:
            !state.can_take_back || state.can_undo || !mayAsk("takeback", table.takeback_offers),
        }),
      offers("draw") &&
        game.drawable &&
        allPeople &&
        !game.tick_seconds &&
        graveButton(
          oneScreen ? trc("end in a tie", "Draw") : tr("Offer draw"),
          oneScreen ? QUESTIONS.draw : QUESTIONS.offer,
          () => this.#command("draw"),
          { icon: "equal", disabled: !mayAsk("draw", table.draw_offers) },
        ),
      this.#wayOut(scene),
    ];
  }

  /** @param {Scene} scene */
  #droppedIn({ game, table, mine }) {
    const offered = game.bot_levels;
    if (!offered.includes(this.#level)) this.#level = offered.at(-1) ?? this.#level;
    const addBot = () => this.#command("add_bot", { level: this.#level });
    const levels = offered.map((value) =>
      html("option", { value, selected: value === this.#level }, levelName(value)),
    );
    /** @param {{target: HTMLSelectElement}} event */
    const onchange = ({ target }) => {
      this.#level = target.value;
    };
    const picker = { "aria-label": tr("Bot level"), "data-key": "level", onchange };
    const hasRoom = table.players.includes(null);
    const seat = table.players.findLastIndex((player) => player?.bot);
    const mayRemove = seat >= 0 && (!table.creator || table.creator === mine[0].user?.id);
    const stand = graveButton(tr("Leave the table"), QUESTIONS.stand, () => this.#command("leave"));
    if (table.tournament) return [stand];
    return [
      hasRoom && offered.length > 1 && html("select", picker, levels),
      hasRoom && offered.length > 0 && button(tr("Add a bot"), addBot),
      mayRemove && button(tr("Remove a bot"), () => this.#command("remove", { seat })),
      stand,
    ];
  }

  /** @param {Scene} scene */
  #wayOut({ table, state, players, oneScreen, offers }) {
    if (state.can_abort && offers("abort")) {
      return graveButton(tr("Abort"), QUESTIONS.abort, () => this.#command("abort"), {
        icon: "cross",
      });
    }
    const resign = () => this.#command("resign");
    const flag = { icon: "flag" };
    if (table.seats === 1) return graveButton(tr("Give up"), QUESTIONS.giveUp, resign, flag);
    // Among many, the rules may have a bot play on, and the seat can still win.
    const question =
      table.seats > 2 ? { ...QUESTIONS.resign, detail: AMONG_MANY } : QUESTIONS.resign;
    if (!oneScreen) return graveButton(tr("Resign"), question, resign, flag);
    const title = tr("Resign for {name}?", { name: players[state.seat ?? 0].name });
    // With the seat in its key, the question closes if the turn passes to another.
    const key = { ...flag, "data-key": `resign-${state.seat}` };
    return graveButton(tr("Resign"), { ...QUESTIONS.resign, title }, resign, key);
  }

  /** @param {Scene} scene */
  #afterwards(scene) {
    const { game, table, state, mine } = scene;
    const replay = { class: "button", href: `${base}/m/${state.match}`, "data-key": "replay" };
    const review = { class: "button", href: `${replay.href}/review`, "data-key": "review" };
    const mayGoAgain = mine.length > 0 && !table.parked && !table.tournament;
    const again = mayGoAgain ? this.#again(scene) : [];
    return [
      table.tournament && html("div", { class: "again" }, this.#leave(scene)),
      again.some(Boolean) && html("div", { class: "again" }, again),
      state.ply > 1 &&
        game.judged &&
        !table.parked &&
        html("a", review, icon("seek"), trc("verb", "Review")),
      state.ply > 1 && html("a", replay, icon("replay"), tr("Replay")),
      !table.tournament && this.#leave(scene),
    ];
  }

  /** @param {Scene} scene */
  #again(scene) {
    const rematch = this.#rematch(scene);
    const { isCreator, table, oneScreen, rivals } = scene;
    const isHost = rematch && isCreator && !table.public && !oneScreen && rivals.length > 0;
    const gather = () => this.#command("configure");
    if (!table.paired) return [rematch, isHost && button(tr("Waiting room"), gather)];
    const seek = async () => (await this.#command("leave")) && seekAgain(scene.table);
    return [rematch, button(tr("New opponent"), seek, { class: !rematch && "primary" })];
  }

  /** @param {Scene} scene */
  #rematch({ game, table, mine, rivals, offers }) {
    if (!offers("rematch")) return null;
    if (mine[0].ready) {
      return button(tr("Cancel rematch"), () => this.#command("unready"), { "data-key": "again" });
    }
    // A stranger who has closed the page of a live table is not coming back.
    if (table.paired && !table.clock?.days && rivals.some(({ present }) => !present)) return null;
    let label = table.seats === 1 ? tr("Play again") : tr("Rematch");
    const staying = table.players.filter((player) => player && !player.left).length;
    const isEnough = staying > 1 && table.creator && game.seat_counts.includes(staying);
    if (rivals.some(({ left }) => left) && !isEnough) label = tr("Wait for a new player");
    else if (rivals.some(({ ready }) => ready)) label = tr("Accept rematch");
    return button(label, () => this.#command("ready"), { "data-key": "again", class: "primary" });
  }

  /** @param {Scene} scene */
  #leave({ mine, table }) {
    if (table.tournament) {
      const back = { class: "button primary", href: tournamentPath(table.tournament) };
      return html("a", { ...back, "data-key": "back" }, icon("cup"), tr("Back to the tournament"));
    }
    const seated = mine.length > 0;
    const leave = async () => {
      if (seated) await this.#command("leave");
      location.assign(`${base}/`);
    };
    return button(tr("New game"), leave, { "data-key": seated ? "leave" : "home" });
  }
}
