/** Keeps a television awake, and lets the page fill it. */

import { html } from "turnhall/svg.js";
import { byId } from "../dom.js";

const IDLE_MS = 3000;
const FRAME_MS = 1000;

/** A browser drops the lock when the page is hidden, so it is asked for on each return. */
export function stayAwake() {
  if (!navigator.wakeLock) return playNothing();
  const lock = () => document.hidden || navigator.wakeLock.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", lock);
  lock();
}

/** Over plain HTTP, as on a home network, there is no lock. A browser also stays up for a video. */
function playNothing() {
  const canvas = html("canvas", { width: 16, height: 16 });
  const video = html("video", { id: "awake", playsinline: true, "aria-hidden": true });
  video.muted = true;
  video.srcObject = canvas.captureStream();
  document.body.prepend(video);
  setInterval(() => {
    canvas.getContext("2d")?.fillRect(0, 0, 1, 1);
    if (video.paused) video.play().catch(() => {});
  }, FRAME_MS);
}

/** Show the button, and the pointer, only while someone is at the controls. */
export function offerFullScreen() {
  const button = byId("fill");
  let idling = 0;
  const rouse = () => {
    document.body.toggleAttribute("data-idle", false);
    button.hidden = !document.fullscreenEnabled || Boolean(document.fullscreenElement);
    clearTimeout(idling);
    idling = setTimeout(() => document.body.toggleAttribute("data-idle", true), IDLE_MS);
  };
  button.onclick = () => document.documentElement.requestFullscreen().catch(() => {});
  for (const type of ["pointermove", "pointerdown", "keydown", "fullscreenchange"]) {
    document.addEventListener(type, rouse);
  }
  rouse();
}
