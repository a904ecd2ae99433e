// The lobby: a name, and the rooms to join or watch.

import { html, svg } from "/static/kit.js";
import { stone } from "./board.js";
import { button, region } from "./region.js";
import { absentees } from "./session.js";

const LONGEST_NAME = 20;

/** `enter(type, name, roomId)` asks the server for a place; `complain(text)` shows an error. */
export function makeLobby(savedName, enter, complain) {
  const field = html("input", { id: "name", maxlength: LONGEST_NAME, autocomplete: "nickname", value: savedName });
  const name = () => field.value.trim();
  let summaries = null;

  function ask(type, roomId) {
    if (name()) return enter(type, name(), roomId);
    complain("Enter your name first.");
    field.focus();
  }
  function drawRoom({ id, status, players, seated, watching, isMine }) {
    const join = { class: "primary", disabled: seated >= 2 && !isMine };
    const names = players.length
      ? players.map((player, index) => [index > 0 && " and ", html("bdi", {}, player)])
      : "Nobody is connected";
    return html(
      "li",
      { class: "panel", "aria-label": id },
      html(
        "div",
        {},
        html("p", {}, html("b", {}, id), html("span", { class: `tag ${status}` }, status)),
        html("p", { class: "hint" }, `${players.length}/2 · `, names, watching > 0 && ` · ${watching} watching`),
      ),
      button(`join ${id}`, isMine ? "Reconnect" : "Join", () => ask("JOIN_ROOM", id), join),
      button(`watch ${id}`, "Watch", () => ask("SPECTATE_ROOM", id)),
    );
  }
  const list = region({}, (rooms) =>
    rooms?.length
      ? html("ul", { class: "rooms" }, rooms.map(drawRoom))
      : html(
          "p",
          { class: "no-rooms" },
          rooms ? "No rooms yet. Create one, and others can join you." : "Looking for rooms…",
        ),
  );
  function show(rooms = summaries) {
    summaries = rooms;
    const facts = rooms?.map((room) => ({
      id: room.room_id,
      status: room.status,
      players: room.players,
      seated: Object.keys(room.ready_status).length,
      watching: room.spectator_count,
      isMine: absentees(room).includes(name()),
    }));
    list.show(facts ?? null);
  }
  field.oninput = () => show();

  function onsubmit(event) {
    event.preventDefault();
    ask("CREATE_ROOM");
  }
  const stones = [0, 1, 2, 3, 4].map((n) =>
    svg("g", { transform: `translate(${36 * n})` }, stone(n % 2 ? "white" : "black")),
  );
  const node = html(
    "div",
    { class: "lobby" },
    html(
      "form",
      { class: "panel", onsubmit },
      svg("svg", { viewBox: "-18 -18 182 38", "aria-hidden": "true" }, stones),
      html("h2", {}, "Five in a row"),
      html("label", { for: "name", class: "hint" }, "Your name"),
      html("div", {}, field, html("button", { class: "primary" }, "Create room")),
    ),
    html("h2", {}, "Rooms"),
    list.node,
  );
  return { node, show, focus: () => field.focus() };
}
