// A room: the players, the board, the clock, what can be done now, and the chats.

import { frame, html, put, svg } from "/static/kit.js";
import { plate } from "/static/plate.js";
import { drawBoard, emptyRows, stone } from "./board.js";
import { makeChat } from "./chat.js";
import { button, region, secondsUntil } from "./region.js";
import { titled } from "./session.js";

const COLORS = ["black", "white"];

/** Green above `orange`, and red from `red` down. */
const urgency = (seconds, orange, red) => (seconds <= red ? "red" : seconds <= orange ? "orange" : "green");
const twoDigits = (number) => String(Math.floor(number)).padStart(2, "0");

function headline(room) {
  if (room.status === "finished") {
    if (!room.ending) return "The game is over";
    if (!room.color || !room.ending.winner) return room.ending.headline;
    return room.ending.winner === room.color ? "You win!" : "You lose";
  }
  if (room.status === "waiting") return room.ready.size < 2 ? "Waiting for a player" : "Get ready";
  if (room.isPaused) return "Paused";
  return room.isMyTurn ? "Your turn" : `${titled(room.turn)} to move`;
}

function player(room, color) {
  const name = room.nameOf(color);
  const isFree = room.ready.size < 2 && (room.color || room.names.size || !room.ready.size);
  return {
    seat: color,
    name: name ?? (isFree ? "Free seat" : titled(color)),
    note: (isFree || name !== undefined) && (room.away.has(name) ? `${color}, away` : color),
    isMine: color === room.color,
    hasWon: room.ending?.winner === color,
    isToMove: room.status === "playing" && room.turn === color,
  };
}

const drawReady = ([name, isReady]) =>
  html(
    "li",
    { class: isReady ? "ready" : "" },
    svg(
      "svg",
      { viewBox: "0 0 16 16", "aria-hidden": "true" },
      svg("path", { d: isReady ? "M2.5 8.5l4 4 7-9" : "M4 4l8 8M12 4l-8 8" }),
    ),
    html("bdi", {}, name),
    html("span", { class: "hint" }, isReady ? "ready" : "not ready"),
  );

function drawAbsence([name, seconds, isOpponent]) {
  const who = html("bdi", {}, name);
  if (seconds === null)
    return html("div", { class: "absence orange" }, html("p", {}, who, " is away, and may still come back."));
  const words = seconds
    ? " is away. Time left to come back:"
    : ` did not come back. ${isOpponent ? "Your win" : "The result"} is coming.`;
  const time = html("b", { role: "timer" }, `${twoDigits(seconds / 60)}:${twoDigits(seconds % 60)}`);
  return html("div", { class: `absence ${urgency(seconds, 60, 30)}` }, html("p", {}, who, words), time);
}

function drawActions({ status, isPlayer, isReady, hasOpponent, asker, hasAsked }, send) {
  const act = (words, type, more, data) => button(type === "READY" ? type : words, words, () => send(type, data), more);
  const leave = act("Leave", "LEAVE_ROOM", { class: "aside" });
  if (!isPlayer) return leave;
  // Not where Ready and Accept were, or a double click would surrender.
  if (status === "playing") return act("Surrender", "SURRENDER", { class: "aside" });
  if (status === "waiting")
    return [act(isReady ? "Cancel" : "Ready", "READY", { class: isReady ? null : "primary" }), leave];
  if (hasAsked) return [html("span", { class: "hint" }, "Waiting for an answer…"), leave];
  if (asker === null) return [act("Rematch", "REMATCH", { class: "primary", disabled: !hasOpponent }), leave];
  return [
    act("Accept", "REMATCH_RESPONSE", { class: "primary" }, { accepted: true }),
    act("Decline", "REMATCH_RESPONSE", {}, { accepted: false }),
    leave,
  ];
}

function makeClock() {
  const bar = html("progress", { "aria-label": "Time left for this move" });
  const seconds = html("b", { role: "timer" });
  const node = html("div", {}, bar, seconds);
  function show({ status, timeLeft, timeLimit }) {
    node.hidden = status !== "playing" || timeLeft === null;
    if (node.hidden) return;
    node.className = `clock ${urgency(timeLeft, 10, 5)}`;
    Object.assign(bar, { max: Math.max(timeLimit, timeLeft, 1), value: timeLeft });
    put(seconds, `${timeLeft} s`);
  }
  return { node, show };
}

export function makeRoom(room, send) {
  const place = (x, y) => send("PLACE_STONE", { x, y });
  const plates = region({ class: "sides" }, (both) => both.map((one) => plate({ ...one, mark: stone(one.seat) })));
  const board = region({}, ({ rows, last, color }) =>
    frame("gomoku", drawBoard({ rows: rows ?? emptyRows(), last, color, place: color && place })),
  );
  const title = region({ role: "status" }, ([words, isMyTurn, reason]) => [
    html("h2", { class: isMyTurn ? "my-turn" : null }, words),
    reason && html("p", {}, reason),
  ]);
  const about = region({ class: "hint about" }, ([id, role, status, names, watching]) => [
    `${id} · ${role} · ${status}`,
    watching > 0 && ` · ${watching}\u00a0watching`,
    names.length > 0 &&
      html(
        "p",
        {},
        "Players: ",
        names.map((name, index) => [index > 0 && " and ", html("bdi", {}, name)]),
      ),
  ]);
  const readiness = region(
    {},
    (players) => players.length > 0 && html("ul", { class: "readiness" }, players.map(drawReady)),
  );
  const absence = region({ class: "absences" }, (players) => players.map(drawAbsence));
  const offer = region(
    {},
    (asked) => asked && html("p", { class: "rematch" }, html("bdi", {}, asked[0]), ` wants a rematch (${asked[1]} s)`),
  );
  const actions = region({ class: "actions" }, (facts) => drawActions(facts, send));
  const clock = makeClock();
  const chat = makeChat("Game chat", room.color && ((message) => send("CHAT_MESSAGE", { message })));
  const gallery = !room.color && makeChat("Spectator chat", (message) => send("SPECTATOR_CHAT", { message }));

  function show() {
    const { status, color, rows, last, isMyTurn } = room;
    const rematch = room.rematch && secondsUntil(room.rematch.until) > 0 ? room.rematch : null;
    const hasAsked = Boolean(color) && rematch?.from === room.name;
    const asker = rematch && !hasAsked ? rematch.from : null;
    const hadFocus = actions.node.contains(document.activeElement);
    plates.show(COLORS.map((one) => player(room, one)));
    board.show({ rows, last, color: isMyTurn ? color : null });
    title.show([headline(room), isMyTurn, room.ending?.reason]);
    const unplaced = room.names.size || color || status === "waiting" ? [] : [...room.ready.keys()];
    about.show([room.id, color ? `you are ${color}` : "Spectator", status, unplaced, room.spectators]);
    readiness.show(status === "waiting" ? [...room.ready] : []);
    absence.show(
      room.isPaused ? [...room.away].map(([name, until]) => [name, until && secondsUntil(until), Boolean(color)]) : [],
    );
    offer.show(asker !== null && [asker, secondsUntil(rematch.until)]);
    actions.show({
      status,
      isPlayer: Boolean(color),
      isReady: room.ready.get(room.name),
      hasOpponent: room.ready.size > 1,
      asker,
      hasAsked,
    });
    clock.show(room);
    chat.show(room.chat);
    if (gallery) gallery.show(room.spectatorChat);
    if (hadFocus && !actions.node.contains(document.activeElement)) focus();
  }
  const focus = () =>
    (board.node.querySelector("[tabindex='0']") ?? board.node.firstChild).focus({ preventScroll: true });
  const node = html(
    "div",
    { class: "room" },
    html("div", { class: "game" }, plates.node, board.node),
    html(
      "section",
      { class: "panel controls" },
      [title, about, clock, readiness, absence, offer, actions].map((part) => part.node),
    ),
    html("div", { class: "chats" }, chat.node, gallery && gallery.node),
  );
  return { node, show, focus };
}
