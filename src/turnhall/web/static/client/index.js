/** What the package offers. */

export { Client } from "./client.js";
export { Refusal } from "./refusal.js";

/**
 * @typedef {import("./client.js").Seeker} Seeker
 * @typedef {import("./watch.js").Watch} Watch
 * @typedef {import("./watch.js").Watcher} Watcher
 * @typedef {import("./types.js").Channel} Channel
 * @typedef {import("./types.js").ChatLine} ChatLine
 * @typedef {import("./types.js").Clock} Clock
 * @typedef {import("./types.js").Game} Game
 * @typedef {import("./types.js").Happening} Happening
 * @typedef {import("./types.js").Invitation} Invitation
 * @typedef {import("./types.js").Inbox} Inbox
 * @typedef {import("./types.js").Listing} Listing
 * @typedef {import("./types.js").Me} Me
 * @typedef {import("./types.js").Notice} Notice
 * @typedef {import("./types.js").Outcome} Outcome
 * @typedef {import("./types.js").Person} Person
 * @typedef {import("./types.js").Player} Player
 * @typedef {import("./types.js").Session} Session
 * @typedef {import("./types.js").State} State
 * @typedef {import("./types.js").Table} Table
 * @typedef {import("./types.js").Timer} Timer
 * @typedef {import("./types.js").User} User
 */
