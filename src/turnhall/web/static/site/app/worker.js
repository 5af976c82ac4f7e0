/** Register the service worker, and keep what it has shown in step with the inbox. */

/** @import {Inbox} from "../../client/types.js" */
import { base } from "../page.js";

/** The registration, or null where there can be none, as on a site without HTTPS. */
export const registered = register().catch(() => null);

async function register() {
  const workers = navigator.serviceWorker;
  if (!workers) return null;
  if (document.readyState !== "complete") {
    await new Promise((resolve) => addEventListener("load", resolve));
  }
  const scope = `${location.origin}${base}/`;
  const script = `${scope}service-worker.js`;
  const old = await workers.getRegistration(scope);
  // A host application that shares the site's root may have a worker of its own.
  if (old?.scope === scope && old.active && old.active.scriptURL !== script) return null;
  return (await workers.register(script, { scope })) ?? null;
}

/**
 * Close the notifications that have been read or have gone stale, and count the rest on the icon.
 * @param {Inbox} inbox
 */
export async function tidyNotifications({ items, next, unread }) {
  navigator.setAppBadge?.(unread).catch(() => {});
  const registration = await registered;
  if (!registration?.active || globalThis.Notification?.permission !== "granted") return;
  const oldest = next ? (items.at(-1)?.id ?? 0) : 0;
  for (const shown of await registration.getNotifications()) {
    const notice = items.find(({ id }) => id === shown.data?.id);
    if (notice ? notice.read : shown.data?.id >= oldest) shown.close();
  }
}
