/** The list of notices, in the bell's panel or on the inbox's own page. */

/** @import {Inbox, Notice} from "../../client/types.js" */
import { language, tr } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { inOwnZone } from "../dates.js";
import { byId, repaint } from "../dom.js";
import { attempt, base, client } from "../page.js";

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];
const RECENT_SECONDS = 7 * 86_400;

export class NoticeList {
  /** @type {Notice[]} */
  #notices = [];
  /** @type {string | null} */
  #next = null;
  #isExtended = false;
  /** @type {Set<number>} Those that were unread when first shown stand out until the list closes. */
  #fresh = new Set();

  constructor() {
    byId("older-notices").onclick = () => attempt(() => this.#extend());
  }

  /** @param {Inbox} inbox Its newest notices. */
  show({ items, next }) {
    const last = items.at(-1)?.id ?? 0;
    const older = this.#isExtended && next ? this.#notices.filter(({ id }) => id < last) : [];
    this.#notices = [...items, ...older];
    if (older.length === 0) this.#next = next;
    this.#draw();
  }

  forget() {
    this.#fresh.clear();
    this.#isExtended = false;
  }

  async #extend() {
    const cursor = this.#next;
    const { items, next } = await client.ask("inbox", { cursor });
    if (cursor !== this.#next) return;
    this.#notices.push(...items);
    this.#next = next;
    this.#isExtended = true;
    this.#draw();
  }

  #draw() {
    for (const { id, read } of this.#notices) if (!read) this.#fresh.add(id);
    const rows = this.#notices.map((notice) => row(notice, this.#fresh.has(notice.id)));
    repaint(byId("notice-list"), rows);
    byId("no-notices").hidden = rows.length > 0;
    byId("older-notices").hidden = this.#next === null;
  }
}

/**
 * @param {Notice} notice
 * @param {boolean} isFresh
 */
function row({ id, kind, text, at, path, stale }, isFresh) {
  const told = kind === "silenced" ? inOwnZone(text) : text;
  const look = { class: stale ? "stale" : isFresh ? "fresh" : null, "data-key": id };
  const parts = [
    html("span", {}, isFresh && html("span", { class: "sr-only" }, tr("Unread:"), " "), told),
    html("small", {}, ago(at)),
  ];
  return html(
    "li",
    {},
    path ? html("a", { ...look, href: base + path }, parts) : html("p", look, parts),
  );
}

/** @param {number} at In seconds since 1970. */
function ago(at) {
  const seconds = Date.now() / 1000 - at;
  if (seconds > RECENT_SECONDS) {
    return new Date(at * 1000).toLocaleDateString(language, { dateStyle: "medium" });
  }
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? ["second", Infinity];
  const numeric = unit === "second" ? "auto" : "always";
  return new Intl.RelativeTimeFormat(language, { numeric }).format(
    -Math.floor(Math.abs(seconds) / size),
    unit,
  );
}
