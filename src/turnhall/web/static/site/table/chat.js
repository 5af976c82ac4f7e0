/** The chat box. What is typed goes to the channel that it was typed in, or nowhere. */

/** @import {ChatLine, User} from "../../client/types.js" */
/** @import {Tab} from "./channels.js" */
/** @import {Command, Scene} from "./scene.js" */
import { tr, trNodes, trn } from "turnhall/language.js";
import { html, set } from "turnhall/svg.js";
import { byId, icon, isolated, repaint, setText } from "../dom.js";
import { askToReport } from "../moderation/report.js";
import { announce, attempt, client, ensureUser, toast, visitor } from "../page.js";
import { Channels } from "./channels.js";

const NO_CHANNEL = tr("You have no private channel.");
const IS_OFF = "noChat" in document.body.dataset;

export class Chat {
  #channels = new Channels();
  /** @type {Map<string, string>} What was typed in each of the other channels, and not sent. */
  #drafts = new Map();
  /** @type {Map<string, string>} Kept, since a muted user's lines no longer arrive. */
  #names = new Map();
  /** @type {Scene | null} */
  #scene = null;
  #scrolledTo = "";
  #field = byId("chat-text", HTMLInputElement);
  #ask;

  /** @param {string} table */
  constructor(table) {
    /** @type {Command} Over HTTP, since a new guest's socket is still reconnecting. */
    this.#ask = (type, fields) =>
      attempt(async () => {
        await ensureUser();
        await client.ask(type, { table, ...fields });
      });
    byId("chat-form").onsubmit = (event) => {
      event.preventDefault();
      this.#send();
    };
    byId("chat-private").onclick = () => {
      this.#channels.isOpened = !this.#channels.isOpened;
      const { tabs, isOpened } = this.#channels;
      this.#choose(isOpened ? this.#channels.chosen : tabs[0].name);
    };
    const hush = byId("chat-mute");
    hush.onclick = () => this.#ask("mute", { muted: hush.ariaPressed !== "true" });
  }

  /** @param {Scene} scene */
  show(scene) {
    const { table, mine, rivals, gathering, offers } = scene;
    // Someone who has left is still in the players' chat, while their name is on a chair.
    const isPlayer = mine.length > 0 || table.players.some((player) => isMe(player?.user));
    this.#scene = scene;
    const said = this.#channels.follow(scene, isPlayer, this.#field.value !== "");
    const alone = rivals.length === 0 && table.chat.length === 0;
    const hushed = table.muted.includes("*");
    byId("chat").hidden = IS_OFF || (isPlayer ? alone || !offers("chat") : gathering);
    byId("chat-form").hidden = hushed;
    setText(byId("chat-title"), isPlayer ? tr("Chat") : tr("Spectators’ chat"));
    set(byId("chat-mute"), { "aria-pressed": hushed });
    for (const { user } of [...rivals, ...table.chat]) {
      if (user) this.#names.set(user.id, user.name);
    }
    this.#showTabs();
    this.#showLines(table.muted);
    this.#showField(hushed);
    for (const line of said) if (!isMe(line.user)) this.#tell(line);
  }

  async #send() {
    const { name, title, canSpeak, canHear } = this.#channels.current;
    const text = this.#field.value.trim();
    if (!canSpeak || !text) return;
    this.#field.value = "";
    if (await this.#ask("chat", { text, channel: name })) {
      if (!canHear)
        toast(html("span", {}, trNodes("Sent to {channel}", { channel: isolated(title) })), "good");
    } else if (name === this.#channels.chosen) {
      this.#field.value ||= text;
    } else if (!this.#drafts.get(name)) {
      this.#drafts.set(name, text);
    }
  }

  /** @param {string} name */
  #choose(name) {
    this.#drafts.set(this.#channels.chosen, this.#field.value);
    this.#field.value = this.#drafts.get(name) ?? "";
    this.#drafts.delete(name);
    this.#channels.chosen = name;
    if (this.#scene) this.show(this.#scene);
  }

  #showTabs() {
    const { tabs, current, isGuarded, isOpened } = this.#channels;
    /** @param {Tab} tab */
    const button = ({ name, title, isPrivate, unread }) =>
      html(
        "button",
        {
          class: "small",
          "aria-pressed": name === current.name,
          "aria-label": unread
            ? trn("{channel}, {count} unread", "{channel}, {count} unread", unread, {
                channel: title,
              })
            : title,
          "data-private": isPrivate,
          "data-key": name,
          onclick: () => this.#choose(name),
        },
        isPrivate && icon("lock"),
        isolated(title),
        unread > 0 && html("span", { class: "unread" }, `${unread}`),
      );
    const none = isGuarded && isOpened && html("p", { class: "muted" }, NO_CHANNEL);
    repaint(byId("chat-tabs"), tabs.length > 1 ? tabs.map(button) : none);
    set(byId("chat-private"), { hidden: !isGuarded, "aria-pressed": isOpened });
    set(byId("chat"), { "data-private": current.isPrivate });
  }

  /** @param {string[]} muted */
  #showLines(muted) {
    const { name, lines } = this.#channels.current;
    const rows = lines.map((line) => {
      const { user, text } = line;
      const words = [html("b", {}, isolated(user.name)), " ", isolated(text)];
      return html("li", {}, words, this.#muter(user), this.#reporter(line));
    });
    const unmuters = muted.map((user) => {
      if (user === "*") return html("li", { class: "muted" }, tr("Chat is muted."));
      const onclick = () => this.#ask("mute", { user, muted: false });
      const undo = { class: "quiet small", "data-key": user, onclick };
      const who = isolated(this.#names.get(user) ?? tr("someone"));
      return html(
        "li",
        {},
        html("button", undo, html("span", {}, trNodes("Unmute {name}", { name: who }))),
      );
    });
    repaint(byId("chat-lines"), rows, unmuters);
    const end = `${name} ${lines.at(-1)?.number}`;
    if (end !== this.#scrolledTo) byId("chat-box").scrollTop = byId("chat-box").scrollHeight;
    this.#scrolledTo = end;
  }

  /** @param {boolean} hushed */
  #showField(hushed) {
    const { tabs, current } = this.#channels;
    const { title, isPrivate, canSpeak } = current;
    const hasChoice = tabs.length > 1;
    // A disabled field would lose the focus, and the rest of a sentence would go to the board.
    this.#field.readOnly = !canSpeak;
    const invitation = isPrivate
      ? tr("Private")
      : hasChoice
        ? tr("Not private")
        : tr("Say something kind");
    this.#field.placeholder = canSpeak ? invitation : "";
    this.#field.ariaLabel = hasChoice
      ? tr("Message to {channel}", { channel: title })
      : tr("Message");
    byId("chat-send", HTMLButtonElement).disabled = !canSpeak;
    repaint(byId("chat-to"), hasChoice && [isPrivate && icon("lock"), isolated(title)]);
    setText(byId("chat-note"), hushed ? "" : noteOn(current));
  }

  /** @param {ChatLine} line */
  #tell({ user, text, channel }) {
    const tab = this.#channels.tabs.find(({ name }) => name === channel);
    const said = { name: isolated(user.name), text: isolated(text) };
    const parts = tab?.isPrivate
      ? trNodes("{name} in {channel}: {text}", { ...said, channel: isolated(tab.title) })
      : trNodes("{name}: {text}", said);
    const words = html("span", { class: "said" }, parts);
    const heard = { name: user.name, text };
    // On a phone the chat is far below the board.
    if (byId("chat-form").getBoundingClientRect().bottom > innerHeight) toast(words, "good");
    else if (!tab?.isPrivate) announce(tr("{name} says: {text}", heard));
    else announce(tr("{name} says in {channel}: {text}", { ...heard, channel: tab.title }));
  }

  /** @param {User} user */
  #muter({ id, name }) {
    if (id === visitor.user?.id) return null;
    const label = tr("Mute {name}", { name });
    const onclick = () => this.#ask("mute", { user: id });
    const attributes = { class: "quiet muter", "aria-label": label, title: label, "data-key": id };
    return html("button", { ...attributes, onclick }, icon("hush"));
  }

  /** @param {ChatLine} line */
  #reporter({ user, text, number }) {
    if (isMe(user)) return null;
    const label = tr("Report what {name} said", { name: user.name });
    const onclick = () => askToReport([user], { table: this.#scene?.table.id, line: number }, text);
    const attributes = { class: "quiet reporter", "aria-label": label, title: label };
    return html("button", { ...attributes, "data-key": number, onclick }, icon("flag"));
  }
}

/** @param {User | null} [user] */
function isMe(user) {
  return Boolean(user) && user?.id === visitor.user?.id;
}

/** @param {Tab} tab */
function noteOn({ canHear, canSpeak }) {
  if (canSpeak) return canHear ? "" : tr("You can write here, but not read.");
  return canHear ? tr("You can only listen here for now.") : tr("This channel is closed to you.");
}
