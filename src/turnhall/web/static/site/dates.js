/** Dates in the reader's own zone and language. */

import { language } from "turnhall/language.js";

/** The page's language, as the reader's region writes it. */
const LOCALE = navigator.languages.find((tag) => tag.startsWith(`${language}-`)) ?? language;

/** @param {ParentNode} root */
export function showDates(root) {
  for (const time of root.querySelectorAll("time")) {
    const date = new Date(time.dateTime);
    const today = date.toDateString() === new Date().toDateString() && "exact" in time.dataset;
    time.title = date.toLocaleString(LOCALE);
    time.textContent = date.toLocaleString(
      LOCALE,
      today ? { timeStyle: "short" } : { dateStyle: "medium" },
    );
  }
}
