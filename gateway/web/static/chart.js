// Thinking time for each move, against the limit.

import { html, put, svg } from "./kit.js";
import { duration } from "./page.js";

const [WIDTH, HEIGHT, TOP, BOTTOM] = [600, 96, 16, 2];
const MOST_BARS = 200;

/** A long game is shown by the slowest of each few moves. */
function thinned(times) {
  const size = Math.ceil(times.length / MOST_BARS);
  return Array.from({ length: Math.ceil(times.length / size) }, (_, index) =>
    slowestOf(times.slice(index * size, (index + 1) * size)),
  );
}

const slowestOf = (times) => times.reduce((a, b) => (b.total > a.total ? b : a));

function describe(move, limit) {
  const share = move.bot == null ? "" : `, of which the bot ${duration(move.bot)}`;
  const late = limit && move.total > limit ? ", too late" : "";
  const missing = move.answered ? "" : ", no move came";
  return `Turn ${move.turn ?? "?"}: ${duration(move.total)}${share}${late}${missing}`;
}

export function drawChart(figure, times, limit, step, go) {
  figure.hidden = !times.length;
  if (!times.length) return;
  const slowest = slowestOf(times);
  const moves = thinned(times);
  const ceiling = Math.max(limit ?? 0, slowest.total, 1e-4);
  // By the square root, so that quick moves can still be told apart under a distant limit.
  const y = (seconds) =>
    HEIGHT - BOTTOM - Math.sqrt(Math.max(0, seconds) / ceiling) * (HEIGHT - TOP - BOTTOM);
  const slot = WIDTH / Math.max(moves.length, 20);
  const current = moves.findLast((move) => move.step <= step);
  const bars = moves.map((move, index) => {
    const isBad = !move.answered || (limit && move.total > limit);
    const [x, top] = [index * slot, Math.min(y(move.total), HEIGHT - BOTTOM - 1.5)];
    return svg(
      "g",
      { class: `move ${isBad ? "late" : ""} ${move === current ? "current" : ""}`, onclick: () => go(move.step) },
      svg("title", {}, describe(move, limit)),
      svg("rect", { class: "slot", x, width: slot, height: HEIGHT, rx: 2 }),
      svg("rect", { class: "bar", x: x + slot * 0.15, y: top, width: slot * 0.7, height: HEIGHT - BOTTOM - top }),
      isBad && svg("text", { x: x + slot / 2, y: top - 3, "text-anchor": "middle" }, "✕"),
    );
  });
  const rule = (seconds, kind, label) => [
    svg("line", { class: kind, x2: WIDTH, y1: y(seconds), y2: y(seconds) }),
    svg("text", { x: 2, y: y(seconds) - 4 }, label),
  ];
  const guide = (limit || ceiling) / 10;
  const rules = [
    limit ? rule(limit, "limit", `limit ${duration(limit)}`) : rule(ceiling, "guide", `${duration(ceiling)}, no limit`),
    rule(guide, "guide", duration(guide)),
  ];
  const summary = `slowest ${duration(slowest.total)} in turn ${slowest.turn ?? "?"}`;
  put(
    figure,
    html("figcaption", {}, html("h3", {}, "Thinking time"), html("span", {}, summary)),
    svg("svg", { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": summary }, bars, rules),
    html("p", { class: "hint" }, current ? describe(current, limit) : "No move yet"),
  );
}
