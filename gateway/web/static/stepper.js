// Buttons, a slider and keys to step through positions, or to let them play.

import { html, put, svg } from "./kit.js";

const ICONS = {
  first: "M5 5h2.5v14H5zM19 5v14L9 12z",
  back: "M16 5v14L6 12z",
  play: "M7 4v16l13-8z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  forward: "M8 5v14l10-7z",
  last: "M16.5 5H19v14h-2.5zM5 5v14l10-7z",
};
const SPEEDS = [0.5, 1, 2, 4, 8];
const STEP_TIME = 700;
const LONG_STRIDE = 10;
const DIRECTIONS = { ArrowLeft: -1, ArrowRight: 1 };

const icon = (name) =>
  svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

/** Whether this key is needed to see the rest of a focused box. */
function scrolls(box, key) {
  if (getComputedStyle(box).overflow !== "auto") return false;
  return key in DIRECTIONS ? box.scrollWidth > box.clientWidth : box.scrollHeight > box.clientHeight;
}

export class Stepper {
  #count = 0;
  #chosen = null; // null follows the last position
  #timer = null;

  /** Only the viewer gets keyboard shortcuts, because a playable board needs the keys itself. */
  constructor(root, onChange, forViewer) {
    const button = (name, label, key, onclick) => {
      const title = forViewer ? `${label} (${key})` : label;
      return html("button", { class: "icon", "aria-label": label, title, onclick }, icon(name));
    };
    this.onChange = onChange;
    this.onEnd = () => {};
    this.root = root;
    this.toggle = button("play", "Play", "Space", () => this.#playOrPause());
    this.toggle.classList.add("primary");
    this.slider = html("input", { type: "range", min: 0, "aria-label": "Position" });
    this.slider.addEventListener("input", () => this.go(this.slider.valueAsNumber));
    this.slider.addEventListener("keydown", (event) => {
      if (!event.shiftKey || !(event.key in DIRECTIONS)) return;
      event.preventDefault();
      this.go(this.step + LONG_STRIDE * DIRECTIONS[event.key]);
    });
    this.counter = html("span", { class: "counter" });
    const speeds = SPEEDS.map((value) =>
      html("option", { value, selected: value === 1 }, `${value}×`),
    );
    this.speed = html("select", { "aria-label": "Speed" }, speeds);
    const buttons = [
      button("first", "First position", "Home", () => this.go(0)),
      button("back", "Previous position", "←", () => this.go(this.step - 1)),
      forViewer && this.toggle,
      button("forward", "Next position", "→", () => this.go(this.step + 1)),
      button("last", "Last position", "End", () => this.#end()),
    ];
    root.className = "stepper";
    root.hidden = true;
    put(root, html("span", {}, buttons), this.slider, this.counter, forViewer && this.speed);
    if (forViewer) addEventListener("keydown", (event) => this.#press(event));
  }

  get step() {
    return this.#chosen ?? Math.max(0, this.#count - 1);
  }

  get isAtEnd() {
    return this.#chosen === null;
  }

  set count(count) {
    this.#count = count;
    this.root.hidden = count === 0;
    this.slider.max = Math.max(0, count - 1);
    this.slider.value = this.step;
    this.counter.textContent = `${this.step + 1} / ${count}`;
  }

  go(step) {
    this.#pause();
    this.#move(step);
  }

  #end() {
    this.go(Infinity);
    this.onEnd();
  }

  #move(step) {
    step = Math.max(0, step);
    this.#chosen = step >= this.#count - 1 ? null : step;
    this.count = this.#count;
    this.onChange();
  }

  #playOrPause() {
    if (this.#timer) return this.#pause();
    const advance = (step) => {
      this.#timer = setTimeout(() => advance(this.step + 1), STEP_TIME / this.speed.value);
      this.#move(step);
      if (this.isAtEnd) this.#pause();
    };
    this.#label("pause", "Pause");
    advance(this.isAtEnd ? 0 : this.step + 1);
  }

  #pause() {
    if (!this.#timer) return;
    clearTimeout(this.#timer);
    this.#timer = null;
    this.#label("play", "Play");
  }

  #label(name, label) {
    put(this.toggle, icon(name)).setAttribute("aria-label", label);
  }

  #press(event) {
    const { key, target } = event;
    // A list keeps the focus after a choice; the up and down keys are enough to work it.
    const isTaken = key === " " ? "button, summary, a" : key in DIRECTIONS && "[type=range]";
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (target.matches("[type=search]") || (isTaken && target.matches(isTaken))) return;
    if (scrolls(target, key)) return;
    const stride = event.shiftKey ? LONG_STRIDE : 1;
    const steps = {
      ArrowLeft: this.step - stride,
      ArrowRight: this.step + stride,
      Home: 0,
    };
    if (key === " ") this.#playOrPause();
    else if (key === "End") this.#end();
    else if (key in steps) this.go(steps[key]);
    else return;
    event.preventDefault();
  }
}
