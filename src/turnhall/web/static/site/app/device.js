/** The controls that turn notifications on and install the app: by the bell, and at a slow game. */

import { tr } from "turnhall/language.js";
import { fill, html } from "turnhall/svg.js";
import { byId, icon, repaint } from "../dom.js";
import { toast } from "../page.js";
import { recall, remember } from "../storage.js";
import { pushState, turnOff, turnOn } from "./push.js";

const ASK_AGAIN_MS = 30 * 86_400_000;

/** @type {(Event & {prompt: () => Promise<unknown>}) | null} The browser's offer to install. */
let installing = null;
let hasOffered = false;

addEventListener("beforeinstallprompt", (event) => {
  // Or the browser would put up a bar of its own, perhaps in the middle of a match.
  event.preventDefault();
  installing = /** @type {any} */ (event);
});

const installFirst = () =>
  tr("To get notifications on this device, tap Share and then Add to Home Screen.");

/** Show what this device can do, below the list of notices. */
export async function showDevice() {
  const state = await pushState();
  const box = html("input", {
    type: "checkbox",
    checked: state === "on",
    "data-key": "push",
    onchange: async () => {
      if (!box.checked) remember("push.declined", Date.now());
      await (box.checked ? turnOn() : turnOff());
      box.checked = (await pushState()) === "on";
      showDevice();
    },
  });
  const blocked = tr("Notifications are blocked for this site in your browser’s settings.");
  repaint(
    byId("device"),
    (state === "on" || state === "off") && html("label", {}, box, tr("Notify me on this device")),
    state === "blocked" && html("p", { class: "muted" }, blocked),
    state === "needs_app" && html("p", { class: "muted" }, installFirst()),
    installing && html("button", { onclick: install }, icon("download"), tr("Install the app")),
  );
}

async function install() {
  const offer = installing;
  installing = null;
  await offer?.prompt();
  showDevice();
}

/**
 * Offer notifications to a player who has begun to wait for others in a slow game. The browser asks
 * its own question only after a yes, since a no to that one is for good.
 * @param {HTMLElement} place
 */
export async function offerCallBack(place) {
  if (hasOffered || Date.now() - recall("push.declined", 0) < ASK_AGAIN_MS) return;
  hasOffered = true;
  const state = await pushState();
  if (state !== "off" && state !== "needs_app") return;
  const decline = () => {
    remember("push.declined", Date.now());
    fill(place);
  };
  const accept = async () => {
    const isOn = await turnOn();
    if (isOn) toast(tr("Notifications are on."), "good");
    if (isOn || Notification.permission === "denied") fill(place);
  };
  const question = tr("Would you like a notification when it is your turn?");
  fill(
    place,
    html("p", {}, state === "off" ? question : installFirst()),
    state === "off" && html("button", { class: "primary small", onclick: accept }, tr("Notify me")),
    html("button", { class: "quiet small", onclick: decline }, tr("Not now")),
  );
}
