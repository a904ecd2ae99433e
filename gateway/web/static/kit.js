// What a game's drawing is made of. docs/drawings.md describes it; plugins rely on these names.

import { keepFocus, useArrowKeys } from "./focus.js";

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value === true ? "" : value);
  }
  return put(node, ...children);
}

/** Replaces the children. Lists are flattened, what is false or missing is left out, text stays text. */
export function put(node, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) {
    if (child !== false && child != null) fragment.append(child);
  }
  node.replaceChildren(fragment);
  return node;
}

export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** The data of a block's lines of one type. */
export const each = (block, type) =>
  (block?.data["#lines"] ?? []).filter((line) => line.type === type).map((line) => line.data);

export const first = (block, type) => each(block, type)[0];

/** Await it at the top of a module, so that nothing is drawn without its style. */
export function useStyle(url) {
  return new Promise((resolve) => {
    document.head.append(html("link", { rel: "stylesheet", href: url, onload: resolve, onerror: resolve }));
  });
}

/** The root of a drawing. It keeps the keyboard's focus from one position to the next. */
export function frame(name, ...children) {
  const root = html("div", { class: `drawing ${name}`, tabindex: -1 }, children);
  keepFocus(root);
  root.querySelectorAll("[data-arrows]").forEach(useArrowKeys);
  return root;
}

/** The attributes that make an SVG element a button. `key` names it across positions. */
export function pressable(key, label, press) {
  function onkeydown(event) {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (!event.repeat) press(event);
  }
  return { role: "button", tabindex: 0, "data-key": key, "aria-label": label, onclick: press, onkeydown };
}

/** An object for a half-made move, which is empty again in the next position. */
export function selection({ memory, state }) {
  if (memory.selection?.state !== state) memory.selection = { state, chosen: {} };
  return memory.selection.chosen;
}

/** One player's plate. It says by itself who is to move, who has won, and where the person plays. */
export function side(view, { seat, name = seat, mark, score, note }) {
  view.memory.isPlayer ||= Boolean(view.moves);
  const isMine = view.memory.isPlayer && view.seat === seat;
  const hasWon = view.result && first(view.result, "WINNER")?.seat === seat;
  const isToMove = !view.result && first(view.state, "CURRENT")?.player === seat;
  const role = (hasWon || isToMove) && html("span", { class: "role" }, hasWon ? "Winner" : "To move");
  return html(
    "div",
    { class: `side${hasWon ? " winner" : isToMove ? " to-move" : ""}`, "data-seat": seat },
    mark && svg("svg", { viewBox: "-20 -20 40 40", "aria-hidden": "true" }, mark),
    html(
      "div",
      {},
      html("span", { class: "who" }, html("b", { dir: "auto" }, name), isMine && html("small", {}, "you")),
      html("small", { class: "note" }, role || null, role && note ? " · " : null, note),
    ),
    score != null && html("span", { class: "score" }, score),
  );
}

export const sides = (view, players) => html("div", { class: "sides" }, players.map((player) => side(view, player)));

/** A line under the board: what happened last, and in bold what to do now. */
export const remark = (happened, advice) =>
  html("p", { class: "remark" }, happened, happened && advice ? " " : null, advice ? html("b", {}, advice) : null);
