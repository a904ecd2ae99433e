// Laying a piece: the tray to take it from, and its shadow on the board.

import { ARROWS } from "/static/focus.js";
import { html, put, selection, svg } from "/static/kit.js";
import { CELL, cellsOf, contour, extent, flipped, normal, portrait, shapeOf, squares, turned } from "./pieces.js";

export const SIZE = 20;

const distance = ([x, y], [toX, toY]) => Math.hypot(x - toX, y - toY);
const least = (list, cost) => list.reduce((best, item) => (cost(item) < cost(best) ? item : best), list[0]);
const covers = (cells, square) => cells.some((cell) => distance(cell, square) === 0);
const onBoard = (value, length = 1) => Math.max(0, Math.min(SIZE - length, value));

/** The square by which a piece is held. */
function grip(shape) {
  const middle = extent(shape).map((length) => (length - 1) / 2);
  return least(shape, (cell) => distance(cell, middle));
}

export class Placing {
  #view;
  #color;
  /** Lasts across redraws: the piece's `kind`, its `shape` as turned, and the square aimed at. */
  #held;
  #fits;
  #shadow = svg("g", { class: "shadow" });
  #status = html("span", { class: "hint", role: "status" });
  #place = html("button", { class: "primary", "data-key": "place", onclick: () => this.#lay() }, "Place");

  constructor(view, color) {
    [this.#view, this.#color, this.#held] = [view, color, selection(view)];
    const kinds = new Set(view.moves.map(({ data }) => data.kind).filter(Boolean));
    if (kinds.size === 1 && !this.#held.kind) this.#take([...kinds][0]);
    this.#fits = this.#placements(this.#held.kind).filter(({ cells }) => `${normal(cells)}` === `${this.#held.shape}`);
    this.#aim(this.#held.aim);
  }

  get advice() {
    if (!this.#held.kind) return "Choose a piece.";
    return this.#fits.length ? "Lay it on the dots." : "It fits nowhere this way round: turn or flip it.";
  }

  /** Makes the board take the pointer and the keys. */
  attach(board) {
    if (!this.#held.kind) return;
    const free = new Map(this.#fits.flatMap(({ cells }) => cells.map((cell) => [`${cell}`, cell])));
    const dots = [...free.values()].map(([x, y]) =>
      svg("circle", { class: "dot", cx: (x + 0.5) * CELL, cy: (y + 0.5) * CELL, r: 2 }),
    );
    board.append(...dots, this.#shadow);
    const label = "Board. Arrows move the piece, R turns, F flips, N finds the next fit, Enter lays it.";
    const attributes = { role: "application", tabindex: 0, "data-key": "board", "aria-label": label };
    for (const [name, value] of Object.entries(attributes)) board.setAttribute(name, value);
    board.toggleAttribute("data-focus", Boolean(this.#held.isFresh));
    this.#held.isFresh = false;

    function squareAt({ clientX, clientY }) {
      const point = new DOMPoint(clientX, clientY).matrixTransform(board.getScreenCTM().inverse());
      return [point.x, point.y].map((value) => onBoard(Math.floor(value / CELL)));
    }
    let isMouse = true;
    board.onpointerdown = (event) => (isMouse = event.pointerType === "mouse");
    board.onpointermove = (event) => event.pointerType === "mouse" && this.#aim(squareAt(event));
    board.onpointerenter = () => document.activeElement === document.body && board.focus({ preventScroll: true });
    board.onclick = (event) => {
      // A finger hides the square, so its first tap only shows the piece there.
      const square = squareAt(event);
      const isConfirmed = !isMouse && this.#fit && covers(this.#fit.cells, square);
      if (!isConfirmed) this.#aim(square);
      if (isMouse || isConfirmed) this.#lay();
    };
    board.oncontextmenu = (event) => {
      event.preventDefault();
      this.#reshape(turned);
    };
    board.onkeydown = (event) => {
      const step = ARROWS[event.key];
      if (step) this.#aim((this.#held.aim ?? [9, 9]).map((value, axis) => onBoard(value + step[axis])));
      else if (event.key === "Enter" || event.key === " ") this.#lay();
      else return;
      event.preventDefault();
    };
  }

  /** The keys that work anywhere in the page, except in a list, where letters choose an entry. */
  press({ key, target, ctrlKey, metaKey, altKey }, board) {
    if (!this.#held.kind || ctrlKey || metaKey || altKey || target.matches("select")) return;
    const actions = { r: () => this.#reshape(turned), f: () => this.#reshape(flipped), n: () => this.#nextFit() };
    const action = actions[key.toLowerCase()];
    if (!action) return;
    if (!target.closest(".drawing")) board.focus({ preventScroll: true }); // for the arrows and Enter
    action();
  }

  tray(kinds) {
    const { kind: heldKind, shape } = this.#held;
    const piece = (kind) =>
      html(
        "button",
        {
          "data-key": kind,
          "aria-label": kind,
          "aria-pressed": String(kind === heldKind),
          title: kind,
          disabled: !this.#view.moves.some(({ data }) => data.kind === kind),
          onclick: () => {
            if (kind === heldKind) return this.#reshape(turned);
            this.#take(kind);
            this.#view.redraw();
          },
        },
        portrait(this.#color, kind === heldKind ? shape : shapeOf(kind)),
      );
    const tool = (name, key, onclick) =>
      html(
        "button",
        { "data-key": name, title: `Key ${key}`, "aria-keyshortcuts": key, disabled: !heldKind, onclick },
        name,
      );
    const skip = this.#view.moves.find(({ data }) => data.skip);
    return [
      html(
        "div",
        { class: "tools" },
        tool("Turn", "R", () => this.#reshape(turned)),
        tool("Flip", "F", () => this.#reshape(flipped)),
        tool("Next fit", "N", () => this.#nextFit()),
        this.#place,
      ),
      html("div", { class: "tray", role: "group", "aria-label": "Your pieces", "data-arrows": true }, kinds.map(piece)),
      html(
        "div",
        { class: "under" },
        this.#status,
        skip && html("button", { "data-key": "skip", onclick: () => this.#view.play(skip) }, "Skip"),
      ),
    ];
  }

  #placements(kind) {
    const moves = this.#view.moves.filter(({ data }) => kind && data.kind === kind);
    return moves.map((move) => ({ move, cells: cellsOf(move.data) }));
  }

  /** It comes to hand in a way that fits somewhere. */
  #take(kind) {
    const shapes = this.#placements(kind).map(({ cells }) => normal(cells));
    const shape = shapes.find((fitting) => `${fitting}` === `${shapeOf(kind)}`) ?? shapes[0];
    Object.assign(this.#held, { kind, shape, aim: null, isFresh: true });
  }

  #reshape(change) {
    this.#held.shape = change(this.#held.shape);
    this.#view.redraw();
  }

  #nextFit() {
    const all = this.#placements(this.#held.kind);
    const { move, cells } = all[(all.findIndex((one) => one.move === this.#fit?.move) + 1) % all.length];
    const shape = normal(cells);
    const [x, y] = grip(shape);
    Object.assign(this.#held, { shape, aim: [move.data.x + x, move.data.y + y] });
    this.#view.redraw();
  }

  /** Of the legal places that cover the square aimed at, the one that is held nearest to it. */
  get #fit() {
    const { aim, shape } = this.#held;
    if (!aim) return null;
    const [x, y] = grip(shape);
    const near = this.#fits.filter(({ cells }) => covers(cells, aim));
    return least(near, ({ move }) => distance([move.data.x + x, move.data.y + y], aim));
  }

  #aim(square) {
    this.#held.aim = square;
    const [fit, { shape }] = [this.#fit, this.#held];
    this.#place.disabled = !fit;
    if (!square) return;
    const [left, top] = square.map((value, axis) => onBoard(value - grip(shape)[axis], extent(shape)[axis]));
    const cells = fit?.cells ?? shape.map(([x, y]) => [x + left, y + top]);
    put(this.#shadow, squares(this.#color, cells), contour(cells)).classList.toggle("fits", Boolean(fit));
    const words = `${fit ? "Fits" : "No fit"} at ${square.join(", ")}`;
    if (this.#status.textContent !== words) put(this.#status, words);
  }

  #lay() {
    if (this.#fit) this.#view.play(this.#fit.move);
  }
}
