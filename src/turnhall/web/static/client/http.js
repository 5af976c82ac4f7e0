/** @import {Message} from "./types.js" */
import { offline, Refusal } from "./refusal.js";

const PATIENCE_MS = 15_000;

/**
 * Any other request is a command at a table.
 * @type {Record<string, string>}
 */
const ROUTES = {
  health: "GET health",
  readiness: "GET ready",
  games: "GET games",
  create: "POST tables",
  quick_join: "POST quick_join",
  tables: "GET tables",
  table: "GET tables/{table}",
  invite: "POST tables/{table}/invite",
  state: "GET tables/{table}/state",
  events: "GET tables/{table}/events",
  glimpse: "GET tables/{table}/glimpse",
  boards: "GET boards",
  showreel: "GET games/{game}/showreel",
  past: "GET tables/{table}/past",
  times: "GET matches/{match}/times",
  claims: "GET tables/{table}/claims",
  move: "POST tables/{table}/moves",
  seek: "POST seeks",
  standing_seek: "POST seeks/standing",
  unseek: "DELETE seeks",
  guest: "POST guests",
  register: "POST users",
  login: "POST logins",
  logout: "DELETE logins",
  me: "GET me",
  inbox: "GET me/inbox",
  read_inbox: "POST me/inbox/read",
  push_key: "GET push",
  subscribe: "POST me/push",
  unsubscribe: "POST me/push/end",
  change_password: "POST me/password",
  sign_in: "GET me/sign_in",
  set_email: "POST me/email",
  remove_email: "POST me/email/remove",
  set_reminders: "POST me/reminders",
  confirm_email: "POST confirm_email",
  forgot_password: "POST forgot_password",
  reset_password: "POST reset_password",
  start_oidc: "POST oidc/start",
  finish_oidc: "POST oidc/finish",
  unlink_oidc: "POST me/oidc/unlink",
  export: "GET me/export",
  delete_account: "POST me/delete",
  tokens: "GET me/tokens",
  new_token: "POST me/tokens",
  revoke_token: "DELETE me/tokens/{token_id}",
  online: "GET online",
  find_users: "GET users",
  stats: "GET users/{user}/stats",
  follows: "GET me/follows",
  follow: "POST me/follows",
  unfollow: "DELETE me/follows/{user}",
  blocks: "GET me/blocks",
  block: "POST me/blocks",
  unblock: "DELETE me/blocks/{user}",
  user: "GET users/{user}",
  history: "GET users/{user}/matches",
  rating_chart: "GET users/{user}/ratings/{game}",
  leaderboard: "GET leaderboards/{game}",
  record: "GET matches/{match}",
  commands: "GET matches/{match}/commands",
  replay: "GET matches/{match}/replay",
  create_tournament: "POST tournaments",
  tournaments: "GET tournaments",
  my_tournaments: "GET me/tournaments",
  tournament: "GET tournaments/{tournament}",
  next_match: "GET tournaments/{tournament}/next",
  join_tournament: "POST tournaments/{tournament}/join",
  leave_tournament: "POST tournaments/{tournament}/leave",
  start_tournament: "POST tournaments/{tournament}/start",
  cancel_tournament: "POST tournaments/{tournament}/cancel",
  remove_entrant: "POST tournaments/{tournament}/remove",
  report: "POST reports",
  announcement: "GET announcement",
  reports: "GET moderation/reports",
  close_report: "POST moderation/reports/{report}/close",
  acts: "GET moderation/log",
  search_users: "GET moderation/users",
  user_file: "GET moderation/users/{user}",
  silence: "POST moderation/users/{user}/silence",
  unsilence: "DELETE moderation/users/{user}/silence",
  ban: "POST moderation/users/{user}/ban",
  unban: "DELETE moderation/users/{user}/ban",
  rename: "POST moderation/users/{user}/rename",
  void_results: "POST moderation/users/{user}/void",
  end_table: "POST moderation/tables/{table}/end",
  end_tournament: "POST moderation/tournaments/{tournament}/end",
  announce: "POST moderation/announcement",
  withdraw_announcement: "DELETE moderation/announcement",
  read_record: "POST analysis/records",
  positions: "POST analysis/positions",
  judge: "POST analysis/judgements",
  write_sgf: "POST analysis/sgf",
  read_study: "POST study/read",
  study_events: "POST study/events",
  write_study: "POST study/sgf",
  studies: "GET me/studies",
  create_study: "POST studies",
  study: "GET studies/{study_id}",
  save_study: "POST studies/{study_id}",
  change_study: "POST studies/{study_id}/settings",
  delete_study: "DELETE studies/{study_id}",
};

/** Makes any request of the protocol over plain HTTP. */
export class Http {
  /**
   * @param {string} site The site's whole address, with any path prefix.
   * @param {string} [token] Not needed by the site's own pages, which have a cookie.
   * @param {boolean} [anonymous]
   */
  constructor(site, token, anonymous = false) {
    if (!/^\s*https?:\/\/[^/\s]/i.test(site)) {
      throw new TypeError(`Expected an address like http://localhost:8000, not ${site}`);
    }
    const { origin, pathname } = new URL(site);
    this.site = origin + pathname.replace(/\/+$/, "");
    this.token = token?.trim();
    /** What each address ends with. */
    this.query = anonymous ? "?anonymous=1" : "";
  }

  /**
   * @param {Message} request
   * @param {AbortSignal} [signal]
   * @returns {Promise<any>} The reply, or a rejection with a `Refusal`.
   */
  async ask({ type, ...fields }, signal) {
    const [method, route] = (ROUTES[type] ?? `POST tables/{table}/${type}`).split(" ");
    const path = route.replace(/{(\w+)}/g, (_, name) => {
      const value = fields[name];
      delete fields[name];
      // A URL drops such a part, and would then name another request.
      if (/^\.{0,2}$/.test(value ?? "")) {
        throw name === "table"
          ? new Refusal("not_found", "There is no such table. It may have expired.")
          : new Refusal("not_found", "There is nothing at that address.");
      }
      return encodeURIComponent(value);
    });
    const url = new URL(`${this.site}/api/${path}${this.query}`);
    const headers = new Headers(this.token ? { Authorization: `Bearer ${this.token}` } : {});
    const body = method === "POST" ? JSON.stringify(fields) : undefined;
    if (body) headers.set("Content-Type", "application/json");
    else {
      for (const [name, value] of Object.entries(fields)) {
        if (value != null) url.searchParams.set(name, value);
      }
    }
    const late = AbortSignal.timeout(PATIENCE_MS + 1000 * (fields.wait ?? 0));
    const stop = signal ? AbortSignal.any([signal, late]) : late;
    // It is sent as a page closes, and must outlive it.
    const keepalive = type === "unseek";
    const how = { method, headers, body, keepalive, signal: stop };
    let response, reply;
    try {
      // Without `no-store`, a browser holds back a poll while another tab has the same one open.
      response = await fetch(url, { ...how, cache: "no-store" });
      reply = JSON.parse((await response.text()) || "null");
    } catch {
      throw offline();
    }
    if (response.ok) return reply;
    throw reply?.code ? new Refusal(reply.code, reply.message) : offline();
  }
}
