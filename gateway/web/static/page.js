// What every page needs. Text goes into the page as text nodes only, so it is never markup.

import { html, put } from "./kit.js";

export const byId = (id) => document.getElementById(id);

export function table(heads, rows, attributes = {}) {
  // For a style that stacks the cells, far from their heads.
  const labels = heads.map((head) => typeof head === "string" && head);
  const head = html(
    "tr",
    {},
    heads.map((text) => html("th", { scope: "col" }, text)),
  );
  const body = rows.map((cells) =>
    html(
      "tr",
      {},
      cells.map((cell, index) => html("td", { "data-head": labels[index] }, cell)),
    ),
  );
  const whole = html("table", attributes, html("thead", {}, head), html("tbody", {}, body));
  return html("div", { class: "scrolls" }, whole);
}

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function setTitle(text) {
  byId("title").textContent = text;
  document.title = `${text} · turnwire`;
}

const notices = new Map();

/** Shows one notice for each key. An empty text removes it. */
export function notice(key, text, kind = "problem") {
  if ((notices.get(key)?.textContent ?? null) === (text || null)) return;
  if (text) notices.set(key, html("p", { class: `notice ${kind}` }, text));
  else notices.delete(key);
  put(byId("notices"), [...notices.values()]);
}

export function duration(seconds) {
  if (seconds >= 1) return `${Number(seconds.toFixed(2))} s`;
  return `${Number((seconds * 1000).toFixed(seconds < 0.01 ? 1 : 0))} ms`;
}

export const socketUrl = () => `ws://${location.host}${location.pathname}${location.search}`;

function deliver(lines, handlers) {
  for (const line of lines.split("\n")) {
    const event = JSON.parse(line);
    handlers[event.event]?.(event);
  }
}

/** An exported page holds all its events, gzipped and in Base64. */
function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).text();
}

/** Opens this page's socket. `handlers` has a function for each kind of event, and `closed`. */
export function connect(handlers) {
  const saved = byId("saved-events");
  if (saved) {
    unpack(saved.textContent).then((lines) => deliver(lines, handlers));
    return { isOpen: () => true, send() {}, close() {} };
  }
  const socket = new WebSocket(socketUrl());
  socket.onmessage = ({ data }) => deliver(data, handlers);
  socket.onclose = () => handlers.closed?.();
  // A page that comes back from the browser's cache has lost its socket.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  const isOpen = () => socket.readyState === WebSocket.OPEN;
  return {
    isOpen,
    send: (value) => isOpen() && socket.send(JSON.stringify(value)),
    close: () => socket.close(),
  };
}

export const linesOf = (block) => block?.data["#lines"] ?? [];
export const spell = (value) =>
  typeof value !== "object" || value === null
    ? String(value)
    : Array.isArray(value)
      ? value.map(spell).join(", ")
      : JSON.stringify(value);
