// A pane of chat lines. Lines are added one by one, so that a screen reader reads only the new ones.

import { html, put } from "/static/kit.js";

const LONGEST_LINE = 50;

function drawLine({ text, sender, role, isError }) {
  if (sender === undefined)
    return html("p", { class: isError ? "system error" : "system" }, isError && "Error: ", text);
  return html(
    "p",
    {},
    html("bdi", { class: "sender" }, sender),
    html("small", { class: role }, role),
    html("bdi", { class: "said" }, text),
  );
}

/** Without `send`, it can only be read. `send` says whether the line went out. */
export function makeChat(title, send) {
  const log = html("div", { class: "log", role: "log", tabindex: 0, "aria-label": title });
  const field = html("input", {
    maxlength: LONGEST_LINE,
    autocomplete: "off",
    placeholder: "Say something",
    "aria-label": `Write in ${title}`,
  });
  const count = html("p", { class: "hint count", "aria-live": "polite" });
  const drawn = new Map();

  function showCount() {
    const { length } = field.value;
    const isFull = length >= LONGEST_LINE;
    count.classList.toggle("error", isFull);
    // A screen reader is told only of the limit, not of every key.
    const number = html("span", { "aria-hidden": "true" }, `${length}/${LONGEST_LINE}`);
    put(count, isFull ? `A message holds at most ${LONGEST_LINE} characters` : number);
  }
  field.oninput = showCount;
  showCount();

  function onsubmit(event) {
    event.preventDefault();
    if (field.value.trim() && send(field.value.trim())) field.value = "";
    showCount();
  }
  function show(lines) {
    if (lines.length === drawn.size && lines.every((line) => drawn.has(line))) return;
    const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 30;
    for (const [line, node] of drawn) {
      if (lines.includes(line)) continue;
      node.remove();
      drawn.delete(line);
    }
    // From the end, as a room's history comes in ahead of the lines that are there.
    let next = null;
    for (const line of lines.toReversed()) {
      if (!drawn.has(line)) drawn.set(line, log.insertBefore(drawLine(line), next));
      next = drawn.get(line);
    }
    if (isAtEnd) log.scrollTop = log.scrollHeight;
  }
  const form = send && html("form", { onsubmit }, field, html("button", {}, "Send"));
  return { node: html("section", { class: "panel chat" }, html("h3", {}, title), log, form, send && count), show };
}
