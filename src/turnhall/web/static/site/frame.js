/** Starts what every page with a header has: the bell, theme, language, dates and double taps. */

import { guardPage } from "turnhall/taps.js";
import { showDates } from "./dates.js";
import { byId } from "./dom.js";
import { ringBell } from "./inbox/bell.js";
import { followAnnouncement } from "./moderation/announcement.js";
import { client, visitor } from "./page.js";

const YEAR_SECONDS = 365 * 24 * 3600;
const PATIENCE_MS = 3000;

const root = document.documentElement;
const systemDark = matchMedia("(prefers-color-scheme: dark)");
const toggle = byId("theme");
const system = () => (systemDark.matches ? "dark" : "light");
const isDark = () => (root.dataset.theme ?? system()) === "dark";
const label = () => toggle.setAttribute("aria-pressed", String(isDark()));

/** @param {string} name @param {string} value @param {number} seconds */
function remember(name, value, seconds) {
  const path = document.body.dataset.base || "/";
  // biome-ignore lint/suspicious/noDocumentCookie: the server reads it, so no page flashes
  document.cookie = `${name}=${value}; path=${path}; max-age=${seconds}; samesite=lax`;
}

/** Have mail come in this language too. Pushes follow when the page has loaded again. */
async function tellMailer(/** @type {string} */ language) {
  if (!visitor.user || visitor.user.guest) return;
  const { email, reminders } = await client.ask("sign_in");
  if (email) await client.ask("set_reminders", { reminders, language });
}

document.getElementById("language")?.addEventListener("change", async ({ target }) => {
  const language = /** @type {HTMLSelectElement} */ (target).value;
  remember("language", language, YEAR_SECONDS);
  const patience = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  await Promise.race([tellMailer(language).catch(() => {}), patience]);
  location.reload();
});

toggle.onclick = () => {
  const theme = isDark() ? "light" : "dark";
  // Choosing what the system has goes back to following the system.
  const follows = theme === system();
  if (follows) delete root.dataset.theme;
  else root.dataset.theme = theme;
  remember("theme", theme, follows ? 0 : YEAR_SECONDS);
  label();
};
systemDark.onchange = label;
label();

guardPage();
showDates(document);
followAnnouncement((id) => remember("dismissed", id, YEAR_SECONDS));
ringBell();
