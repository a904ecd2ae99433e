// Shows a position with its game's drawing, or as a tree, and what the drawing says about the game.

import { first, html, put } from "./kit.js";
import { byId, notice } from "./page.js";
import { showRecap } from "./recap.js";
import { drawTree } from "./tree.js";

const drawings = new Map();
const memories = new Map();
const folded = new Set();
const box = byId("board");
const toggle = html("button", { class: "quiet", "aria-pressed": "false", hidden: true }, "Tree");
let showsTree = false;
let shown = null;
let shownAbout = null;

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
    .then(({ draw, about, recap }) => Object.assign(drawing, { draw, about, recap }))
    .catch((error) => (drawing.error = error))
    .then(redraw);
  return drawing.loading;
}

/**
 * `view` is what a drawing gets, less what is added here; null shows nothing. `states` are all of the
 * game's, up to the one in `view`. `ending` is the game's, if `view` is its last position.
 */
export function showBoard(game, view, states, ending) {
  const isOver = Boolean(view?.result || ending);
  const winner = first(view?.result, "WINNER")?.seat ?? ending?.winner ?? null;
  shown = view && { game, view: { ...view, isOver, winner }, states };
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

function showAbout(about) {
  if (about === shownAbout) return;
  shownAbout = about;
  const lines = [about].flat().map((line) => html("p", {}, line));
  put(byId("about"), about && [html("summary", {}, "About this game"), lines]);
}

function showNotes() {
  const { about, recap } = drawings.get(shown?.game) ?? {};
  showAbout(about);
  try {
    showRecap(recap, shown?.view, shown?.states);
  } catch (error) {
    showRecap(null);
    notice("drawing", `The end of the last round cannot be drawn (${error}).`);
  }
}

const nameOf = (node) => node.getAttribute("data-key") ?? node.getAttribute("aria-label");

function redraw() {
  const focused = box.contains(document.activeElement) && nameOf(document.activeElement);
  const scrolled = box.querySelector(".tree")?.scrollTop;
  notice("drawing", null);
  showNotes();
  put(box, shown && picture(shown));
  if (scrolled) box.querySelector(".tree")?.scrollTo(0, scrolled);
  if (focused) {
    const named = [...box.querySelectorAll("[data-key], [aria-label]")];
    named.find((node) => nameOf(node) === focused)?.focus({ preventScroll: true });
  }
}
