/** Saves the open study to the visitor's account. */

/** @import {Study} from "./study.js" */
/** @import {Saved} from "./types.js" */
import { tr } from "turnhall/language.js";
import { Refusal } from "../../client/client.js";
import { attempt, client, ensureUser, given, toast } from "../page.js";
import { askName, askSettings, choice } from "./naming.js";

const LONGEST_NAME = 80;
let isSaving = false;

/** @param {Study} study */
export async function save(study) {
  const { saved } = study.address;
  if (!saved?.yours) return saveAsNew(study);
  if (isSaving) return;
  isSaving = true;
  await attempt(() => replace(study, saved)).finally(() => {
    isSaving = false;
  });
}

/** @param {Study} study */
export function changeSettings(study) {
  const { address } = study;
  if (!address.saved) return;
  askSettings(address.saved, (now) => {
    address.saved = now;
    study.edited();
  });
}

/** @param {Study} study @param {Saved} saved @returns {Promise<void>} */
async function replace(study, { id, version }) {
  try {
    await store(study, "save_study", { study_id: id, version });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.code === "not_found") return saveAsNew(study);
    if (error.code !== "stale_version") throw error;
    // Read before asking, so that a save made while the question is up is not replaced unseen.
    const newest = await client.ask("study", { study_id: id });
    const chosen = await choice("conflict");
    if (chosen === "copy") saveAsNew(study);
    if (chosen === "replace") await replace(study, newest);
  }
}

/** @param {Study} study */
function saveAsNew(study) {
  const { saved } = study.address;
  const names = study.sheet.players?.some(Boolean) && study.players.map(({ name }) => name);
  const fresh = names ? names.join(" – ") : tr("Study of {game}", { game: given.game.title });
  const name = saved ? tr("Copy of {name}", { name: saved.name }) : fresh;
  const usual = { name: name.slice(0, LONGEST_NAME), shared: false };
  askName(tr("Save to your account"), usual, async (chosen) => {
    await ensureUser();
    await store(study, "create_study", chosen);
  });
}

/** @param {Study} study @param {string} request @param {object} fields */
async function store(study, request, fields) {
  const text = study.tree.text();
  const info = await client.ask(request, { ...fields, study: JSON.parse(text) });
  study.address.saved = { ...info, yours: true };
  study.address.stored = text;
  await study.address.write();
  study.edited();
  toast(tr("Saved."), "good");
}
