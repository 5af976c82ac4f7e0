/** The header's bell: follow the visitor's inbox, count what is unread, and mark what is seen. */

/** @import {Inbox, Notice} from "../../client/types.js" */
import { language, tr, trn } from "turnhall/language.js";
import { showDevice } from "../app/device.js";
import { keepSubscribed } from "../app/push.js";
import { tidyNotifications } from "../app/worker.js";
import { byId, setText } from "../dom.js";
import { base, client, given, visitor } from "../page.js";
import { ArenaCall } from "../tournaments/arena-call.js";
import { NoticeList } from "./list.js";
import { Prompt } from "./prompt.js";

/** Someone who has touched nothing for this long may have left the room, and needs a push. */
const ATTENTION_MS = 120_000;
const MOST_SHOWN = 99;

export function ringBell() {
  const bell = byId("bell");
  const panel = document.getElementById("bell-panel");
  /** @type {Inbox | null} */
  let inbox = null;
  /** @type {Set<number>} Marked as read here, whether or not the server has said so yet. */
  const seen = new Set();
  let seenUpTo = 0;
  let isOpen = !panel;
  let touchedAt = Date.now();
  const list = new NoticeList();
  const arena = new ArenaCall(show);
  const prompt = new Prompt((notice) => {
    if (notice === arena.notice) arena.notice = null;
    else markRead([notice]);
    show();
  });

  const isLooking = () => !document.hidden && Date.now() - touchedAt < ATTENTION_MS;

  /** @param {Notice[]} notices */
  function markRead(notices) {
    const ids = notices.map(({ id }) => id);
    for (const id of ids) seen.add(id);
    if (ids.length === 0) return;
    client.ask("read_inbox", { ids }).catch(() => {
      for (const id of ids) seen.delete(id);
    });
  }

  /** @param {number} newest */
  function markAllRead(newest) {
    seenUpTo = newest;
    client.ask("read_inbox", { up_to: newest }).catch(() => {
      seenUpTo = 0;
    });
  }

  function show() {
    if (!inbox) return;
    const { items } = inbox;
    const unseen = () => items.filter(({ id, read }) => !read && !seen.has(id) && id > seenUpTo);
    if (isOpen) list.show(inbox);
    if (isLooking() && !isOpen) markRead(unseen().filter(isAboutThisPage));
    if (isLooking() && isOpen && inbox.unread && items[0].id > seenUpTo) markAllRead(items[0].id);
    const older = seenUpTo ? 0 : inbox.unread - items.filter(({ read }) => !read).length;
    showCount(bell, unseen().length + older);
    const calls = arena.notice ? [...unseen(), arena.notice] : unseen();
    prompt.show(
      items,
      calls.filter((notice) => !isAboutThisPage(notice)),
    );
  }

  function follow() {
    keepSubscribed();
    if (!visitor.user) return;
    bell.hidden = false;
    client.watchInbox((fresh) => {
      inbox = fresh;
      show();
      tidyNotifications(fresh);
      arena.follow(fresh.items);
    });
  }

  function touch() {
    const wasLooking = isLooking();
    touchedAt = Date.now();
    if (!wasLooking) show();
  }

  panel?.addEventListener("beforetoggle", (event) => {
    isOpen = "newState" in event && event.newState === "open";
    if (isOpen) showDevice();
    else list.forget();
    show();
  });
  document.addEventListener("visibilitychange", () => {
    touchedAt = Date.now();
    show();
  });
  for (const type of ["pointermove", "pointerdown", "keydown"]) {
    addEventListener(type, touch, { capture: true, passive: true });
  }
  addEventListener("arrived", follow);
  addEventListener("departed", () => {
    inbox = null;
    bell.hidden = true;
    panel?.togglePopover(false);
    prompt.show([], []);
  });
  if (isOpen) showDevice();
  follow();
}

/** @param {Notice} notice */
function isAboutThisPage({ table, path }) {
  return Boolean((table && table === given.table) || (path && base + path === location.pathname));
}

/**
 * @param {HTMLElement} bell
 * @param {number} count
 */
function showCount(bell, count) {
  const badge = byId("unread");
  const number = Math.min(count, MOST_SHOWN).toLocaleString(language);
  badge.hidden = count === 0;
  setText(badge, count > MOST_SHOWN ? `${number}+` : number);
  bell.ariaLabel = count
    ? trn("Notices: {count} unread", "Notices: {count} unread", count)
    : tr("Notices");
}
