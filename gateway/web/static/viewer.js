// The viewer: a recording, or live traffic.

import { loadDrawing, showBoard } from "./board.js";
import { traceEvents, traces, label } from "./traces.js";
import { drawChart } from "./chart.js";
import { drawHits, drawLegs, drawStderr, search } from "./messages.js";
import { drawEnding, tag } from "./outcome.js";
import { first, html, put } from "./kit.js";
import { byId, connect, notice, setTitle, spell } from "./page.js";
import { Stepper } from "./stepper.js";

const stepper = new Stepper(byId("stepper"), showStep, true);
stepper.onEnd = follow;
const picker = html("select", { "aria-label": "Game", hidden: true });
const badge = html("span");
const searchBox = byId("search");
const go = (step) => stepper.go(step);
const source = { live: false, near: "bot", hasEnded: false };
const shown = new Map();
let trace = null;
let isPicked = false;
let isListStale = false;
let shownChanges = -1;
let hits = [];

const server = connect({
  ...traceEvents,
  title({ title, live, back }) {
    source.live = live;
    setTitle(title);
    put(badge, live && tag("good", "● live"));
    put(byId("tools"), live && badge, picker, back && html("a", { href: back }, "Back"));
  },
  source: ({ near }) => (source.near = near),
  trace(entry) {
    traceEvents.trace(entry);
    isListStale = true;
    if (entry.drawn) loadDrawing(entry.game);
  },
  dropped({ through }) {
    for (const number of traces.keys()) {
      if (number <= through && number !== trace?.number) traces.delete(number);
    }
    isListStale = true;
    notice(
      "dropped",
      `To save memory, the oldest ${through + 1} games are no longer kept.`,
      "info",
    );
  },
  problem: ({ key, text }) => notice(key, text),
  end() {
    source.hasEnded = true;
    update();
    if (source.live) {
      const drawn = [...traces.values()].filter((each) => each.drawn);
      Promise.all(drawn.map((each) => loadDrawing(each.game))).then(server.close);
    }
  },
  pause: update,
  closed() {
    if (source.live) put(badge, tag("", "ended"));
    else if (!source.hasEnded) notice("closed", "turnwire stopped before the whole file was read.");
    source.hasEnded = true;
    shownChanges = -1;
    update();
  },
});

const isRunning = (each) => !each.over && !each.outcome;
const sortedTraces = () => [...traces.values()].sort((a, b) => a.number - b.number);

function update() {
  if (isListStale) {
    isListStale = false;
    const all = sortedTraces();
    put(
      picker,
      all.map((each) => html("option", { value: each.number }, label(each))),
    );
    picker.hidden = all.length < 2;
    if (!isPicked) open(defaultTrace(all));
    picker.value = trace?.number;
  }
  if (!trace) {
    const waiting = source.live ? "Waiting for a game…" : "Reading…";
    byId("caption").textContent = source.hasEnded ? "There is no traffic to show" : waiting;
  } else if (trace.changes !== shownChanges) {
    shownChanges = trace.changes;
    stepper.count = trace.positions.length;
    find();
  }
}

/** Live, the page moves on to a game that begins after its own, unless somebody looks back. */
function defaultTrace(all) {
  const games = all.filter((each) => each.begun);
  if (!source.live) return games[0] ?? all[0];
  if (!trace?.begun) return games.find(isRunning) ?? games.at(-1) ?? all[0];
  if (isRunning(trace)) trace.newestBeside = games.at(-1).number;
  if (isRunning(trace) || !stepper.isAtEnd) return trace;
  const later = games.filter((each) => each.number > (trace.newestBeside ?? trace.number));
  return later.find(isRunning) ?? later.at(-1) ?? trace;
}

/** After End, a live page goes back to the games that are being played. */
function follow() {
  if (!source.live || source.hasEnded || !trace) return;
  isPicked = false;
  isListStale = true;
  const games = sortedTraces().filter((each) => each.begun);
  if (!isRunning(trace)) open(games.find(isRunning));
  update();
}

function open(other) {
  if (!other || other === trace) return;
  trace = other;
  byId("messages").hidden = false;
  shownChanges = -1;
  server.send(trace.number);
  stepper.go(Infinity);
}

function caption(position) {
  if (!position) {
    if (!trace.messages.size)
      return server.isOpen() ? "Reading…" : "turnwire has stopped, and this game was not loaded";
    if (trace.described) return "A described server has no board to draw";
    return trace.over
      ? "No game was played on this connection"
      : "Waiting for the game to begin…";
  }
  const player = first(position.state, "CURRENT")?.player;
  const isFinal = stepper.isAtEnd && (trace.result || trace.over);
  const words = [
    position.turn != null && `Turn ${position.turn}`,
    isFinal ? "final position" : player && `${spell(player)} to move`,
  ];
  return [
    words.filter(Boolean).join(" · "),
    trace.fallbacks.has(stepper.step) && tag("bad", "fallback"),
    trace.seat && html("small", {}, `as ${trace.seat} sees it`),
  ];
}

/** Redraws only on a change, so that live updates keep the scroll position and the selection. */
function ifChanged(part, facts, draw) {
  const now = JSON.stringify([trace.number, stepper.step, ...facts]);
  if (shown.get(part) !== now) draw();
  shown.set(part, now);
}

function showStep() {
  if (!trace) return;
  const { step, isAtEnd } = stepper;
  const { game, board, seat = null, ending, positions, times, stderr, fallbacks } = trace;
  const state = positions[step]?.state;
  const previous = positions[step - 1]?.state ?? null;
  const result = isAtEnd ? trace.result : null;
  const messages = trace.messages.get(step) ?? [];
  const query = searchBox.value;
  put(byId("caption"), caption(positions[step]));
  const view = { board, state, previous, seat, result, moves: null, sent: null, play() {} };
  const states = () => positions.slice(0, step + 1).map((position) => position.state);
  const endingHere = isAtEnd && ending;
  ifChanged("board", [!state, !result, endingHere], () => showBoard(game, state && view, states(), endingHere));
  const fallback = fallbacks.get(step);
  ifChanged("outcome", [endingHere, fallback], () =>
    put(
      byId("outcome"),
      fallback && html("p", { class: "panel fallback" }, html("b", {}, "Fallback: "), fallback),
      endingHere && drawEnding(ending, false),
    ),
  );
  const moves = times.map((move) => ({ ...move, isFallback: fallbacks.has(move.step) }));
  drawChart(byId("chart"), moves, trace.limit, step, go);
  ifChanged("legs", [messages.length, query], () =>
    drawLegs(byId("legs"), messages, source.near, query),
  );
  ifChanged("stderr", [isAtEnd && trace.changes, stderr.size > 0, query], () =>
    drawStderr(byId("stderr"), trace, step, query),
  );
  notice(
    "cut",
    trace.cut && "This game is too large: only its start and its last position are shown.",
  );
}

function find() {
  if (!trace) return;
  hits = search(trace, searchBox.value);
  drawHits(byId("hits"), trace, hits, searchBox.value, go);
  showStep();
}

picker.addEventListener("change", () => {
  isPicked = true;
  open(traces.get(Number(picker.value)));
  update();
});
searchBox.addEventListener("input", find);
searchBox.addEventListener("keydown", ({ key, shiftKey }) => {
  if (key === "Escape") searchBox.blur();
  if (key !== "Enter" || !hits.length) return;
  const earlier = hits.findLast((hit) => hit.step < stepper.step) ?? hits.at(-1);
  const later = hits.find((hit) => hit.step > stepper.step) ?? hits[0];
  go((shiftKey ? earlier : later).step);
});
addEventListener("resize", showStep);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === searchBox) return;
  event.preventDefault();
  searchBox.focus();
});
