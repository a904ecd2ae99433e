// The client of `turnwire serve gomoku --web`: the connection, and the way between lobby and room.

import { html, put, useStyle } from "/static/kit.js";
import { makeLobby } from "./lobby.js";
import { makeRoom } from "./room.js";
import { absentees, Room } from "./session.js";

await useStyle(new URL("client.css", import.meta.url));

const REFRESH = 1000;
const RETRY = 2000;
const BANNER = 3000;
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
    setInterval(() => this.#room || this.#send("LIST_ROOMS"), REFRESH);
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
    socket.onclose = () => {
      if (this.#room) this.#wanted = this.#place;
      [this.#isEntering, this.#page.inert] = [false, true];
      this.#announce("The connection to the server is lost. Trying to reconnect…", true);
      setTimeout(() => this.#connect(), RETRY);
    };
  }

  get #place() {
    return this.#room && { id: this.#room.id, isPlayer: Boolean(this.#room.color) };
  }

  #send(type, data = {}) {
    const isOpen = this.#socket.readyState === WebSocket.OPEN;
    if (isOpen) this.#socket.send(JSON.stringify({ type, data }));
    return isOpen;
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
    if (type === "SUCCESS" || type === "ERROR") this.#isEntering = false;
    if (type === "SUCCESS" && !data.rematch_accepted) {
      this.#showRoom(data.room_id ? new Room(this.#name, data) : null);
      remember({ name: this.#name, place: this.#place });
      this.#announce(null);
      this.#send("LIST_ROOMS");
    } else if (this.#room) {
      this.#room.hear(message);
      if (CHANGES_THE_LIST.includes(type)) this.#send("LIST_ROOMS");
      this.#screen.show();
    } else if (type === "ROOM_LIST") {
      this.#lobby.show(data.rooms);
      if (this.#wanted) this.#comeBack(data.rooms.find(({ room_id }) => room_id === this.#wanted.id));
    } else if (type === "ERROR") this.#announce(data.message);
  }

  #comeBack(summary) {
    const { id, isPlayer } = this.#wanted;
    if (summary && !isPlayer) return this.#enter("SPECTATE_ROOM", this.#name, id);
    if (summary?.players.includes(this.#name)) {
      return this.#announce(`Waiting until the server gives up your old connection to ${id}…`, true);
    }
    if (summary && (summary.status === "waiting" || absentees(summary).includes(this.#name))) {
      return this.#enter("JOIN_ROOM", this.#name, id);
    }
    this.#wanted = null;
    remember({ name: this.#name });
    const closed = `${id} has closed, because nobody was left in it.`;
    this.#announce(summary ? `Your seat in ${id} is no longer kept.` : closed, true);
  }

  #showRoom(room) {
    const screen = room ? makeRoom(room, (type, data) => this.#send(type, data)) : this.#lobby;
    if (screen === this.#screen) return;
    [this.#room, this.#screen] = [room, screen];
    put(this.#page, screen.node);
    this.#lobby.show(null);
    screen.show();
    screen.focus();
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
