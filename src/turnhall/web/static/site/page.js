/** What every page shares: who is here, the client, and ways to tell the user things. */

/** @import {Game as Described, User} from "../client/types.js" */
import { siteText, tr } from "turnhall/language.js";
import { fill, html } from "turnhall/svg.js";
import { Client, Refusal } from "../client/client.js";
import { inOwnZone } from "./dates.js";
import { byId, icon, isolated } from "./dom.js";

/**
 * @typedef {{judged: boolean, race: boolean, has_chance: boolean}} Traits
 * @typedef {Described & Traits & {icon: string}} Game
 */

const TOAST_MS = 5000;
const RETRY_MS = 2000;
/** A guest who has never played may be deleted after a day away, while their tab sleeps. */
const GUEST_LASTS_MS = 12 * 3600 * 1000;
/** Most reconnects take less than this, and need not alarm anyone. */
const OFFLINE_GRACE_MS = 700;

const { dataset } = document.body;
/** The site's path prefix, with no slash at the end. */
export const base = dataset.base ?? "";
/** What the server gave this page. */
export const given = JSON.parse(dataset.given ?? "{}");
/** @type {{user: User | null}} */
export const visitor = { user: JSON.parse(dataset.user ?? "null") };
export const client = new Client(location.origin + base, { anonymous: given.anonymous });

/** @param {string} table */
export const tablePath = (table) => `${base}/t/${encodeURIComponent(table)}`;

/** @type {Promise<void> | null} */
let arriving = null;
let arrivedAt = Date.now();

/**
 * Make the visitor a guest, unless they are someone already. With no guests, they must log in.
 * @param {string} [name]
 */
export async function ensureUser(name) {
  if ("noGuests" in dataset && visitor.user?.guest !== false) {
    location.assign(`${base}/login?next=${location.pathname.slice(base.length)}`);
    throw new Refusal("unauthorized", tr("This site has no guests. Log in to play."));
  }
  if (visitor.user && !(visitor.user.guest && Date.now() - arrivedAt > GUEST_LASTS_MS)) return;
  arriving ??= arrive(name?.trim() || undefined).finally(() => {
    arriving = null;
  });
  await arriving.catch((error) => {
    if (name) pointAtName();
    throw error;
  });
}

/** Point at the name field, since a refused name may be far from the error message. */
function pointAtName() {
  const fields = [...document.querySelectorAll("input.naming, .naming input")];
  const field = fields.find((each) => !each.closest("[hidden]"));
  if (!(field instanceof HTMLInputElement)) return;
  field.focus();
  field.select();
}

/** @param {string} [name] */
async function arrive(name) {
  // Another tab may have signed in since this one loaded, and a new guest would displace them.
  const known = await (await fetch(`${base}/visitor`).catch(() => null))?.json().catch(() => null);
  const { user } = known ?? (await client.signIn("guest", { name }, { cookie: true }));
  if (known) client.reconnect();
  visitor.user = user;
  arrivedAt = Date.now();
  showInHeader(user);
  for (const field of document.querySelectorAll(".naming")) field.remove();
  dispatchEvent(new Event("arrived"));
}

/** @param {User} user */
function showInHeader({ id, name }) {
  byId("who").querySelector(".me")?.remove();
  const link = { class: "me", href: `${base}/u/${id}` };
  byId("who").prepend(html("a", link, icon("solo"), isolated(name)));
}

/**
 * Show the visitor's new name, if this is news of one.
 * @param {User | null | undefined} user
 */
export function followName(user) {
  if (!user || user.id !== visitor.user?.id || user.name === visitor.user.name) return;
  visitor.user.name = user.name;
  showInHeader(user);
}

let toastTimer = 0;

/**
 * @param {import("turnhall/svg.js").Child} text
 * @param {"bad" | "good"} [kind]
 */
export function toast(text, kind = "bad") {
  fill(byId("toast"), html("p", { class: kind }, text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(byId("toast")), TOAST_MS);
}

/**
 * Say something to screen readers alone.
 * @param {string} text
 */
export function announce(text) {
  const region = byId("announcer");
  region.append(html("p", {}, text));
  while (region.childElementCount > 8) region.firstElementChild?.remove();
}

let underWay = 0;

/**
 * Run an action, and show why if the server refuses it.
 * @param {() => Promise<unknown>} action
 * @param {(message: string) => void} [show]
 * @returns {Promise<boolean>} Whether it went through.
 */
export async function attempt(action, show = toast) {
  document.body.toggleAttribute("data-busy", ++underWay > 0);
  try {
    await action();
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    show(inOwnZone(siteText(error.message)));
    return false;
  } finally {
    document.body.toggleAttribute("data-busy", --underWay > 0);
  }
}

/**
 * Repeat a request that the page cannot do without, until the network lets it through.
 * @template T
 * @param {() => Promise<T>} ask
 * @returns {Promise<T>}
 */
export async function insist(ask) {
  for (;;) {
    try {
      return await ask();
    } catch (error) {
      if (!(error instanceof Refusal && error.passing)) throw error;
      toast(siteText(error.message));
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/**
 * Put text on the clipboard, and say so.
 * @param {string} text
 * @param {{done?: string}} [words] What to say, unless the text is a link.
 */
export async function copy(text, { done = tr("Link copied.") } = {}) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A site served over plain HTTP, as on a home network, has no clipboard API.
    const focused = document.activeElement;
    const field = document.body.appendChild(html("input", { class: "sr-only", value: text }));
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    if (focused instanceof HTMLElement) focused.focus();
    if (!copied) return toast(tr("This browser would not copy {text}", { text }));
  }
  toast(done, "good");
}

let offlineTimer = 0;
/** @type {(() => void)[]} */
const offlineListeners = [];

/** @param {() => void} listener Called each time the page says that it is offline. */
export function whenOffline(listener) {
  offlineListeners.push(listener);
}

client.onStatus = (status) => {
  dataset.link = status;
  // A page that only has the bell to keep fresh works as well without it.
  if (status === "offline" && client.isFollowingPlay) {
    offlineTimer ||= setTimeout(() => {
      fill(byId("offline"), html("p", {}, tr("Offline. Reconnecting…")));
      for (const listener of offlineListeners) listener();
    }, OFFLINE_GRACE_MS);
  } else {
    clearTimeout(offlineTimer);
    offlineTimer = 0;
    fill(byId("offline"));
  }
};
// A page with no play on it may have ended the session itself, and is then on its way elsewhere.
client.onRevoked = () =>
  client.isFollowingPlay ? location.reload() : dispatchEvent(new Event("departed"));

addEventListener("online", () => client.wake());
document.addEventListener("visibilitychange", () => document.hidden || client.wake());
addEventListener("pagehide", () => client.close());
// A page restored by the Back button would show a lobby, or a user, from the past.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
