// Shows a position with its game's drawing, or as a tree.

import { html, put } from "./kit.js";
import { byId, notice } from "./page.js";
import { drawTree } from "./tree.js";

const drawings = new Map();
const memories = new Map();
const folded = new Set();
const box = byId("board");
const toggle = html("button", { class: "quiet", "aria-pressed": "false", hidden: true }, "Tree");
let showsTree = false;
let shown = null;

put(byId("board-tools"), toggle);
toggle.addEventListener("click", () => {
  showsTree = !showsTree;
  toggle.setAttribute("aria-pressed", showsTree);
  redraw();
});

/** Call it early: the server may have stopped by the time the drawing is needed. */
export function loadDrawing(game) {
  if (drawings.has(game)) return drawings.get(game).loading;
  const drawing = {};
  drawings.set(game, drawing);
  drawing.loading = import(`/games/${encodeURIComponent(game)}/drawing.js`)
    .then((module) => (drawing.draw = module.draw))
    .catch((error) => (drawing.error = error))
    .then(redraw);
  return drawing.loading;
}

/** `view` is what a drawing gets, less `memory` and `redraw`; null shows nothing. */
export function showBoard(game, view) {
  shown = view && { game, view };
  redraw();
}

function picture({ game, view }) {
  const drawing = drawings.get(game);
  let error = drawing?.error;
  toggle.hidden = !drawing?.draw;
  if (drawing && !error && !showsTree) {
    if (!drawing.draw) return null;
    if (!memories.has(game)) memories.set(game, {});
    try {
      return drawing.draw({ ...view, memory: memories.get(game), redraw });
    } catch (thrown) {
      error = thrown; // a recording may hold any state at all
    }
  }
  if (error) notice("drawing", `This position cannot be drawn (${error}), so it is shown as a tree.`);
  return drawTree([view.state, view.board], folded);
}

const nameOf = (node) => node.getAttribute("data-key") ?? node.getAttribute("aria-label");

function redraw() {
  const focused = box.contains(document.activeElement) && nameOf(document.activeElement);
  const scrolled = box.querySelector(".tree")?.scrollTop;
  notice("drawing", null);
  put(box, shown && picture(shown));
  if (scrolled) box.querySelector(".tree")?.scrollTo(0, scrolled);
  if (focused) {
    const named = [...box.querySelectorAll("[data-key], [aria-label]")];
    named.find((node) => nameOf(node) === focused)?.focus({ preventScroll: true });
  }
}
