// A bet is 0, or any whole number from the call to the whole stack. It is the chips to add now.

import { html, put, selection } from "/static/kit.js";

export function drawBetting(view, { call, max }) {
  const bet = (amount) => view.play({ type: "MOVE", data: { bet: amount } });
  const button = (key, words, onclick, more) => html("button", { "data-key": key, onclick, ...more }, words);
  const calling = call === 0 ? "Check" : call === max ? `Call ${call}, all in` : `Call ${call}`;
  const plain = [
    button("call", calling, () => bet(call)),
    button("fold", "Fold", () => bet(0), { disabled: call === 0 }),
  ];
  if (max <= call) return html("div", { class: "actions betting" }, plain);

  const chosen = selection(view);
  const suggested = view.moves.map(({ data }) => data.bet).filter((amount) => amount > call);
  const range = { min: call + 1, max, step: 1, oninput: ({ target }) => choose(target.valueAsNumber, target) };
  const slider = html("input", {
    type: "range",
    "data-key": "slider",
    "aria-label": "Chips to add, as a slider",
    ...range,
  });
  const field = html("input", { type: "number", "data-key": "amount", "aria-label": "Chips to add", ...range });
  const isLegal = () => Number.isInteger(chosen.amount) && chosen.amount > call && chosen.amount <= max;
  const raise = button("raise", "", () => bet(chosen.amount), { class: "primary" });
  field.onkeydown = ({ key }) => key === "Enter" && isLegal() && bet(chosen.amount);

  function choose(amount, source) {
    chosen.amount = amount;
    for (const input of [slider, field]) {
      if (input !== source && !Number.isNaN(amount)) input.value = amount;
    }
    raise.disabled = !isLegal();
    const words = amount === max ? `All in, ${max}` : call ? `Raise, add ${amount}` : `Bet ${amount}`;
    put(raise, isLegal() ? words : `${call + 1} to ${max}`);
  }
  choose(chosen.amount ?? suggested[0] ?? max);
  const presets = suggested.map((amount, index) =>
    button(`preset ${index}`, amount === max ? "Max" : amount, () => choose(amount), { class: "preset" }),
  );
  return html(
    "div",
    { class: "betting" },
    html("div", { class: "actions" }, plain, raise),
    html("div", { class: "actions" }, presets, slider, field),
  );
}
