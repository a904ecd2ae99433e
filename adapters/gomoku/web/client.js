// The client of `turnwire serve gomoku --web`: the connection, and the way between lobby and room.

import { html, put, useStyle } from "/static/kit.js";
import { makeLobby } from "./lobby.js";
import { makeRoom } from "./room.js";
import { absentees, hasEndingFor, Room } from "./session.js";

await useStyle(new URL("client.css", import.meta.url));

const REFRESH = 1000;
const RETRY = 2000;
const BANNER = 3000;
// A page can neither send pings nor see them, so after this many silent refreshes it asks for
// the list of rooms, and then gives the connection up.
const SILENCE_BEFORE_ASKING = 10;
const SILENCE_BEFORE_GIVING_UP = 25;
// Only the list of rooms tells who is there, and what the time limit is.
const CHANGES_THE_LIST = ["USER_JOINED", "USER_LEFT", "ROOM_UPDATE", "FORFEIT"];

// The tab remembers its name and place, so that a reload leads back to the game.
function recall() {
  try {
    return JSON.parse(sessionStorage.getItem("gomoku")) ?? {};
  } catch {
    return {};
  }
}

function remember(value) {
  try {
    sessionStorage.setItem("gomoku", JSON.stringify(value));
  } catch {
    // Storage is switched off. Joining under the old name still reconnects.
  }
}

class Client {
  #url;
  #socket;
  #name;
  /** The place to get back to, after a reload or a lost connection: {id, isPlayer}. */
  #wanted;
  /** The place that we could not get back to, and `why`, while we ask how its game ended. */
  #missed = null;
  #silence = 0;
  #room = null;
  #screen = null;
  #lobby;
  #isEntering = false;
  #bannerTimer;
  #banner = html("div", { role: "alert" });
  #page = html("div");

  constructor(root, url) {
    ({ name: this.#name = "", place: this.#wanted } = recall());
    this.#url = url;
    this.#lobby = makeLobby(
      this.#name,
      (...wish) => this.#enter(...wish),
      (text) => this.#announce(text),
    );
    put(root, html("div", { class: "gomoku-client" }, this.#banner, this.#page));
    this.#showRoom(null);
    this.#connect();
    setInterval(() => this.#refresh(), REFRESH);
    setInterval(() => this.#screen.show(), REFRESH / 4);
  }

  #connect() {
    const socket = (this.#socket = new WebSocket(this.#url));
    socket.onopen = () => {
      this.#page.inert = false;
      this.#announce(null);
      this.#showRoom(null);
      this.#send("LIST_ROOMS");
    };
    socket.onmessage = ({ data }) => this.#hear(JSON.parse(data));
    socket.onclose = () => this.#reconnect();
  }

  #reconnect() {
    // A silent socket may take minutes to close, and must not be heard meanwhile.
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#wanted = this.#place ?? this.#missed ?? this.#wanted;
    [this.#isEntering, this.#page.inert, this.#missed, this.#silence] = [false, true, null, 0];
    this.#announce("The connection to the server is lost. Trying to reconnect…", true);
    setTimeout(() => this.#connect(), RETRY);
  }

  #refresh() {
    this.#silence++;
    if (this.#silence === SILENCE_BEFORE_GIVING_UP) this.#reconnect();
    else if (!this.#room || this.#silence === SILENCE_BEFORE_ASKING) this.#send("LIST_ROOMS");
  }

  get #place() {
    return this.#room && { id: this.#room.id, isPlayer: this.#room.isPlayer };
  }

  #send(type, data = {}) {
    const isOpen = this.#socket.readyState === WebSocket.OPEN;
    if (isOpen) this.#socket.send(JSON.stringify({ type, data }));
    return isOpen;
  }

  #askForHistory(roomId) {
    this.#send("ROOM_HISTORY", { room_id: roomId, player_name: this.#name });
  }

  #enter(type, name, roomId) {
    if (this.#isEntering) return; // a double click would enter twice
    [this.#name, this.#wanted] = [name, null];
    this.#isEntering = this.#send(type, {
      room_id: roomId,
      [type === "SPECTATE_ROOM" ? "spectator_name" : "player_name"]: name,
    });
  }

  #hear(message) {
    const { type, data } = message;
    this.#silence = 0;
    if (type === "SUCCESS" || type === "ERROR") this.#isEntering = false;
    if (type === "SUCCESS" && !data.rematch_accepted) {
      this.#showRoom(data.room_id ? new Room(this.#name, data) : null);
      remember({ name: this.#name, place: this.#place });
      this.#announce(null);
      this.#send("LIST_ROOMS");
      if (data.room_id) this.#askForHistory(data.room_id);
    } else if (this.#room) {
      this.#room.hear(message);
      if (CHANGES_THE_LIST.includes(type)) this.#send("LIST_ROOMS");
      this.#screen.show();
    } else if (type === "ROOM_LIST") {
      this.#lobby.show(data.rooms);
      if (this.#wanted) this.#comeBack(data.rooms.find(({ room_id }) => room_id === this.#wanted.id));
    } else if (this.#missed) this.#showMissed(message);
    else if (type === "ERROR") this.#announce(data.message);
  }

  #comeBack(summary) {
    const { id, isPlayer } = this.#wanted;
    if (summary && !isPlayer) return this.#enter("SPECTATE_ROOM", this.#name, id);
    if (summary?.players.includes(this.#name)) {
      return this.#announce(`Waiting until the server gives up your old connection to ${id}…`, true);
    }
    const hasFreeSeat = summary && Object.keys(summary.ready_status).length < 2;
    if (hasFreeSeat || (summary && absentees(summary).includes(this.#name))) {
      return this.#enter("JOIN_ROOM", this.#name, id);
    }
    const why = summary ? `Your seat in ${id} is no longer kept.` : `${id} has closed, because nobody was left in it.`;
    [this.#wanted, this.#missed] = [null, { id, isPlayer, why }];
    this.#askForHistory(id);
  }

  /** `answer` is a ROOM_HISTORY, or an ERROR if the server knows the room no more. */
  #showMissed(answer) {
    const missed = this.#missed;
    this.#missed = null;
    if (!hasEndingFor(answer.data, this.#name, missed.isPlayer)) {
      remember({ name: this.#name });
      return this.#announce(missed.why, true);
    }
    const room = Room.fromOutside(this.#name, missed);
    room.hear(answer);
    this.#announce(null);
    this.#showRoom(room);
  }

  #showRoom(room) {
    const screen = room ? makeRoom(room, (type, data) => this.#send(type, data)) : this.#lobby;
    if (screen === this.#screen) return;
    [this.#room, this.#screen] = [room, screen];
    put(this.#page, screen.node);
    this.#lobby.show(null);
    screen.show();
    screen.focus();
    scrollTo(0, 0);
  }

  #announce(text, stays = false) {
    clearTimeout(this.#bannerTimer);
    if (text !== this.#banner.textContent) put(this.#banner, text && html("p", { class: "banner" }, text));
    if (text && !stays) this.#bannerTimer = setTimeout(() => put(this.#banner), BANNER);
  }
}

export function start(root, socketUrl) {
  new Client(root, socketUrl);
}
