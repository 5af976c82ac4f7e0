/** The forms on the moderators' pages. Each makes its request, and the page is then drawn afresh. */

import { tr, trn } from "turnhall/language.js";
import { fill, html } from "turnhall/svg.js";
import { attempt, client, toast } from "../page.js";
import { recall, remember } from "../storage.js";

const DONE = "moderation.done";

/** @param {FormData} form */
function fieldsOf(form) {
  /** @type {Record<string, unknown>} */
  const fields = {};
  for (const [name, given] of form) {
    const text = String(given).trim();
    if (name === "seconds") fields[name] = Number(text) || null;
    else if (name === "upheld") fields[name] = text === "true";
    else if (name === "table" || name === "tournament") fields[name] = idIn(text);
    else fields[name] = text;
  }
  return fields;
}

/** @param {string} text A link, an id or a code. */
const idIn = (text) => /\/(?:t|j|tournaments)\/([\w-]+)/.exec(text)?.[1] ?? text;

/** @param {{matches?: number}} reply */
function wordsFor({ matches }) {
  if (matches === undefined) return tr("Done.");
  return matches
    ? trn("{count} match is now void.", "{count} matches are now void.", matches)
    : tr("There was nothing that you could void.");
}

document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const request = form.dataset.act;
  if (!request) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const act = async () => {
    const reply = await client.ask(request, fieldsOf(new FormData(form, event.submitter)));
    remember(DONE, wordsFor(reply));
    form.reset();
    location.reload();
  };
  /** @param {string} message */
  const show = (message) =>
    fill(form.querySelector(".report") ?? form, html("p", { class: "bad" }, message));
  if (!(await attempt(act, show))) form.ariaBusy = null;
});

const done = recall(DONE, "");
if (done) toast(done, "good");
remember(DONE, "");
