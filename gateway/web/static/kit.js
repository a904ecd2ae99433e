// What a game's drawing is made of. docs/drawings.md describes it; plugins rely on these names.

import { html, put, svg } from "./dom.js";
import { keepFocus, useArrowKeys } from "./focus.js";
import { plate } from "./plate.js";

export { html, put, svg };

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
export function side(view, { seat, name = seat, ...more }) {
  view.memory.isPlayer ||= Boolean(view.moves || view.sent);
  return plate({
    seat,
    name,
    ...more,
    isMine: view.memory.isPlayer && view.seat === seat,
    hasWon: view.winner === seat,
    isToMove: !view.isOver && !view.sent && first(view.state, "CURRENT")?.player === seat,
  });
}

export const sides = (view, players) =>
  html(
    "div",
    { class: "sides" },
    players.map((player) => side(view, player)),
  );

/** A line under the board: what happened last, and in bold what to do now. */
export const remark = (happened, advice) =>
  html("p", { class: "remark" }, happened, happened && advice ? " " : null, advice ? html("b", {}, advice) : null);
