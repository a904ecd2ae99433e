// Thinking time for each move, against the limit.

import { html, put, svg } from "./kit.js";
import { duration } from "./page.js";

const [HEIGHT, TOP, BOTTOM, LEFT] = [92, 14, 2, 68];
const PADDING = 34;
const BELOW_BREAK = 0.6;
const MOST_BARS = 200;

/** A long game is shown by one of each few moves: a fallback, or else the slowest. */
function thinned(times) {
  const size = Math.ceil(times.length / MOST_BARS);
  return Array.from({ length: Math.ceil(times.length / size) }, (_, index) =>
    times.slice(index * size, (index + 1) * size),
  ).map((few) => few.find((move) => move.isFallback) ?? slowestOf(few));
}

const slowestOf = (times) => times.reduce((a, b) => (b.total > a.total ? b : a));

function describe(move, limit) {
  const share = move.bot == null ? "" : `, of which the bot ${duration(move.bot)}`;
  const late = limit && move.total > limit ? ", too late" : "";
  const missing = move.isFallback ? ", fallback" : move.answered ? "" : ", no move came";
  const when = move.turn == null ? "A move" : `Turn ${move.turn}`;
  return `${when}: ${duration(move.total)}${share}${late}${missing}`;
}

export function drawChart(figure, times, limit, step, go) {
  figure.hidden = !times.length;
  if (!times.length) return;
  const slowest = slowestOf(times);
  const moves = thinned(times);
  const ceiling = Math.max(limit ?? 0, slowest.total, 1e-4);
  const width = Math.max(200, figure.clientWidth - PADDING);
  // Under a distant limit the axis has a break, so that quick moves can still be told apart.
  const hasBreak = slowest.total > 0 && slowest.total < ceiling / 4;
  const share = (seconds) =>
    hasBreak && seconds < ceiling ? (BELOW_BREAK * seconds) / slowest.total : seconds / ceiling;
  const y = (seconds) => HEIGHT - BOTTOM - Math.max(0, share(seconds)) * (HEIGHT - TOP - BOTTOM);
  const slot = (width - LEFT) / Math.max(moves.length, 20);
  const current = moves.findLast((move) => move.step <= step);
  const bars = moves.map((move, index) => {
    const isBad = move.isFallback || !move.answered || (limit && move.total > limit);
    const mark = move.isFallback ? "F" : "✕";
    const [x, top] = [LEFT + index * slot, Math.min(y(move.total), HEIGHT - BOTTOM - 1.5)];
    return svg(
      "g",
      {
        class: `move ${isBad ? "late" : ""} ${move === current ? "current" : ""}`,
        onclick: () => go(move.step),
      },
      svg("title", {}, describe(move, limit)),
      svg("rect", { class: "slot", x, width: slot, height: HEIGHT, rx: 2 }),
      svg("rect", {
        class: "bar",
        x: x + slot * 0.15,
        y: top,
        width: slot * 0.7,
        height: HEIGHT - BOTTOM - top,
      }),
      isBad && svg("text", { x: x + slot / 2, y: top - 3, "text-anchor": "middle" }, mark),
    );
  });
  const rule = (seconds, kind = "") => [
    svg("line", { class: kind, x1: LEFT, x2: width, y1: y(seconds), y2: y(seconds) }),
    svg(
      "text",
      { x: LEFT - 6, y: y(seconds) + 4, "text-anchor": "end" },
      `${kind} ${duration(seconds)}`,
    ),
  ];
  const top = limit || ceiling;
  const rules = [rule(top, limit ? "limit" : ""), rule(hasBreak ? slowest.total : top / 2)];
  if (hasBreak) rules.push(svg("path", { d: `M${LEFT} ${TOP}v9l-4 3 8 4-4 3v11` }));
  const when = slowest.turn == null ? "" : ` in turn ${slowest.turn}`;
  const summary = `slowest ${duration(slowest.total)}${when}${limit ? "" : ", no limit"}`;
  put(
    figure,
    html("figcaption", {}, html("h3", {}, "Thinking time"), html("span", {}, summary)),
    svg(
      "svg",
      { class: "chart", viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": summary },
      rules,
      bars,
    ),
    html("p", { class: "hint" }, current ? describe(current, limit) : "No move yet"),
  );
}
