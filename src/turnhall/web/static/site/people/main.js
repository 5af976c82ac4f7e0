/** The page of people: a search, those you follow, who is online, and those you have blocked. */

/** @import {Person, User} from "../../client/types.js" */
import { tr, trc, trn } from "turnhall/language.js";
import { html } from "turnhall/svg.js";
import { Refusal } from "../../client/client.js";
import { byId, icon, repaint, setText } from "../dom.js";
import { announce, attempt, client, ensureUser, given, tablePath, visitor } from "../page.js";
import { challengePath, changeTie, personRow, shareChallenge } from "./person.js";
import { searchAsTyped } from "./search.js";

const REFRESH_MS = 10_000;

/** @type {{follows: Person[], blocks: Person[], online: {count: number, users: User[]}}} */
let lists = given.lists;
/** @type {Person[] | null} */
let found = null;
/** Counts the reads of the lists, so that a slow one cannot undo a later change. */
let newest = 0;

const field = byId("search", HTMLInputElement);
const search = searchAsTyped(field, (people) => {
  found = people;
  if (people) announce(trn("{count} player found", "{count} players found", people.length));
  show();
});

function show() {
  const { follows, blocks, online } = lists;
  const listed = new Set([visitor.user?.id, ...follows.map(({ user }) => user.id)]);
  const others = online.users
    .filter(({ id }) => !listed.has(id))
    .map((user) => ({ user, online: true, playing: null, followed: false, blocked: false }));
  byId("found-box").hidden = !found;
  byId("lists").hidden = Boolean(found);
  byId("blocks-box").hidden = blocks.length === 0;
  setText(byId("online-count"), trn("{count} online", "{count} online", online.count));
  for (const [id, people] of Object.entries({ found: found ?? [], follows, others, blocks })) {
    repaint(byId(id), people.map(row));
    document.getElementById(`no-${id}`)?.toggleAttribute("hidden", people.length > 0);
  }
}

/** @param {Person} person */
function row(person) {
  const { user, playing, followed, blocked } = person;
  const { name } = user;
  /** @param {string} key @param {string} label @param {string} look */
  const about = (key, label, look) => ({
    class: look,
    "data-key": `${key}-${user.id}`,
    "aria-label": label,
    title: label,
  });
  if (user.id === visitor.user?.id) return personRow(person, []);
  if (blocked) {
    const onclick = () => changeTie("unblock", user, changed);
    const lift = { ...about("unblock", tr("Unblock {name}", { name }), "small"), onclick };
    return personRow(person, [html("button", lift, tr("Unblock"))]);
  }
  const watch = about("watch", tr("Watch {name}", { name }), "button quiet square");
  const challenge = about("challenge", tr("Challenge {name}", { name }), "button challenge");
  const follow = {
    ...about("follow", tr("Follow {name}", { name }), "quiet square follow"),
    "aria-pressed": followed,
    onclick: () => changeTie(followed ? "unfollow" : "follow", user, changed),
  };
  const label = html("span", {}, trc("verb", "Challenge"));
  return personRow(person, [
    playing && html("a", { ...watch, href: tablePath(playing) }, icon("eye")),
    html("a", { ...challenge, href: challengePath(user) }, icon("swords"), label),
    html("button", follow, icon("star")),
  ]);
}

/** @param {Person} person */
function changed(person) {
  found = found?.map((each) => (each.user.id === person.user.id ? person : each)) ?? null;
  return refresh();
}

async function refresh() {
  const mine = ++newest;
  const [online, follows, blocks] = await Promise.all([
    client.ask("online"),
    visitor.user ? client.ask("follows") : [],
    visitor.user ? client.ask("blocks") : [],
  ]);
  if (mine !== newest) return;
  lists = { online, follows, blocks };
  show();
}

function refreshQuietly() {
  if (document.hidden) return;
  refresh().catch((error) => {
    if (!(error instanceof Refusal)) throw error;
  });
}

byId("search-form").onsubmit = (event) => {
  event.preventDefault();
  search();
};
byId("challenge-link").onclick = () =>
  attempt(async () => {
    await ensureUser();
    if (visitor.user) shareChallenge(visitor.user);
  });
setInterval(refreshQuietly, REFRESH_MS);
document.addEventListener("visibilitychange", refreshQuietly);
show();
if (field.value) search();
