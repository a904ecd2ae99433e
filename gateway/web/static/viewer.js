// The viewer: a recording, or live traffic.

import { loadDrawing, showBoard } from "./board.js";
import { chapterEvents, chapters, label } from "./chapters.js";
import { drawChart } from "./chart.js";
import { drawHits, drawLegs, drawStderr, search } from "./messages.js";
import { drawNoResult, drawResult, tag } from "./outcome.js";
import { first, html, put } from "./kit.js";
import { byId, connect, notice, setTitle, spell } from "./page.js";
import { Stepper } from "./stepper.js";

const stepper = new Stepper(byId("stepper"), showStep, true);
const picker = html("select", { "aria-label": "Game", hidden: true });
const badge = html("span");
const searchBox = byId("search");
const go = (step) => stepper.go(step);
const source = { live: false, near: "bot", hasEnded: false };
const shown = new Map();
let chapter = null;
let isPicked = false;
let isListStale = false;
let shownChanges = -1;
let hits = [];

const server = connect({
  ...chapterEvents,
  title({ title, live, back }) {
    source.live = live;
    setTitle(title);
    put(badge, live && tag("good", "● live"));
    put(byId("tools"), live && badge, picker, back && html("a", { href: back }, "Back"));
  },
  source: ({ near }) => (source.near = near),
  chapter(entry) {
    chapterEvents.chapter(entry);
    isListStale = true;
    if (entry.drawn) loadDrawing(entry.game);
  },
  dropped({ through }) {
    for (const number of chapters.keys()) {
      if (number <= through && number !== chapter?.number) chapters.delete(number);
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
      const drawn = [...chapters.values()].filter((each) => each.drawn);
      Promise.all(drawn.map((each) => loadDrawing(each.game))).then(server.close);
    }
  },
  pause: update,
  closed() {
    if (source.live) put(badge, tag("", "ended"));
    else if (!source.hasEnded) notice("closed", "turnwire has stopped before all was read.");
    source.hasEnded = true;
    shownChanges = -1;
    update();
  },
});

function update() {
  if (isListStale) {
    isListStale = false;
    const all = [...chapters.values()].sort((a, b) => a.number - b.number);
    put(
      picker,
      all.map((each) => html("option", { value: each.number }, label(each))),
    );
    picker.hidden = all.length < 2;
    if (!isPicked) open(mostTelling(all));
    picker.value = chapter?.number;
  }
  if (!chapter) {
    const waiting = source.live ? "Waiting for a game…" : "Reading…";
    byId("caption").textContent = source.hasEnded ? "There is no traffic to show" : waiting;
  } else if (chapter.changes !== shownChanges) {
    shownChanges = chapter.changes;
    stepper.count = chapter.positions.length;
    find();
  }
}

/** Live, the page moves on to a game that begins after its own, unless somebody looks back. */
function mostTelling(all) {
  const games = all.filter((each) => each.begun);
  const isRunning = (each) => !each.over && !each.outcome;
  if (!source.live) return games[0] ?? all[0];
  if (!chapter?.begun) return games.find(isRunning) ?? games.at(-1) ?? all[0];
  if (isRunning(chapter)) chapter.newestBeside = games.at(-1).number;
  if (isRunning(chapter) || !stepper.isAtEnd) return chapter;
  const later = games.filter((each) => each.number > (chapter.newestBeside ?? chapter.number));
  return later.find(isRunning) ?? later.at(-1) ?? chapter;
}

function open(other) {
  if (!other || other === chapter) return;
  chapter = other;
  byId("messages").hidden = false;
  shownChanges = -1;
  server.send(chapter.number);
  stepper.go(Infinity);
}

function caption(position) {
  if (!position) {
    if (!chapter.messages.size)
      return server.isOpen() ? "Reading…" : "turnwire has stopped, and this game was not loaded";
    return chapter.over
      ? "No game was played on this connection"
      : "Waiting for the game to begin…";
  }
  const player = first(position.state, "CURRENT")?.player;
  const isFinal = stepper.isAtEnd && (chapter.result || chapter.over);
  const words = [
    position.turn != null && `Turn ${position.turn}`,
    isFinal ? "final position" : player && `${spell(player)} to move`,
  ];
  return [
    words.filter(Boolean).join(" · "),
    chapter.seat && html("small", {}, `as ${chapter.seat} sees it`),
  ];
}

/** Live news must not take away what somebody is scrolling through or selecting. */
function ifChanged(part, facts, draw) {
  const now = JSON.stringify([chapter.number, stepper.step, ...facts]);
  if (shown.get(part) !== now) draw();
  shown.set(part, now);
}

function showStep() {
  if (!chapter) return;
  const { step, isAtEnd } = stepper;
  const { game, board, seat = null, ending, positions, times, stderr } = chapter;
  const state = positions[step]?.state;
  const previous = positions[step - 1]?.state ?? null;
  const result = isAtEnd ? chapter.result : null;
  const messages = chapter.messages.get(step) ?? [];
  const query = searchBox.value;
  put(byId("caption"), caption(positions[step]));
  const view = { board, state, previous, seat, result, moves: null, sent: null, play() {} };
  ifChanged("board", [!state, !result], () => showBoard(game, state && view));
  const noResult = isAtEnd && ending && drawNoResult([ending.cause, ending.refusal]);
  put(byId("outcome"), result ? drawResult(result, false) : noResult);
  drawChart(byId("chart"), times, chapter.limit, step, go);
  ifChanged("legs", [messages.length, query], () =>
    drawLegs(byId("legs"), messages, source.near, query),
  );
  ifChanged("stderr", [isAtEnd && chapter.changes, stderr.size > 0, query], () =>
    drawStderr(byId("stderr"), chapter, step, query),
  );
  notice(
    "cut",
    chapter.cut && "This game is too large: only its start and its last position are shown.",
  );
}

function find() {
  if (!chapter) return;
  hits = search(chapter, searchBox.value);
  drawHits(byId("hits"), chapter, hits, searchBox.value, go);
  showStep();
}

picker.addEventListener("change", () => {
  isPicked = true;
  open(chapters.get(Number(picker.value)));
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
