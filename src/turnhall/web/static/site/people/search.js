/** Find players as their name is typed. */

/** @import {Person} from "../../client/types.js" */
import { attempt, client } from "../page.js";

const PAUSE_MS = 150;

/**
 * @param {HTMLInputElement} field
 * @param {(found: Person[] | null) => void} show Given null while the field is empty.
 * @returns {() => Promise<void>} Searches at once.
 */
export function searchAsTyped(field, show) {
  let timer = 0;
  let newest = 0;
  async function search() {
    clearTimeout(timer);
    const mine = ++newest;
    const name = field.value.trim();
    if (!name) return show(null);
    await attempt(async () => {
      const found = await client.ask("find_users", { name });
      if (mine === newest) show(found);
    });
  }
  field.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(search, field.value.trim() ? PAUSE_MS : 0);
  };
  return search;
}
