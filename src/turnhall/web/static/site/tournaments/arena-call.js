/** A live arena sends a notice of the first match alone, so each page asks it for the later ones. */

/** @import {Notice} from "../../client/types.js" */
import { tr } from "turnhall/language.js";
import { given } from "../page.js";
import { followNextMatch } from "./next-match.js";

/** A live arena lasts no longer. */
const LONGEST_SECONDS = 86_400;
const ENDINGS = ["tournament_over", "tournament_cancelled"];

export class ArenaCall {
  /** @type {Notice | null} Made here, for a match that waits. The inbox does not have it. */
  notice = null;
  /** @type {Set<string>} */
  #followed = new Set();
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  /** Follow the arenas that these notices show the visitor to be in. @param {Notice[]} notices */
  follow(notices) {
    const over = notices.filter(({ kind }) => ENDINGS.includes(kind)).map((n) => n.tournament);
    for (const first of notices) {
      const { tournament, details, at } = first;
      if (!tournament || !details?.arena || Date.now() / 1000 - at > LONGEST_SECONDS) continue;
      // The tournament's own pages take the player to each match.
      if ([...over, ...this.#followed, given.tournament?.id].includes(tournament)) continue;
      this.#followed.add(tournament);
      let id = -first.id;
      followNextMatch(tournament, ({ table }) => {
        const text = tr("Your next match in the arena is ready.");
        const isNew = table && table !== first.table;
        const path = `/t/${table}`;
        this.notice = isNew ? { ...first, id: id--, text, table, path, prompt: true } : null;
        this.#changed();
      });
    }
  }
}
