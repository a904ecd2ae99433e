// What the client knows, and how each of the server's messages changes it. It touches no page.

const RECONNECT_TIME = 180;
const MOST_LINES = 200;

export const otherColor = (color) => (color === "black" ? "white" : "black");
export const titled = (color) => (color === "black" ? "Black" : "White");

/** A client over TCP can send any JSON as its chat line. */
const textOf = (value) => (typeof value === "string" ? value : JSON.stringify(value));
const inSeconds = (seconds) => Date.now() + 1000 * seconds;

/** The players whose seats are kept while they are not connected. */
export const absentees = (summary) =>
  Object.keys(summary.ready_status).filter((name) => !summary.players.includes(name));

export class Room {
  status = "waiting";
  last = null;
  /** From a player's name to whether they are ready. */
  ready = new Map();
  /** From a colour to its player's name. A spectator who comes in mid-game is not told. */
  names = new Map();
  /** From the name of a player who dropped to when their seat is lost, or to null if we do not know. */
  away = new Map();
  spectators = 0;
  timeLimit = null;
  timeLeft = null;
  ending = null;
  rematch = null;
  chat = [];
  spectatorChat = [];

  /** From the SUCCESS that lets us in. */
  constructor(name, { room_id, your_color, board, current_turn, status, game_status, remaining_time }) {
    this.id = room_id;
    this.name = name;
    this.color = your_color ?? null;
    this.rows = board ?? null;
    this.turn = current_turn ?? "black";
    this.status = status ?? game_status ?? "waiting";
    this.timeLeft = remaining_time ?? null;
    if (this.color) this.ready.set(name, false);
  }

  get isPaused() {
    return this.status === "playing" && this.away.size > 0;
  }

  get isMyTurn() {
    return this.status === "playing" && !this.isPaused && this.turn === this.color;
  }

  nameOf(color) {
    if (color === this.color) return this.name;
    const other = this.color ? this.name : this.names.get(otherColor(color));
    const deduced = other === undefined ? undefined : [...this.ready.keys()].find((name) => name !== other);
    return this.names.get(color) ?? deduced;
  }

  hear({ type, data }) {
    if (Object.hasOwn(NEWS, type)) NEWS[type](this, data);
  }

  say(text, from = {}, lines = this.chat) {
    lines.push({ text, ...from });
    if (lines.length > MOST_LINES) lines.shift();
  }

  forget(name) {
    this.ready.delete(name);
    this.away.delete(name);
    this.names = new Map([...this.names].filter(([, known]) => known !== name));
    this.rematch = null;
  }

  reset(status) {
    Object.assign(this, { status, rows: null, last: null, turn: "black", timeLeft: null, ending: null, rematch: null });
    this.away.clear();
  }
}

const NEWS = {
  ROOM_LIST(room, { rooms }) {
    const summary = rooms.find(({ room_id }) => room_id === room.id);
    if (!summary) return;
    if (summary.status === "waiting") room.reset("waiting"); // nothing says so when the last player leaves
    for (const name of room.ready.keys()) {
      if (!Object.hasOwn(summary.ready_status, name)) room.forget(name);
    }
    room.ready = new Map(Object.entries(summary.ready_status));
    room.away = new Map(absentees(summary).map((name) => [name, room.away.get(name) ?? null]));
    Object.assign(room, { spectators: summary.spectator_count, timeLimit: summary.time_limit });
  },
  USER_JOINED(room, { user_name, role, color }) {
    if (color) room.names.set(color, user_name);
    room.say(role === "player" ? `${user_name} joined as ${color}.` : `${user_name} is watching.`);
  },
  USER_LEFT(room, { user_name, role }) {
    if (role === "player") room.forget(user_name);
    room.say(`${user_name} left.`);
  },
  ROOM_UPDATE(room) {
    room.reset("waiting");
    room.ready = new Map([...room.ready.keys()].map((name) => [name, false]));
  },
  READY_STATUS(room, { ready_status }) {
    room.ready = new Map(Object.entries(ready_status));
  },
  GAME_START(room, { current_turn, players, board }) {
    room.reset("playing");
    if (board) room.rows = board;
    room.turn = current_turn;
    room.names = new Map(players.map(({ name, color }) => [color, name]));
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
  GAME_END(room, { winner, winner_name, reason = "Five in a row" }) {
    if (winner && winner_name != null) room.names.set(winner, winner_name);
    const headline = winner ? `${winner_name ?? titled(winner)} wins` : "A draw";
    Object.assign(room, { status: "finished", timeLeft: null, ending: { winner, headline, reason } });
    room.say(`${headline}. ${reason}.`);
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
