/** Keep the site's announcement at the top of the page, until it is dismissed or withdrawn. */

/** @import {Announcement} from "../../client/types.js" */
import { byId, setText } from "../dom.js";
import { base, client } from "../page.js";

/** How often a page with no socket asks. */
const LOOK_MS = 30_000;

/** @param {(id: string) => void} dismiss Stores that in the cookie that the server reads. */
export function followAnnouncement(dismiss) {
  const box = byId("announcement");

  /** @param {Announcement | null} announcement */
  function show(announcement) {
    box.dataset.id = announcement?.id ?? "";
    box.hidden = !announcement || document.cookie.includes(`dismissed=${announcement.id}`);
    setText(byId("announced"), announcement?.text ?? "");
  }

  async function look() {
    if (document.hidden || document.body.dataset.link === "socket") return;
    const reply = await client.ask("announcement").catch(() => null);
    if (reply) show(reply.announcement);
  }

  byId("dismiss-announcement").onclick = () => {
    dismiss(box.dataset.id ?? "");
    box.hidden = true;
  };
  client.onAnnouncement = show;
  setInterval(look, LOOK_MS);
  document.addEventListener("visibilitychange", look);
  // If it was a ban that ended the session, the page then says why and until when.
  addEventListener("departed", async () => {
    const reply = await fetch(`${base}/visitor`).catch(() => null);
    if (reply?.status === 403) location.reload();
  });
}
