// Any game can be played from this list, whether or not it has a drawing.

import { html, put } from "./kit.js";
import { spell } from "./page.js";

const nameOf = ({ data }) =>
  Object.entries(data)
    .map(([key, value]) => `${key}: ${spell(value)}`)
    .join("; ");

/** It stays in the page between moves, so that it stays open and keeps the focus. */
export class MoveList {
  #moves;
  #list = html("select", { "aria-label": "Legal moves" });
  #button = html("button", {}, "Play this move");
  #details = html(
    "details",
    { class: "move-list" },
    html("summary", {}, "Choose from a list"),
    html("div", {}, this.#list, this.#button),
  );

  constructor(root, play) {
    this.#button.addEventListener("click", () => {
      if (this.#moves?.length) play(this.#moves[this.#list.selectedIndex]);
    });
    put(root, this.#details);
  }

  open() {
    this.#details.open = true;
  }

  /** `moves` is null while there is nothing to choose. */
  show(moves) {
    if (moves === this.#moves) return;
    this.#moves = moves;
    const names = moves?.length ? moves.map(nameOf) : ["No move now"];
    put(
      this.#list,
      names.map((name) => html("option", {}, name)),
    );
    // A button that is really disabled would lose the focus.
    this.#button.setAttribute("aria-disabled", !moves?.length);
  }
}
