// The lobby: a name, and the rooms to join or watch.

import { html, svg } from "/static/kit.js";
import { stone } from "./board.js";
import { about } from "./drawing.js";
import { button, region } from "./region.js";
import { absentees } from "./session.js";

const LONGEST_NAME = 20;

/** `enter(type, name, roomId)` asks the server for a place; `complain(text)` shows an error. */
export function makeLobby(savedName, enter, complain) {
  const field = html("input", { id: "name", maxlength: LONGEST_NAME, autocomplete: "nickname", value: savedName });
  const name = () => field.value.trim();
  let summaries = null;
  let wasSubmitted = false;

  function ask(type, roomId) {
    if (name()) return enter(type, name(), roomId);
    complain("Enter your name first.");
    field.focus();
  }
  const keptRoom = () => summaries?.find((room) => absentees(room).includes(name()))?.room_id ?? null;
  const create = button("create", "Create room", () => ask("CREATE_ROOM"));
  const kept = region(
    { class: "kept", role: "status" },
    (id) =>
      id && [
        html("p", {}, `Your seat in ${id} is kept, and the game is waiting for you.`),
        button("back", "Back to the game", () => ask("JOIN_ROOM", id), { class: "primary" }),
      ],
  );
  function drawRoom({ id, status, players, away, seated, watching, isMine }) {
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
        away.map((player) => html("p", { class: "hint" }, "A seat is kept for ", html("bdi", {}, player), ".")),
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
      away: absentees(room),
      seated: Object.keys(room.ready_status).length,
      watching: room.spectator_count,
      isMine: absentees(room).includes(name()),
    }));
    list.show(facts ?? null);
    kept.show(keptRoom());
    create.classList.toggle("primary", !keptRoom());
    if (summaries && wasSubmitted) submit();
  }
  field.oninput = () => show();

  /** Enter in the field. It waits for the list of rooms, which tells whether a seat is kept. */
  function submit() {
    wasSubmitted = !summaries;
    if (wasSubmitted) return;
    if (keptRoom()) ask("JOIN_ROOM", keptRoom());
    else ask("CREATE_ROOM");
  }
  function onsubmit(event) {
    event.preventDefault();
    submit();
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
      html("p", { class: "goal" }, about[0]),
      html("label", { for: "name", class: "hint" }, `Your name, in up to ${LONGEST_NAME} characters`),
      html("div", {}, field, create),
      kept.node,
    ),
    html("h2", {}, "Rooms"),
    list.node,
  );
  return { node, show, focus: () => field.focus() };
}
