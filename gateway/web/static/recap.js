// How the latest deal, hand or round ended. It stands beside the game, which goes on meanwhile.

import { html, put } from "./kit.js";
import { byId } from "./page.js";

const box = byId("recap");
let shownState = null;

/** `recap` is the drawing's function, and `states` are all up to the one in `view`. */
export function showRecap(recap, view, states) {
  const [state, content] = (recap && latest(recap, view, states)) ?? [null, null];
  if (state === shownState) return;
  shownState = state;
  const close = html("button", { class: "quiet", "aria-label": "Close", onclick: () => put(box) }, "×");
  put(box, content && [close, content]).classList.add("pinned");
}

/** Until this is called, a new recap stays in sight however the page is scrolled. */
export const unpinRecap = () => box.classList.remove("pinned");

function latest(recap, { board, seat }, states) {
  for (let step = states.length - 1; step >= 0; step--) {
    const content = recap({ board, seat, state: states[step], previous: states[step - 1] ?? null });
    if (content) return [states[step], content];
  }
  return null;
}
