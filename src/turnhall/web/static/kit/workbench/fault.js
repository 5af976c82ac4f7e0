/** Shows an error, with the lines of the author's source. */

import { html, keep } from "../svg.js";

/** @import {Fault, Excerpt} from "./types.js" */

/** @param {HTMLElement} element @param {Fault | null} fault */
export function showFault(element, fault) {
  element.hidden = !fault;
  keep(element, JSON.stringify(fault), () => {
    if (!fault) return null;
    const [place, ...callers] = fault.places;
    return [
      html("h2", {}, `${fault.doing} failed`),
      html("p", { class: "message" }, fault.message),
      place && html("p", {}, html("code", {}, where(place))),
      place?.source.length > 0 && excerpt(place),
      ...callers.map((caller) => html("p", {}, "called from ", html("code", {}, where(caller)))),
      html("p", { class: "note" }, "Save a fix, and the match carries on from here."),
    ];
  });
}

/**
 * The fault of an error in board.js.
 * @param {string} part
 * @param {any} error
 * @returns {Promise<Fault>}
 */
export async function boardFault(part, error) {
  const fault = { doing: `Running board.js (${part})`, message: `${error}`, places: [] };
  const [, file, number] = `${error?.stack}`.match(/\/board\/([^\s:]+):(\d+)/) ?? [];
  if (!file) return fault;
  const line = Number(number);
  const first = Math.max(1, line - 2);
  const text = await fetch(`/board/${file}`).then(
    (response) => response.text(),
    () => "",
  );
  const source = text.split("\n").slice(first - 1, line + 2);
  return { ...fault, places: [{ file, line, first, source }] };
}

/** @param {Excerpt} place */
function where(place) {
  return `${place.file}, line ${place.line}${place.function ? `, in ${place.function}` : ""}`;
}

/** @param {Excerpt} place */
function excerpt({ source, first, line }) {
  const lines = source.map((text, index) => {
    const number = first + index;
    return html(number === line ? "mark" : "span", {}, `${`${number}`.padStart(4)}  ${text}\n`);
  });
  return html("pre", { tabindex: 0 }, lines);
}
