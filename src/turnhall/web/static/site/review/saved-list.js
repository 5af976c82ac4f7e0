/** The visitor's saved studies, to open, rename, share and delete. */

/** @import {Game} from "../page.js" */
/** @import {Saved} from "./types.js" */
import { language, tr } from "turnhall/language.js";
import { html, set } from "turnhall/svg.js";
import { byId, icon, isolated, repaint, setText } from "../dom.js";
import { attempt, client, given } from "../page.js";
import { savedPath } from "./links.js";
import { askSettings, choice } from "./naming.js";

const WHEN = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });

/** @param {Saved[]} studies */
export function showSaved(studies) {
  set(byId("saved"), { hidden: studies.length === 0 });
  repaint(byId("saved-list"), studies.map(row));
}

const refresh = () => attempt(async () => showSaved(await client.ask("studies")));

/** @param {Saved} study */
function row(study) {
  const { id, name, shared, changed } = study;
  const game = given.games.find((/** @type {Game} */ each) => each.name === study.game);
  const facts = [game?.title ?? study.game, shared && tr("Shared"), WHEN.format(1000 * changed)];
  /** @param {string} look @param {string} label @param {() => void} onclick */
  const button = (look, label, onclick) =>
    html(
      "button",
      { class: "quiet square", "data-key": look + id, "aria-label": label, title: label, onclick },
      icon(look),
    );
  return html(
    "li",
    {},
    game && html("img", { src: game.icon, alt: "", width: 32, height: 32 }),
    html(
      "a",
      { class: "what", href: savedPath(id) },
      html("b", {}, isolated(name)),
      html("small", { class: "muted" }, facts.filter(Boolean).join(" · ")),
    ),
    button("more", tr("Rename or share {name}", { name }), () => askSettings(study, refresh)),
    button("cross", tr("Delete {name}", { name }), () => remove(study)),
  );
}

/** @param {Saved} study */
async function remove({ id, name }) {
  setText(byId("deleting-title"), tr("Delete {name}?", { name }));
  if ((await choice("deleting")) !== "delete") return;
  await attempt(() => client.ask("delete_study", { study_id: id }));
  await refresh();
}
