// What the client knows, and how each of the server's messages changes it. It touches no page.

const RECONNECT_TIME = 180;
const MOST_LINES = 200;
const RETURNS_LEFT = {
  1: "You can come back once more in this game.",
  0: "If you reload or lose the connection again, you forfeit this game.",
};

export const otherColor = (color) => (color === "black" ? "white" : "black");
export const titled = (color) => (color === "black" ? "Black" : "White");

/** A client over TCP can send any JSON as its chat line. */
const textOf = (value) => (typeof value === "string" ? value : JSON.stringify(value));
const inSeconds = (seconds) => Date.now() + 1000 * seconds;

const byColor = (players) => new Map(players.map(({ name, color }) => [color, name]));

/** Whether the game in a ROOM_HISTORY has an ending that concerns this player or spectator. */
export const hasEndingFor = ({ result, players }, name, isPlayer) =>
  Boolean(result) && (!isPlayer || players.some((player) => player.name === name));

/** The players whose seats are kept while they are not connected. */
export const absentees = (summary) =>
  Object.keys(summary.ready_status).filter((name) => !summary.players.includes(name));

export class Room {
  status = "waiting";
  last = null;
  /** From a player's name to whether they are ready. */
  ready = new Map();
  /** From a colour to the name in that seat now, as far as we were told. */
  seats = new Map();
  /** From a colour to who has played it in the game on the board. They may have left since. */
  players = new Map();
  /** From the name of a player who dropped to when their seat is lost, or to null if we do not know. */
  away = new Map();
  spectators = 0;
  timeLimit = null;
  timeLeft = null;
  /** It stays, with its board, until we are ready for the next game or that begins. */
  ending = null;
  /** The result says only that somebody forfeited, not why. */
  forfeitReason = null;
  /** Why we are not in the room, if we only look at how its game ended. */
  whyOutside = null;
  rematch = null;
  chat = [];
  spectatorChat = [];

  /** From the SUCCESS that lets us in. */
  constructor(name, { room_id, your_color, board, current_turn, status, game_status, remaining_time }) {
    this.id = room_id;
    this.name = name;
    this.color = your_color ?? null;
    this.isPlayer = Boolean(your_color);
    this.rows = board ?? null;
    this.turn = current_turn ?? "black";
    this.status = status ?? game_status ?? "waiting";
    this.timeLeft = remaining_time ?? null;
    if (this.color) this.ready.set(name, false);
  }

  /** For somebody who cannot get back into the room. Its ROOM_HISTORY fills this. */
  static fromOutside(name, { id, isPlayer, why }) {
    return Object.assign(new Room(name, { room_id: id, status: "finished" }), { isPlayer, whyOutside: why });
  }

  /** Our colour in the game on the board, which need not be that of our seat now. */
  get playedColor() {
    const played = this.isPlayer && [...this.players].find(([, name]) => name === this.name);
    return played ? played[0] : this.color;
  }

  get isPaused() {
    return this.status === "playing" && this.away.size > 0;
  }

  get isMyTurn() {
    return this.status === "playing" && !this.isPaused && this.turn === this.color;
  }

  nameOf(color) {
    if (this.players.has(color)) return this.players.get(color);
    if (color === this.color) return this.name;
    const other = this.color ? this.name : this.seats.get(otherColor(color));
    const deduced = other === undefined ? undefined : [...this.ready.keys()].find((name) => name !== other);
    return this.seats.get(color) ?? deduced;
  }

  hear({ type, data }) {
    if (this.whyOutside && type !== "ROOM_HISTORY") return;
    if (Object.hasOwn(NEWS, type)) NEWS[type](this, data);
  }

  say(text, from = {}, lines = this.chat) {
    lines.push({ text, ...from });
    if (lines.length > MOST_LINES) lines.shift();
  }

  forget(name) {
    this.ready.delete(name);
    this.away.delete(name);
    this.seats = new Map([...this.seats].filter(([, known]) => known !== name));
    this.rematch = null;
  }

  end({ winner, winner_name, reason = "Five in a row" }) {
    const headline = winner ? `${winner_name ?? this.nameOf(winner) ?? titled(winner)} wins` : "A draw";
    this.ending = { winner, headline, reason, detail: this.forfeitReason };
  }

  wait() {
    Object.assign(this, { status: "waiting", timeLeft: null, rematch: null });
    this.away.clear();
    if (!this.ending) this.clearBoard();
  }

  clearBoard() {
    Object.assign(this, { rows: null, last: null, ending: null, forfeitReason: null, players: new Map() });
  }
}

const NEWS = {
  ROOM_LIST(room, { rooms }) {
    const summary = rooms.find(({ room_id }) => room_id === room.id);
    if (!summary) return;
    if (summary.status === "waiting") room.wait(); // nothing says so when the last player leaves
    for (const name of room.ready.keys()) {
      if (!Object.hasOwn(summary.ready_status, name)) room.forget(name);
    }
    room.ready = new Map(Object.entries(summary.ready_status));
    room.away = new Map(absentees(summary).map((name) => [name, room.away.get(name) ?? null]));
    Object.assign(room, { spectators: summary.spectator_count, timeLimit: summary.time_limit });
  },
  ROOM_HISTORY(room, history) {
    const { room_id, players = [], board, last_move, result, forfeit_reason, chat, returns_left } = history;
    if (room_id !== room.id) return;
    // What was said since we came in is in the history too.
    const notices = room.chat.filter(({ sender }) => sender === undefined);
    [room.chat, room.spectatorChat] = [[], []];
    for (const line of chat) NEWS[line.type](room, line);
    room.chat.push(...notices);
    if (room.status === "playing" && returns_left in RETURNS_LEFT) room.say(RETURNS_LEFT[returns_left]);
    if (room.status === "waiting" && !hasEndingFor(history, room.name, room.isPlayer)) return;
    Object.assign(room, { players: byColor(players), rows: board ?? null, last: last_move ?? null });
    room.forfeitReason = forfeit_reason ?? null;
    if (result) room.end(result);
  },
  USER_JOINED(room, { user_name, role, color }) {
    if (color) room.seats.set(color, user_name);
    room.say(role === "player" ? `${user_name} joined as ${color}.` : `${user_name} is watching.`);
  },
  USER_LEFT(room, { user_name, role }) {
    if (role === "player") room.forget(user_name);
    room.say(`${user_name} left.`);
  },
  ROOM_UPDATE(room) {
    room.wait();
    room.ready = new Map([...room.ready.keys()].map((name) => [name, false]));
  },
  READY_STATUS(room, { ready_status }) {
    room.ready = new Map(Object.entries(ready_status));
    if (room.isPlayer && room.ready.get(room.name)) room.clearBoard();
  },
  GAME_START(room, { current_turn, players, board }) {
    room.clearBoard();
    room.away.clear();
    Object.assign(room, { status: "playing", rows: board ?? null, turn: current_turn, rematch: null });
    [room.players, room.seats] = [byColor(players), byColor(players)];
    room.color &&= players.find(({ name }) => name === room.name).color;
    room.say(`The game begins. ${room.nameOf(current_turn)} is ${current_turn}.`);
  },
  BOARD_UPDATE(room, { x, y, color, board }) {
    Object.assign(room, { rows: board, last: color ? { x, y } : null });
  },
  TURN_CHANGE(room, { current_turn }) {
    room.turn = current_turn;
  },
  TIMER_UPDATE(room, { remaining_time }) {
    room.timeLeft = remaining_time;
  },
  TIME_UP: (room, { player }) =>
    room.say(`${room.nameOf(player) ?? titled(player)} ran out of time and loses the turn.`),
  GAME_END(room, result) {
    Object.assign(room, { status: "finished", timeLeft: null });
    room.end(result);
    room.say(`${room.ending.headline}. ${room.ending.reason}.`);
  },
  CHAT_MESSAGE: (room, { sender, role, message }) => room.say(textOf(message), { sender, role }),
  SPECTATOR_CHAT: (room, { sender, message }) =>
    room.say(textOf(message), { sender, role: "spectator" }, room.spectatorChat),
  PLAYER_DISCONNECTED(room, { player_name }) {
    room.away.set(player_name, null);
    room.say(`${player_name} lost the connection.`);
  },
  GAME_PAUSED(room, { reconnect_time = RECONNECT_TIME }) {
    room.away.set([...room.away.keys()].at(-1), inSeconds(reconnect_time));
    room.say("The game is paused.");
  },
  PLAYER_RECONNECTED(room, { player_name }) {
    room.away.delete(player_name);
    room.say(`${player_name} is back.`);
  },
  GAME_RESUMED: (room) => room.status === "playing" && room.say("The game goes on."),
  FORFEIT(room, { player_name, reason }) {
    room.forget(player_name);
    room.forfeitReason = reason;
    room.say(`${player_name} forfeits: ${reason}.`);
  },
  REMATCH(room, { requesting_player, message, timeout }) {
    room.rematch = { from: requesting_player, until: inSeconds(timeout) };
    room.say(`${message}.`);
  },
  REMATCH_DECLINED(room, { message }) {
    room.rematch = null;
    room.say(`${message}.`);
  },
  ERROR: (room, { message }) => room.say(message, { isError: true }),
};
