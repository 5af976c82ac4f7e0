/** @import {Command, Scene} from "./scene.js" */
/** @import {User} from "../../client/types.js" */
import { html, set } from "turnhall/svg.js";
import { byId, icon, isolated, repaint, setText } from "../dom.js";
import { announce, attempt, client, ensureUser, toast, visitor } from "../page.js";

export class Chat {
  /** @type {number | null} */
  #heard = null;
  /** @type {Map<string, string>} Kept, since a muted user's lines no longer arrive. */
  #names = new Map();
  #ask;

  /** @param {string} table */
  constructor(table) {
    /** @type {Command} Over HTTP, since a new guest's socket is still reconnecting. */
    this.#ask = (type, fields) =>
      attempt(async () => {
        await ensureUser();
        await client.ask(type, { table, ...fields });
      });
    const field = byId("chat-text", HTMLInputElement);
    byId("chat-form").onsubmit = async (event) => {
      event.preventDefault();
      const text = field.value.trim();
      field.value = "";
      if (text && !(await this.#ask("chat", { text }))) field.value ||= text;
    };
    const hush = byId("chat-mute");
    hush.onclick = () => this.#ask("mute", { muted: hush.ariaPressed !== "true" });
  }

  /** @param {Scene} scene */
  show({ table, mine, rivals, gathering, offers }) {
    const alone = rivals.length === 0 && table.chat.length === 0;
    const hushed = table.muted.includes("*");
    byId("chat").hidden = mine.length > 0 ? alone || !offers("chat") : gathering;
    byId("chat-form").hidden = hushed;
    setText(byId("chat-title"), mine.length > 0 ? "Chat" : "Spectators’ chat");
    set(byId("chat-mute"), { "aria-pressed": hushed });
    for (const { user } of [...rivals, ...table.chat]) {
      if (user) this.#names.set(user.id, user.name);
    }

    const lines = table.chat.map(({ user, text }) =>
      html("li", {}, html("b", {}, isolated(user.name)), " ", isolated(text), this.#muter(user)),
    );
    const muted = table.muted.map((user) => {
      if (user === "*") return html("li", { class: "muted" }, "Chat is muted.");
      const name = this.#names.get(user) ?? "someone";
      const onclick = () => this.#ask("mute", { user, muted: false });
      const undo = { class: "quiet small", "data-key": user, onclick };
      return html("li", {}, html("button", undo, "Unmute ", isolated(name)));
    });
    repaint(byId("chat-lines"), lines, muted);

    const newest = table.chat.at(-1)?.number ?? 0;
    if (newest === this.#heard) return;
    for (const { number, user, text } of table.chat) {
      if (number <= (this.#heard ?? newest) || user.id === visitor.user?.id) continue;
      // On a phone the chat is far below the board.
      if (byId("chat-box").getBoundingClientRect().bottom > innerHeight) {
        toast(html("span", { class: "said" }, isolated(user.name), ": ", isolated(text)), "good");
      } else {
        announce(`${user.name} says: ${text}`);
      }
    }
    this.#heard = newest;
    byId("chat-box").scrollTop = byId("chat-box").scrollHeight;
  }

  /** @param {User} user */
  #muter({ id, name }) {
    if (id === visitor.user?.id) return null;
    const label = `Mute ${name}`;
    const onclick = () => this.#ask("mute", { user: id });
    const attributes = { class: "quiet muter", "aria-label": label, title: label, "data-key": id };
    return html("button", { ...attributes, onclick }, icon("hush"));
  }
}
