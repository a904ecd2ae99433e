// Piranhas: choose a fish, then the square that it swims to. y grows upwards.

import { each, first, frame, pressable, remark, selection, sides, svg, useStyle } from "/static/kit.js";
import { fish, squid, WEIGHTS } from "./figures.js";

await useStyle(new URL("drawing.css", import.meta.url));

export const about = [
  "Build the heaviest swarm: fish of yours that touch, also diagonally. The game ends once a team has all its " +
    "fish in one swarm at the end of a round, or after 30 rounds. A team that cannot move loses.",
  "A fish swims as many squares as there are fish on its whole line. It cannot pass an enemy, but eats one that" +
    " it lands on. It cannot land on a squid.",
  "The number on a fish is its weight. A team's score, the swarm size, is the weight of its heaviest swarm.",
];

const SIZE = 10;
const CELL = 50;
const STEPS = {
  UP: [0, 1],
  UP_RIGHT: [1, 1],
  RIGHT: [1, 0],
  DOWN_RIGHT: [1, -1],
  DOWN: [0, -1],
  DOWN_LEFT: [-1, -1],
  LEFT: [-1, 0],
  UP_LEFT: [-1, 1],
};

const rowsOf = (state) => each(state, "ROW").map((row) => row.fields);
const isFish = (field) => /^(ONE|TWO)_/.test(field ?? "");
const nameOf = ({ x, y }) => `${x}, ${y}`;
const centre = ({ x, y }) => [(x + 0.5) * CELL, (SIZE - y - 0.5) * CELL];
const at = (square) => `translate(${centre(square)})`;
const tile = (kind, inset) =>
  svg("rect", {
    class: kind,
    x: inset - CELL / 2,
    y: inset - CELL / 2,
    width: CELL - 2 * inset,
    height: CELL - 2 * inset,
    rx: 3 + inset,
  });

/** A fish goes as far as there are fish on its whole line. */
function landing(rows, { from, direction }) {
  const [dx, dy] = STEPS[direction];
  let distance = 0;
  for (let step = -SIZE; step < SIZE; step++) distance += isFish(rows[from.y + step * dy]?.[from.x + step * dx]);
  return { x: from.x + distance * dx, y: from.y + distance * dy };
}

function describe(field) {
  const [team, size] = field.split("_");
  return isFish(field) ? `fish of ${team}, weight ${WEIGHTS[size]}` : field.toLowerCase();
}

function lastMove({ state, previous }) {
  const move = first(state, "LAST");
  if (!move) return {};
  const { from } = move;
  const before = rowsOf(previous);
  const to = isFish(before[from.y]?.[from.x]) ? landing(before, move) : null;
  const meal = to && isFish(before[to.y]?.[to.x]) ? " and ate a fish" : "";
  const way = to ? `to ${nameOf(to)}` : move.direction.toLowerCase().replace("_", " ");
  const art = svg(
    "g",
    { class: "last" },
    [from, to].map((square) => square && svg("g", { transform: at(square) }, tile("wake", 1))),
    to && svg("path", { d: `M${centre(from)}L${centre(to)}` }),
    svg("circle", { transform: at(from), r: 5 }),
  );
  return { art, words: `A fish swam from ${nameOf(from)} ${way}${meal}.` };
}

function water() {
  const numbers = [...Array(SIZE).keys()];
  return svg(
    "g",
    { "aria-hidden": "true" },
    svg("rect", { class: "shore", x: -20, y: -6, width: 526, height: 526, rx: 14 }),
    numbers.map((y) =>
      numbers.map((x) => svg("g", { transform: at({ x, y }) }, tile((x + y) % 2 ? "water" : "water deep", 0.6))),
    ),
    numbers.map((n) => [
      svg("text", { class: "number", x: centre({ x: n, y: 0 })[0], y: 510 }, n),
      svg("text", { class: "number", x: -10, y: centre({ x: 0, y: n })[1] }, n),
    ]),
  );
}

export function draw(view) {
  const rows = rowsOf(view.state);
  const chosen = selection(view);
  const movesFrom = (name) => view.moves?.filter((move) => nameOf(move.data.from) === name) ?? [];
  const options = movesFrom(chosen.fish).sort((a, b) => landing(rows, a.data).x - landing(rows, b.data).x);
  const last = lastMove(view);

  function creature(field, square) {
    const name = nameOf(square);
    const label = `${name}: ${describe(field)}`;
    function choose() {
      chosen.fish = chosen.fish === name ? null : name;
      view.redraw();
    }
    const control = movesFrom(name).length > 0 && {
      ...pressable(`fish ${name}`, label, choose),
      "aria-pressed": String(chosen.fish === name),
    };
    return svg(
      "g",
      { class: "creature", transform: at(square), role: "img", "aria-label": label, ...control },
      control && tile("glow", 3),
      isFish(field) ? fish(...field.split("_")) : squid(),
      tile("halo", 0),
    );
  }
  function target(move) {
    const square = landing(rows, move.data);
    const field = rows[square.y][square.x];
    const control = pressable(`to ${nameOf(square)}`, `swim to ${nameOf(square)}: ${describe(field)}`, () =>
      view.play(move),
    );
    const mark = svg("circle", isFish(field) ? { class: "prey", r: 21 } : { class: "spot", r: 9 });
    return svg("g", { class: "target", transform: at(square), ...control }, mark, tile("halo", 0));
  }
  const standing = ({ team, score, firstUnion }) => ({
    seat: team,
    mark: fish(team),
    score: Math.max(0, score),
    note: firstUnion ? "united first" : `${rows.flat().filter((field) => field.startsWith(team)).length} fish`,
  });

  return frame(
    "piranhas",
    sides(view, each(view.state, "TEAM").map(standing)),
    svg(
      "svg",
      { class: "field", viewBox: "-20 -6 526 526", role: "group", "aria-label": "Sea" },
      water(),
      last.art,
      svg(
        "g",
        { "data-arrows": true },
        rows.map((row, y) => row.map((field, x) => field !== "EMPTY" && creature(field, { x, y }))),
      ),
      svg("g", { "data-arrows": true }, options.map(target)),
    ),
    remark(last.words, view.moves && (options.length ? "Choose where it swims." : "Choose a fish.")),
  );
}
