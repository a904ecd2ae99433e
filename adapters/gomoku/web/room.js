// A room: the players, the board, the clock, what can be done now, and the chats.

import { frame, html, put, svg } from "/static/kit.js";
import { plate } from "/static/plate.js";
import { drawBoard, emptyRows, stone } from "./board.js";
import { makeChat } from "./chat.js";
import { about as goal } from "./drawing.js";
import { button, region, secondsUntil } from "./region.js";
import { titled } from "./session.js";

const COLORS = ["black", "white"];

/** Green above `orange`, and red from `red` down. */
const urgency = (seconds, orange, red) => (seconds <= red ? "red" : seconds <= orange ? "orange" : "green");
const twoDigits = (number) => String(Math.floor(number)).padStart(2, "0");

const waitingFor = (room) => (room.ready.size < 2 ? "Waiting for a player" : "Get ready");

function headline(room) {
  const { ending, playedColor } = room;
  if (ending && playedColor && ending.winner) return ending.winner === playedColor ? "You win!" : "You lose";
  if (ending) return ending.headline;
  if (room.status === "finished") return "The game is over";
  if (room.status === "waiting") return waitingFor(room);
  if (room.isPaused) return "Paused";
  return room.isMyTurn ? "Your turn" : `${titled(room.turn)} to move`;
}

function player(room, color) {
  const name = room.nameOf(color);
  const isFree = room.ready.size < 2 && (room.color || room.seats.size || !room.ready.size);
  return {
    seat: color,
    name: name ?? (isFree ? "Free seat" : titled(color)),
    note: (isFree || name !== undefined) && (room.away.has(name) ? `${color}, away` : color),
    isMine: color === room.playedColor,
    hasWon: room.ending?.winner === color,
    isToMove: room.status === "playing" && room.turn === color,
  };
}

function whereWeAre({ id, color, status, spectators, whyOutside }) {
  const role = color ? `you are ${color}` : "Spectator";
  return whyOutside ?? `${id} · ${role} · ${status}${spectators > 0 ? ` · ${spectators}\u00a0watching` : ""}`;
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

function drawActions({ status, isPlayer, isReady, isSurrendering, hasOpponent, asker, hasAsked }, send, askFirst) {
  const act = (words, type, more, data) => button(type === "READY" ? type : words, words, () => send(type, data), more);
  const leave = act("Leave", "LEAVE_ROOM", { class: "aside" });
  if (!isPlayer) return leave;
  // Surrender is not where Ready and Accept were, and what takes its place does no harm.
  if (isSurrendering)
    return [
      html("p", { class: "question" }, "Give up this game?"),
      act("Yes, surrender", "SURRENDER"),
      button("Surrender", "Play on", () => askFirst(false), { class: "primary aside" }),
    ];
  if (status === "playing") return button("Surrender", "Surrender", () => askFirst(true), { class: "aside" });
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
  const board = region({ class: "game" }, ({ rows, last, color }) =>
    frame("gomoku", drawBoard({ rows: rows ?? emptyRows(), last, color, place: color && place })),
  );
  const title = region({ role: "status" }, ([words, isMyTurn, ending]) => [
    html("h2", { class: isMyTurn ? "my-turn" : null }, words),
    ending && html("p", {}, ending.reason, ending.detail && `: ${ending.detail}`),
  ]);
  const about = region({ class: "hint about" }, (words) => words);
  const nextGame = region({ class: "next-game" }, (words) => words && `Next game: ${words.toLowerCase()}`);
  const readiness = region(
    {},
    (players) => players.length > 0 && html("ul", { class: "readiness" }, players.map(drawReady)),
  );
  const absence = region({ class: "absences" }, (players) => players.map(drawAbsence));
  const offer = region(
    {},
    (asked) => asked && html("p", { class: "rematch" }, html("bdi", {}, asked[0]), ` wants a rematch (${asked[1]} s)`),
  );
  const actions = region({ class: "actions" }, (facts) => drawActions(facts, send, askFirst));
  const clock = makeClock();
  const chat = makeChat("Game chat", room.color && ((message) => send("CHAT_MESSAGE", { message })));
  const gallery =
    !room.isPlayer && makeChat("Spectator chat", !room.whyOutside && ((message) => send("SPECTATOR_CHAT", { message })));
  let isSurrendering = false;
  let hadEnded = false;

  function askFirst(isAsking) {
    isSurrendering = isAsking;
    show();
  }
  function show() {
    const { status, color, rows, last, isMyTurn } = room;
    const rematch = room.rematch && secondsUntil(room.rematch.until) > 0 ? room.rematch : null;
    const hasAsked = Boolean(color) && rematch?.from === room.name;
    const asker = rematch && !hasAsked ? rematch.from : null;
    const hadFocus = actions.node.contains(document.activeElement);
    isSurrendering &&= status === "playing";
    plates.show(COLORS.map((one) => player(room, one)));
    board.show({ rows, last, color: isMyTurn ? color : null });
    title.show([headline(room), isMyTurn, room.ending]);
    about.show(whereWeAre(room));
    nextGame.show(status === "waiting" && room.ending && waitingFor(room));
    readiness.show(status === "waiting" ? [...room.ready] : []);
    absence.show(
      room.isPaused ? [...room.away].map(([name, until]) => [name, until && secondsUntil(until), Boolean(color)]) : [],
    );
    offer.show(asker !== null && [asker, secondsUntil(rematch.until)]);
    actions.show({
      status,
      isPlayer: Boolean(color),
      isReady: room.ready.get(room.name),
      isSurrendering,
      hasOpponent: room.ready.size > 1,
      asker,
      hasAsked,
    });
    clock.show(room);
    chat.show(room.chat);
    if (gallery) gallery.show(room.spectatorChat);
    if (hadFocus && !actions.node.contains(document.activeElement)) focus();
    // On a phone, the page may be scrolled to the chat.
    if (room.ending && !hadEnded) title.node.scrollIntoView({ block: "nearest" });
    hadEnded = Boolean(room.ending);
  }
  const focus = () =>
    (board.node.querySelector("[tabindex='0']") ?? board.node.firstChild).focus({ preventScroll: true });
  const node = html(
    "div",
    { class: "room" },
    plates.node,
    board.node,
    html(
      "section",
      { class: "panel controls" },
      [title, about, clock, nextGame, readiness, absence, offer, actions].map((part) => part.node),
    ),
    html("div", { class: "chats" }, chat.node, gallery && gallery.node),
    html(
      "details",
      { class: "goal hint" },
      html("summary", {}, "About this game"),
      goal.map((words) => html("p", {}, words)),
    ),
  );
  return { node, show, focus };
}
