/** The header's bell and choices of theme and language, and dates in the reader's own zone. */

import { showDates } from "./dates.js";
import { byId } from "./dom.js";
import { ringBell } from "./inbox/bell.js";

const YEAR_SECONDS = 365 * 24 * 3600;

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

document.getElementById("language")?.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement) remember("language", target.value, YEAR_SECONDS);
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

showDates(document);
ringBell();
