// The traces: each is one game as one client saw it. The page keeps them after the server stops.

import { escapeControls } from "./terminal.js";

export const traces = new Map();

function traceOf(number) {
  if (!traces.has(number)) {
    const empty = {
      positions: [],
      times: [],
      messages: new Map(),
      stderr: new Map(),
      asked: new Set(),
      fallbacks: new Map(),
    };
    traces.set(number, { number, changes: 0, board: null, result: null, ...empty });
  }
  return traces.get(number);
}

const into = (change) => (event) => {
  const trace = traceOf(event.trace);
  trace.changes += 1;
  change(trace, event);
};

/** The event handlers to pass to `connect`. */
export const traceEvents = {
  trace(entry) {
    Object.assign(traceOf(entry.number), entry).changes += 1;
  },
  board: into((trace, { board }) => (trace.board = board)),
  position: into((trace, event) => trace.positions.push(event)),
  result: into((trace, { result }) => (trace.result = result)),
  ending: into((trace, { ending }) => (trace.ending = ending)),
  fallback: into(({ fallbacks }, { step, text }) => fallbacks.set(step, text)),
  time: into((trace, event) => trace.times.push(event)),
  stderr: into(({ stderr }, { step, text }) => stderr.set(step, (stderr.get(step) ?? "") + text)),
  message: into(({ messages, asked }, message) => {
    if (!messages.has(message.step)) messages.set(message.step, []);
    messages.get(message.step).push({ ...message, text: escapeControls(message.text) });
    if (message.name === "MOVE_REQUEST") asked.add(message.step);
  }),
};

export function label({ connection, game, seat, bot, outcome, over, begun }) {
  const state = !begun
    ? "no game"
    : outcome === "unknown"
      ? "over"
      : (outcome ?? (over ? "no result" : "running"));
  return [`#${connection}`, game, seat, bot, state].filter(Boolean).join(" · ");
}
