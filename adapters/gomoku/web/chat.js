// A pane of chat lines. Lines are added one by one, so that a screen reader reads only the new ones.

import { html } from "/static/kit.js";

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
  const drawn = new Map();

  function onsubmit(event) {
    event.preventDefault();
    if (field.value.trim() && send(field.value.trim())) field.value = "";
  }
  function show(lines) {
    if (!lines.length || drawn.has(lines.at(-1))) return;
    const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 30;
    for (const [line, node] of drawn) {
      if (lines.includes(line)) break;
      node.remove();
      drawn.delete(line);
    }
    for (const line of lines.filter((one) => !drawn.has(one))) drawn.set(line, log.appendChild(drawLine(line)));
    if (isAtEnd) log.scrollTop = log.scrollHeight;
  }
  const form = send && html("form", { onsubmit }, field, html("button", {}, "Send"));
  return { node: html("section", { class: "panel chat" }, html("h3", {}, title), log, form), show };
}
