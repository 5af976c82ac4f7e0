/** Subscribe this browser to Web Push, and keep the server's copy tied to the present session. */

import { language, siteText, tr } from "turnhall/language.js";
import { client, toast, visitor } from "../page.js";
import { registered } from "./worker.js";

/** @type {Promise<string | null> | null} */
let siteKey = null;

/** The key that the site signs with, or null if it sends no Web Push. */
function askForKey() {
  siteKey ??= client.ask("push_key").then(
    ({ key }) => key,
    () => {
      siteKey = null;
      return null;
    },
  );
  return siteKey;
}

async function subscription() {
  if (globalThis.Notification?.permission !== "granted") return null;
  return (await (await registered)?.pushManager?.getSubscription().catch(() => null)) ?? null;
}

/** @param {PushSubscription} subscription */
function tellServer(subscription) {
  const { endpoint, keys } = subscription.toJSON();
  // An IPv6 address is no name.
  const host = /^[a-z0-9.-]+$/.test(location.hostname) ? location.hostname : undefined;
  return client.ask("subscribe", { endpoint, keys, language, host });
}

/**
 * Whether pushes reach this browser. An iPhone takes them only in an installed app.
 * @returns {Promise<"on" | "off" | "blocked" | "needs_app" | "impossible">}
 */
export async function pushState() {
  const registration = await registered;
  const needsApp = Reflect.get(navigator, "standalone") === false;
  if (!registration || !(needsApp || registration.pushManager)) return "impossible";
  if (!(await askForKey())) return "impossible";
  if (!registration.pushManager) return "needs_app";
  if (Notification.permission === "denied") return "blocked";
  return (await subscription()) ? "on" : "off";
}

/** Ask for permission and subscribe, or say why that failed. Call it straight from a tap. */
export async function turnOn() {
  if ((await Notification.requestPermission()) !== "granted") return false;
  /** @type {PushSubscription | undefined} */
  let made;
  try {
    const { pushManager } = await navigator.serviceWorker.ready;
    const applicationServerKey = await askForKey();
    made = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
    await tellServer(made);
    return true;
  } catch (error) {
    await made?.unsubscribe().catch(() => {});
    const isRefused = made && error instanceof Error;
    toast(
      isRefused ? siteText(error.message) : tr("This browser could not turn notifications on."),
    );
    return false;
  }
}

export async function turnOff() {
  const old = await subscription();
  if (!old) return;
  // Either is enough: a push service tells the server of a subscription that has ended.
  const told = visitor.user && client.ask("unsubscribe", { endpoint: old.endpoint });
  await Promise.allSettled([old.unsubscribe(), told]);
}

/** Carry the subscription over to a new session, or end it if the user has logged out. */
export async function keepSubscribed() {
  if (!visitor.user) return turnOff();
  const current = await subscription();
  if (current) await tellServer(current).catch(() => {});
}
