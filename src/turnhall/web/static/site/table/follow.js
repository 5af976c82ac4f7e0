/** Follows the page's table, and draws what a player's page and the shared screen both have. */

/** @import {Refusal} from "../../client/refusal.js" */
/** @import {Happening} from "../../client/types.js" */
/** @import {Past} from "./past.js" */
/** @import {Scene} from "./scene.js" */
import { tr } from "turnhall/language.js";
import { byId, setText } from "../dom.js";
import { loadMarks } from "../marks.js";
import { client, given, whenOffline } from "../page.js";
import { newestOnly } from "./bursts.js";
import { Clocks } from "./clocks.js";
import { Edition } from "./edition.js";
import { Match } from "./match.js";
import { Players } from "./players.js";
import { agree, sceneOf } from "./scene.js";

/** @typedef {{headline: string, detail: string}} Words */

/**
 * What is the page's own. Whatever arrives, it is given the newest whole scene.
 * @typedef {object} Page
 * @property {(scene: Scene, prompt: string | null, record?: Match["record"]) => Words} words
 * @property {(scene: Scene, words: Words, record?: Match["record"]) => void} show
 * @property {() => void} gone
 * @property {import("turnhall/types.js").Play} [play]
 * @property {Past} [past] Lets the viewer step back.
 * @property {boolean} [isRanked] Whether a result puts the players in order of place.
 * @property {(refusal: Refusal) => void} [refused]
 * @property {() => void} [retitled] A deploy has given the page a new title.
 */

/** @param {Page} page */
export function follow(page) {
  /** @type {Match | null} */
  let match = null;
  /** @type {Happening[]} Events that no scene has carried yet. */
  let unshown = [];
  let jumped = false;
  let turn = 0;
  const renderSoon = newestOnly(render);

  const players = new Players(Boolean(page.isRanked));
  const clocks = new Clocks();
  const edition = new Edition((isNew) => {
    if (isNew) {
      match?.close();
      match = null;
      page.retitled?.();
      showMarks();
    }
    render();
  });
  whenOffline(() => clocks.lose());

  const watch = client.watch(given.table, {
    table(table) {
      edition.follow(table);
      render();
    },
    state(state, jump) {
      clocks.wind(state, Boolean(watch.table?.parked));
      unshown.push(...state.events);
      jumped ||= jump;
      // A board's `play` resolves next, and promises that the move has been shown.
      const isOwnMove = state.turn !== turn;
      turn = state.turn;
      if (isOwnMove) render();
      else renderSoon();
    },
    refused: page.refused,
    gone() {
      client.unwatch(watch);
      if (!watch.state?.outcome) setText(byId("headline"), tr("Table closed"));
      byId("expired").hidden = false;
      page.gone();
    },
  });

  async function showMarks() {
    await loadMarks();
    players.forget();
    render();
  }

  function render() {
    const { table, state } = watch;
    if (!table || !state || !agree(table, state) || edition.isComing) return;
    const scene = sceneOf(given.game, table, state);
    const id = scene.gathering ? null : state.match;
    if (id !== (match?.id ?? null)) {
      match?.close();
      match = id ? new Match(scene, page.play ?? (async () => false), render, page.past) : null;
    }
    const [events, jump] = [unshown, jumped];
    [unshown, jumped] = [[], false];

    const prompt = match?.show(scene, events, jump, edition.isOther ? "stored" : "current");
    const words = page.words(scene, prompt ?? null, match?.record);
    setText(byId("headline"), words.headline);
    setText(byId("detail"), words.detail);
    players.show(scene, match?.record?.players);
    clocks.show(scene);
    page.show(scene, words, match?.record);
  }

  showMarks();
  return { watch, render };
}
