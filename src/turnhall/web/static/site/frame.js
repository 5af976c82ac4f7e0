/** The header's theme switch, and dates in the reader's own zone. */

import { showDates } from "./dates.js";
import { byId } from "./dom.js";

const YEAR_SECONDS = 365 * 24 * 3600;

const root = document.documentElement;
const systemDark = matchMedia("(prefers-color-scheme: dark)");
const toggle = byId("theme");
const system = () => (systemDark.matches ? "dark" : "light");
const isDark = () => (root.dataset.theme ?? system()) === "dark";
const label = () => toggle.setAttribute("aria-pressed", String(isDark()));

toggle.onclick = () => {
  const theme = isDark() ? "light" : "dark";
  // Choosing what the system has goes back to following the system.
  const follows = theme === system();
  if (follows) delete root.dataset.theme;
  else root.dataset.theme = theme;
  const age = follows ? 0 : YEAR_SECONDS;
  const path = document.body.dataset.base || "/";
  // biome-ignore lint/suspicious/noDocumentCookie: the server reads it, so no page flashes
  document.cookie = `theme=${theme}; path=${path}; max-age=${age}; samesite=lax`;
  label();
};
systemDark.onchange = label;
label();

showDates(document);
