// A part of the page that is drawn anew only when what it shows changes. A button that is replaced
// while it is pressed loses its click, and the server's clock ticks every second.

import { html, put } from "/static/kit.js";

export function region(attributes, draw) {
  const node = html("div", attributes);
  let shown;
  function show(facts) {
    const key = JSON.stringify(facts);
    if (key === shown) return;
    shown = key;
    const focused = node.contains(document.activeElement) && document.activeElement.dataset.key;
    put(node, draw(facts));
    if (!focused) return;
    const buttons = [...node.querySelectorAll("[data-key]")];
    buttons.find((button) => button.dataset.key === focused)?.focus({ preventScroll: true });
  }
  return { node, show };
}

/** It ignores the second click of a double click, which may meet a button that has taken its place. */
export const button = (key, words, act, more) =>
  html("button", { type: "button", "data-key": key, onclick: ({ detail }) => detail > 1 || act(), ...more }, words);

export const secondsUntil = (time) => Math.max(0, Math.ceil((time - Date.now()) / 1000));
