/**
 * The protocol's messages, as far as a client reads them.
 *
 * @typedef {{type: string, [field: string]: any}} Message
 * @typedef {{id: string, name: string, guest?: boolean, bot?: boolean}} User
 * @typedef {{initial?: number, increment?: number, per_turn?: number, days?: number}} Clock
 * @typedef {{places: number[], reason?: string | null, scores?: number[] | null}} Outcome
 * @typedef {{version: number, ply: number, event: any}} Happening
 * @typedef {"waiting" | "choosing" | "countdown" | "playing" | "over"} Status
 * @typedef {"draw" | "takeback"} Proposal
 * @typedef {{number: number, user: User, text: string, channel: string}} ChatLine
 * @typedef {{name: string, can_hear: boolean, can_speak: boolean}} Channel
 * @typedef {NonNullable<State["timers"]>[number]} Timer
 *
 * @typedef {object} State
 * @property {string} table
 * @property {string | null} match
 * @property {number} version
 * @property {Status} status
 * @property {number | null} seat
 * @property {number} turn
 * @property {number} ply
 * @property {number[]} active
 * @property {number[]} out
 * @property {number[]} stand_ins Of those that are out, the seats that a bot plays on.
 * @property {any} view
 * @property {any} [board] The game's drawing, for the site's own pages.
 * @property {any[]} moves
 * @property {Channel[]} [channels] The rules' chat channels that your seat has a part in.
 * @property {Happening[]} events
 * @property {number[] | null} clocks
 * @property {number[]} running
 * @property {Outcome | null} outcome
 * @property {number | null} [starts_in]
 * @property {number | null} [first_move_in]
 * @property {boolean} [can_take_back]
 * @property {boolean} [can_abort]
 * @property {boolean} [can_undo]
 * @property {{label: string | null, seat: number | null, left: number, seconds: number}[]} [timers]
 * @property {{seat: number, name: string, colour: string | null}[]} [seat_names]
 * @property {number[]} [empty]
 * @property {number[]} [excused] The active seats that nobody waits for.
 *
 * @typedef {object} Player
 * @property {number} seat
 * @property {User | null} [user]
 * @property {string | null} [bot]
 * @property {number | null} [colour]
 * @property {number | null} [cursor]
 * @property {boolean} [ready]
 * @property {boolean} [present]
 * @property {number | null} [rating]
 * @property {number | null} [rating_change]
 * @property {boolean} [provisional]
 * @property {boolean} [left]
 * @property {boolean} [claimable]
 * @property {number | null} [points] Over the table's matches.
 *
 * @typedef {{user: User, seat: number | null, declined: boolean}} Invited
 * @typedef {Listing & {inviter: User, seconds_left: number}} Invitation
 *
 * @typedef {object} Person
 * @property {User} user
 * @property {boolean} online
 * @property {string | null} playing The id of a public table at which they are playing.
 * @property {boolean} followed
 * @property {boolean} blocked
 *
 * @typedef {object} Listing A table as the lobby lists it.
 * @property {string} id
 * @property {string} game
 * @property {Record<string, any>} options
 * @property {number} seats
 * @property {number | null} [fewest_players] Null unless players come and go during a match.
 * @property {number | null} [most_seats] What `seats` goes back to, if `start` has lowered it.
 * @property {boolean} rated
 * @property {Clock | null} [clock]
 * @property {number | null} [move_limit] The seconds for each move of a rated match with no clock.
 * @property {boolean} [paired] Whether a seek or a tournament made the table.
 * @property {string | null} [tournament] The id of the tournament that paired it.
 * @property {string | null} [creator] The id of the user who can start it.
 * @property {number} [terms] Goes up whenever Ready is taken back, because the table has changed.
 * @property {number[] | null} [teams] By seat, where they follow from the seats.
 * @property {string | null} [parked] Why today's rules cannot carry the table on, if they cannot.
 * @property {Status} status
 * @property {string | null} match
 * @property {(Player | null)[]} players
 * @property {Invited[]} [invited] Who has been invited, and the seats that are kept for them.
 * @property {number} spectators
 * @property {string[]} without What the table cannot offer.
 * @property {boolean} [your_turn]
 * @property {number | null} [seconds_left]
 * @property {boolean} [counting] Whether `seconds_left` is running down.
 *
 * @typedef {object} Sought The fields of a `seek`, and how many players are making it.
 * @property {string} game
 * @property {Record<string, any>} options
 * @property {boolean} any_options Whether the options that are left out can be anything.
 * @property {number} seats
 * @property {boolean} rated
 * @property {Clock | null} clock
 * @property {number} players
 *
 * @typedef {object} Room What a table adds to its listing.
 * @property {string} tag
 * @property {string} code
 * @property {string | null} [edition] That of the game as the table's server has it.
 * @property {boolean} public
 * @property {string | null} [seed_hash]
 * @property {number[]} yours
 * @property {number[]} draw_offers
 * @property {number[]} takeback_offers
 * @property {Proposal[]} offered What you have asked for on this move, and cannot ask for again.
 * @property {{offer: Proposal, seat: number, asker: number} | null} declined
 * @property {ChatLine[]} chat
 * @property {string[]} muted
 *
 * @typedef {Listing & Room} Table
 *
 * @typedef {object} Game
 * @property {string} name
 * @property {string} title
 * @property {string} summary
 * @property {string} [edition] Changes when a deploy changes its rules, words or board.
 * @property {number[]} seat_counts
 * @property {number | null} [fewest_players] Null unless players come and go during a match.
 * @property {number | null} [tick_seconds]
 * @property {boolean} open
 * @property {boolean} drawable
 * @property {string[]} bot_levels Those that really differ. Empty if it has no bots.
 * @property {boolean} [refereed] False if the rules live in the clients.
 * @property {Clock[]} clocks Those that suit it. A table may have any.
 * @property {Clock | null} usual_clock The one that a search should start with.
 * @property {boolean} has_board
 * @property {any} options A JSON schema.
 *
 * @typedef {{token: string, user: User}} Session
 *
 * @typedef {object} Me
 * @property {User} user
 * @property {"idle" | "seeking" | "playing"} status
 * @property {Listing[]} tables
 * @property {Invitation[]} invitations
 * @property {Message | null} [seek]
 * @property {string | null} [found]
 * @property {string} tag
 *
 * @typedef {object} Notice
 * @property {number} id
 * @property {string} kind
 * @property {number} at
 * @property {boolean} read
 * @property {string} text
 * @property {string} [path] The site's page for it.
 * @property {boolean} [prompt] Someone is waiting for an answer now.
 * @property {boolean} [stale] What it asked for can no longer be done.
 * @property {User} [sender]
 * @property {string} [table]
 * @property {string} [match]
 * @property {string} [tournament]
 * @property {string} [game]
 * @property {Record<string, string | number | boolean | null>} [details]
 *
 * @typedef {{items: Notice[], next: string | null, unread: number, tag: string}} Inbox
 *
 * @typedef {{id: string, text: string, at: number}} Announcement
 *
 * @typedef {object} Replies What each request gives. Those that are not named give `any`.
 * @property {Session} guest
 * @property {Session} register
 * @property {Session} login
 * @property {Me} me
 * @property {Inbox} inbox
 * @property {Game[]} games
 * @property {{items: Listing[], seeks: Sought[], next: string | null, tag: string}} tables
 * @property {Table} create
 * @property {Table} quick_join
 * @property {Table} join
 * @property {Table} invite
 * @property {{count: number, users: User[]}} online
 * @property {Person[]} find_users
 * @property {Person[]} follows
 * @property {Person[]} blocks
 * @property {Person} follow
 * @property {Person} unfollow
 * @property {Person} block
 * @property {Person} unblock
 * @property {Table} table
 * @property {Table} standing_seek
 * @property {State} state
 * @property {State} glimpse
 *
 * @typedef {new (address: string) => unknown} SocketClass A browser's `WebSocket`, or one like it.
 */

/**
 * A way to the server: the socket, or long polling dressed as one. It is used until it goes down,
 * and then replaced.
 *
 * @typedef {object} Link
 * @property {"socket" | "polling"} kind
 * @property {(request: Message) => Promise<any>} ask Carries requests out in order.
 * @property {() => void} close
 *
 * @typedef {object} LinkListener
 * @property {(link: Link) => void} up
 * @property {(link: Link, revoked: boolean) => void} down
 * @property {(message: Message) => void} message
 */

export {};
