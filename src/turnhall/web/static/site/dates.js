/** Dates in the reader's own zone and language. */

import { language } from "turnhall/language.js";

/** The page's language, as the reader's region writes it. */
const LOCALE = navigator.languages.find((tag) => tag.startsWith(`${language}-`)) ?? language;
/** As `Sanction.explanation` writes it, in any language. */
const UTC_TIME = /(\d{4}-\d\d-\d\d) (\d\d:\d\d) UTC/;

/** A sentence from the server, with the time that it names in the reader's zone.
 * @param {string} sentence
 */
export function inOwnZone(sentence) {
  return sentence.replace(UTC_TIME, (written, day, time) => {
    const date = new Date(`${day}T${time}Z`);
    return Number.isNaN(date.getTime()) ? written : dateAndTime(date);
  });
}

/** @param {Date} date */
function dateAndTime(date) {
  return date.toLocaleString(LOCALE, { dateStyle: "medium", timeStyle: "short" });
}

/** @param {ParentNode} root */
export function showDates(root) {
  for (const line of root.querySelectorAll("[data-may-name-time]")) {
    line.textContent = inOwnZone(line.textContent ?? "");
  }
  for (const time of root.querySelectorAll("time")) {
    const date = new Date(time.dateTime);
    const today = date.toDateString() === new Date().toDateString() && "exact" in time.dataset;
    time.title = date.toLocaleString(LOCALE);
    time.textContent =
      "full" in time.dataset
        ? dateAndTime(date)
        : date.toLocaleString(LOCALE, today ? { timeStyle: "short" } : { dateStyle: "medium" });
  }
}
