/** What the buttons that start a game have in common. */

import { byId } from "../dom.js";
import { attempt, client, ensureUser, tablePath } from "../page.js";

let isStarting = false;

/**
 * Make a listener that runs an action as somebody, with the name that a newcomer has typed. A
 * second tap does nothing while the first is under way, or once the page is leaving.
 * @param {() => Promise<unknown> | unknown} action
 */
export const press = (action) => async () => {
  if (isStarting) return;
  isStarting = true;
  try {
    await attempt(async () => {
      const field = document.getElementById("name");
      await ensureUser(field instanceof HTMLInputElement ? field.value : undefined);
      await action();
    });
  } finally {
    isStarting = byId("main").ariaBusy === "true";
  }
};

/** @param {string} table @param {string} [page] */
export function goTo(table, page = "") {
  byId("main").ariaBusy = "true";
  location.assign(tablePath(table) + page);
}

/** @param {{seat?: unknown}} settings The fields of `create`. With no seat, it is a shared screen. */
export async function openTable(settings) {
  const { id } = await client.ask("create", settings);
  goTo(id, settings.seat === null ? "/screen" : "");
}

/**
 * Sit down, ready unless the table has changed since it was listed.
 * @param {{id: string, terms?: number}} table
 */
export async function joinTable({ id, terms }) {
  await client.ask("join", { table: id, ready: true, terms });
  goTo(id);
}
