// What the page knows of each game. It keeps all of it, so that it outlasts the server.

import { escapeControls } from "./terminal.js";

export const chapters = new Map();

function chapterOf(number) {
  if (!chapters.has(number)) {
    const empty = {
      positions: [],
      times: [],
      messages: new Map(),
      stderr: new Map(),
      asked: new Set(),
    };
    chapters.set(number, { number, changes: 0, board: null, result: null, ...empty });
  }
  return chapters.get(number);
}

const into = (change) => (event) => {
  const chapter = chapterOf(event.chapter);
  chapter.changes += 1;
  change(chapter, event);
};

/** For `connect`. */
export const chapterEvents = {
  chapter(entry) {
    Object.assign(chapterOf(entry.number), entry).changes += 1;
  },
  board: into((chapter, { board }) => (chapter.board = board)),
  position: into((chapter, event) => chapter.positions.push(event)),
  result: into((chapter, { result }) => (chapter.result = result)),
  ending: into((chapter, event) => (chapter.ending = event)),
  time: into((chapter, event) => chapter.times.push(event)),
  stderr: into(({ stderr }, { step, text }) => stderr.set(step, (stderr.get(step) ?? "") + text)),
  message: into(({ messages, asked }, message) => {
    if (!messages.has(message.step)) messages.set(message.step, []);
    messages.get(message.step).push({ ...message, text: escapeControls(message.text) });
    if (message.name === "MOVE_REQUEST") asked.add(message.step);
  }),
};

export function label({ connection, game, seat, outcome, over, begun }) {
  const state = !begun
    ? "no game"
    : outcome === "unknown"
      ? "over"
      : (outcome ?? (over ? "no result" : "running"));
  return [`#${connection}`, game, seat, state].filter(Boolean).join(" · ");
}
