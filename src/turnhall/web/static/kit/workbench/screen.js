/** Draws all of the workbench from a reply. */

import { byId, setText } from "../../site/dom.js";
import { outline } from "../outline.js";
import { fill, html, keep, set } from "../svg.js";
import { words } from "../words.js";
import { boardFault, showFault } from "./fault.js";
import { showLog } from "./log.js";
import { showSettings } from "./settings.js";
import { showChannels, showTimers } from "./time.js";
import { Panel, playersOf } from "./viewers.js";

/** @import {Story} from "./story.js" */
/** @import {Fault, Reply, ShownMatch} from "./types.js" */
/** @import {Hands} from "./viewers.js" */

export class Screen {
  /** @type {Panel[]} */
  #panels = [];
  #mounted = "";
  /** @type {Fault | null} It stays on show until the boards are mounted again. */
  #boardFault = null;
  #hands;
  #change;

  /**
   * @param {Omit<Hands, "onFault">} hands
   * @param {(edit: (story: Story) => void) => void} change
   */
  constructor(hands, change) {
    /** @type {Hands["onFault"]} */
    const onFault = async (part, error) => {
      const fault = await boardFault(part, error);
      this.#boardFault ??= fault;
      if (byId("fault").hidden) showFault(byId("fault"), this.#boardFault);
    };
    this.#hands = { ...hands, onFault };
    this.#change = change;
  }

  /**
   * Draw a reply. If it has no match, the last one stays on show.
   * @param {Reply} reply
   * @param {Story} story
   */
  async show(reply, story) {
    const { game, match, added, version, has_board: hasBoard } = reply;
    if (game) {
      document.title = `${game.title} · Workbench`;
      setText(byId("title"), game.title);
      byId("tick").hidden = !game.tick_seconds;
      byId("flow").hidden = Boolean(game.tick_seconds);
      showSettings(game, match, story.settings, (to) => this.#change((s) => s.restart(to)));
    }
    this.#showPlace(story, match?.length ?? story.at);
    set(byId("viewers"), { "data-stale": !match });
    if (game && match) {
      const { viewers, options, length } = match;
      const mounted = JSON.stringify([
        viewers.length,
        options,
        game.is_drop_in,
        (hasBoard || game.has_pictures) && version,
      ]);
      if (mounted !== this.#mounted) {
        [this.#mounted, this.#boardFault] = [mounted, null];
        const table = { game, match, hasBoard };
        this.#panels = viewers.map(({ seat }) => new Panel(seat, table, this.#hands));
        fill(
          byId("viewers"),
          this.#panels.map(({ element }) => element),
        );
      }
      showTimers(match);
      showChannels(match);
      const played = story.log.slice(0, length);
      const since = reply.fault ? length : length - added.length;
      await Promise.all(this.#panels.map((panel) => panel.show(match, played, since)));

      setText(byId("status"), reply.refusal ?? result(match));
      set(byId("status"), { "data-refused": Boolean(reply.refusal) });
      const players = playersOf(match);
      const { board } = this.#panels[viewers.length - 1];
      const seek = (/** @type {number} */ at) => this.#change((s) => s.seek(at));
      showLog(byId("log"), story.log, match, board, seek);
      keep(byId("state"), JSON.stringify(match.state), () => outline(match.state, players));
    }
    showFault(byId("fault"), reply.fault ?? this.#boardFault);
  }

  /** @param {Story} story @param {number} at */
  #showPlace({ log, branches }, at) {
    setText(byId("place"), `${at} / ${log.length}`);
    const labels = branches.map(({ settings, log }) => {
      const { kind, move } = log[log.length - 1];
      const end = kind === "move" ? words(move, []) : kind;
      return `Seed ${settings.seed.slice(0, 8)}, to entry ${log.length}: ${end}`.slice(0, 70);
    });
    const select = set(byId("branches", HTMLSelectElement), { hidden: labels.length === 0 });
    const heading = `Branches (${labels.length})`;
    keep(select, labels.join(), () => [heading, ...labels].map((text) => html("option", {}, text)));
    select.onchange = () => {
      const index = select.selectedIndex - 1;
      select.selectedIndex = 0;
      if (index >= 0) this.#change((story) => story.switchTo(index));
    };
  }
}

/** @param {ShownMatch} match */
function result({ outcome }) {
  if (!outcome) return "";
  const { places, reason, scores } = outcome;
  const parts = [`Over. Places: ${places.join(", ")}`, scores && `Scores: ${scores.join(", ")}`];
  return `${[...parts, reason && `Reason: ${reason}`].filter(Boolean).join(". ")}.`;
}
