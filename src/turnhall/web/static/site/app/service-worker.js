/**
 * Shows pushes, and a page for when the site cannot be reached. That page is all that it keeps, so
 * it can serve nothing stale or private.
 */

/** The checker has only a page's types. @type {any} */
const worker = self;
/** The site's address, with any prefix and a slash at the end. @type {string} */
const site = worker.registration.scope;
const OFFLINE = `${site}offline`;
const CACHE = `turnhall ${site}`;

worker.oninstall = (/** @type {any} */ event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.add(OFFLINE)));
  // Where the browser can, only a page's own request need wait for this worker to start.
  const routes = ["same-origin", "no-cors", "cors"].map((requestMode) => ({
    condition: { requestMode },
    source: "network",
  }));
  event.addRoutes?.(routes).catch(() => {});
  worker.skipWaiting();
};

worker.onactivate = (/** @type {any} */ event) => {
  event.waitUntil(worker.registration.navigationPreload?.enable());
};

worker.onfetch = (/** @type {any} */ event) => {
  const { request } = event;
  if (request.mode !== "navigate" || request.method !== "GET") return;
  const fromNetwork = async () => (await event.preloadResponse) ?? fetch(request);
  event.respondWith(fromNetwork().catch(offlinePage));
};

async function offlinePage() {
  return (await caches.match(OFFLINE, { cacheName: CACHE, ignoreVary: true })) ?? Response.error();
}

worker.onpush = (/** @type {any} */ event) => {
  const { id, title, body, language, icon, path, tag } = event.data.json();
  const data = { id, url: site + path.slice(1) };
  const options = { body, lang: language, icon: site + icon.slice(1), tag, renotify: true, data };
  event.waitUntil(worker.registration.showNotification(title, options));
};

worker.onpushsubscriptionchange = (/** @type {any} */ event) => {
  event.waitUntil(subscribeAgain());
};

/** Replace a subscription that the browser has ended. If that fails, the bell shows it as off. */
async function subscribeAgain() {
  const { key } = await (await fetch(`${site}api/push`)).json();
  const options = { userVisibleOnly: true, applicationServerKey: key };
  const { endpoint, keys } = (await worker.registration.pushManager.subscribe(options)).toJSON();
  // A worker cannot read the cookie that holds the reader's choice.
  const language = /<html lang="([^"]+)"/.exec(await (await offlinePage()).text())?.[1];
  const host = location.hostname.startsWith("[") ? undefined : location.hostname;
  await fetch(`${site}api/me/push`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ endpoint, keys, language, host }),
  });
}

worker.onnotificationclick = (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(bringUp(event.notification.data.url));
};

/**
 * Show the page at this address. No other page is taken over, since a match may be running there.
 * @param {string} url
 */
async function bringUp(url) {
  const pages = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const open = pages.find((/** @type {{url: string}} */ page) => page.url.split(/[?#]/)[0] === url);
  return open ? open.focus() : worker.clients.openWindow(url);
}
