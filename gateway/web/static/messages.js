// The messages of one position, side by side; the bot's stderr; and search.

import { html, put } from "./kit.js";
import { plainText } from "./terminal.js";

const MOST_MESSAGES = 200;
const MOST_HITS = 100;
const AROUND_A_HIT = 40;
const SHORT = 160;
const NEAR_SIDES = {
  bot: "What the bot saw",
  client: "What the client saw",
  derived: "What a bot would see",
};

function pattern(query) {
  return query ? new RegExp(`(${query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i") : null;
}

function marked(text, query) {
  if (!query) return text;
  return text
    .split(pattern(query))
    .map((part, index) => (index % 2 ? html("mark", {}, part) : part));
}

function scrollToHit(pre) {
  const hit = pre.querySelector("mark");
  if (hit) pre.scrollTo(hit.offsetLeft - pre.clientWidth / 2, hit.offsetTop - pre.clientHeight / 2);
}

/** Whether each kind of long message is open, from one position to the next. */
const opened = new Map();

function drawMessage(message, query) {
  const { name, text, time, sender, outgoing, side } = message;
  const head = [
    html("span", { class: "route" }, `${outgoing ? "↑" : "↓"} ${sender}`),
    html("b", {}, name),
    time != null && html("time", {}, `${time.toFixed(3)} s`),
  ];
  const body = text
    ? html("pre", { class: text.includes("\n") && "lines" }, marked(text, query))
    : null;
  const attributes = { class: `message ${outgoing ? "outgoing" : ""}` };
  if (text.length <= SHORT && !text.includes("\n"))
    return html("div", attributes, html("header", {}, head), body);
  const key = `${side} ${name}`;
  const open = Boolean(pattern(query)?.test(text)) || (opened.get(key) ?? name !== "LegalMoves");
  const onclick = ({ currentTarget }) => opened.set(key, !currentTarget.parentNode.open);
  body.tabIndex = 0;
  return html("details", { ...attributes, open }, html("summary", { onclick }, head), body);
}

export function drawLegs(root, messages, near, query) {
  const leg = (side, title) => {
    const all = messages.filter((message) => message.side === side);
    const surplus = all.length - MOST_MESSAGES;
    const isHit = (message) => pattern(query)?.test(message.text);
    const shown = surplus > 0 && all.some(isHit) ? all.filter(isHit) : all;
    return html(
      "section",
      { class: `leg ${side}` },
      html("h3", {}, title),
      surplus > 0 &&
        html("p", { class: "hint" }, `${surplus} or more are left out; search finds them.`),
      shown.slice(-MOST_MESSAGES).map((message) => drawMessage(message, query)),
      !all.length && html("p", { class: "hint" }, "Nothing at this position."),
    );
  };
  put(root, leg("server", "What the server sent"), leg("bot", NEAR_SIDES[near] ?? NEAR_SIDES.bot));
  root.querySelectorAll("pre").forEach(scrollToHit);
}

/** The stderr of the latest move that the bot was asked for. */
export function drawStderr(root, trace, step, query) {
  root.hidden = !trace.stderr.size;
  let asked = step;
  while (asked > 0 && !trace.stderr.has(asked) && !trace.asked.has(asked)) asked -= 1;
  const text = plainText(trace.stderr.get(asked) ?? "");
  const turn = trace.positions[asked]?.turn;
  put(
    root,
    html("h3", {}, "The bot's stderr", turn != null && ` in turn ${turn}`),
    text
      ? html("pre", { tabindex: 0 }, marked(text, query))
      : html("p", { class: "hint" }, "Nothing."),
  );
  for (const pre of root.querySelectorAll("pre")) {
    pre.scrollTop = pre.scrollHeight; // an error comes last
    scrollToHit(pre);
  }
}

/** The first hit of each message, in the order of the game. */
export function search(trace, query) {
  const wanted = pattern(query);
  if (!wanted) return [];
  const stderr = [...trace.stderr].map(([step, text]) => ({
    step,
    text: plainText(text),
    name: "stderr",
  }));
  return [...[...trace.messages.values()].flat(), ...stderr]
    .map((message) => ({ ...message, at: message.text.search(wanted) }))
    .filter((hit) => hit.at >= 0)
    .sort((a, b) => a.step - b.step);
}

export function drawHits(root, trace, hits, query, go) {
  const rows = hits.slice(0, MOST_HITS).map(({ step, name, text, at }) => {
    const excerpt = text.slice(
      Math.max(0, at - AROUND_A_HIT / 4),
      at + query.length + AROUND_A_HIT,
    );
    return html(
      "button",
      { class: "hit", onclick: () => go(step) },
      html("b", {}, `Turn ${trace.positions[step]?.turn ?? "–"}`),
      html("span", { class: "route" }, name),
      html("code", {}, marked(excerpt, query)),
    );
  });
  const count = hits.length === 1 ? "1 message" : `${hits.length || "No"} messages`;
  const rest = hits.length > MOST_HITS ? `, of which the first ${MOST_HITS} are listed` : "";
  const summary = `${count} found${rest}.${hits.length ? " Enter goes to the next." : ""}`;
  put(
    root,
    query && [
      html("p", { class: "hint", role: "status" }, summary),
      html("div", { class: "hits" }, rows),
    ],
  );
}
