// Sheep: choose a sheep, then the node that it goes to.

import { each, first, frame, pressable, remark, selection, sides, svg, useStyle } from "/static/kit.js";
import { die, dog, flock, flowers, plate, sheep } from "./figures.js";
import { at, HOME_RADIUS, HOMES, meadow, PLACES, polar } from "./map.js";

await useStyle(new URL("drawing.css", import.meta.url));

export const about = [
  "Have more points after 60 turns, by taking flowers and enemy sheep home. A side with no sheep left loses.",
  "A sheep goes as far as one of the dice shows, and takes all that it lands on. Its arrow points to its home. " +
    "On a fenced node it is safe, except from a sheep with the active dog (a star).",
  "Its badges count captured sheep (top, 8 points each) and collected flowers (bottom, 2 each; a mushroom is " +
    "minus one flower). At home they are stolen and eaten: they count double, and are banked for good.",
];

const TURNS = 60;

const capturedBy = (one) => (one.owner === "RED" ? one.sheeps2 : one.sheeps1) ?? 0;
const total = (list, valueOf) => list.reduce((sum, item) => sum + valueOf(item), 0);
const count = (number, thing) => `${number} ${thing}${number === 1 ? "" : "s"}`;
const leftToRight = (list, nodeOf) => [...list].sort((a, b) => PLACES.get(nodeOf(a))[0] - PLACES.get(nodeOf(b))[0]);

function standing({ color, displayName, munchedFlowers, stolenSheeps }, herd) {
  const own = herd.filter((one) => one.owner === color);
  const carried = total(own, (one) => 8 * capturedBy(one) + 2 * one.flowers);
  const banked = 16 * stolenSheeps + 4 * munchedFlowers;
  const name = displayName && displayName !== "Unknown" ? `${color} ${displayName}` : color;
  return { seat: color, name, mark: sheep(color), score: carried + banked, note: `${banked} banked` };
}

function describe(one) {
  if (!one.owner) return `the dog on node ${one.node}`;
  const load = [
    capturedBy(one) > 0 && `${capturedBy(one)} captured`,
    one.flowers && count(one.flowers, "flower"),
    one.dog && `the ${one.dog.toLowerCase()} dog`,
  ].filter(Boolean);
  const carrying = load.length ? `, with ${load.join(", ")}` : "";
  return `${one.owner} sheep ${one.index} on node ${one.node}${carrying}, bound for the ${HOMES.get(one.target)}`;
}

/** The lines name no last move, so it is read from the position before. */
function lastMove(previous, herd) {
  const mover = first(previous, "CURRENT")?.player;
  for (const { index, owner, node } of each(previous, "SHEEP")) {
    const now = herd.find((one) => one.index === index && one.owner === owner);
    if (owner === mover && now && now.node !== node) return { owner, from: node, to: now.node };
  }
  return null;
}

function trace({ from, to }) {
  const [[x1, y1], [x2, y2]] = [PLACES.get(from), PLACES.get(to)];
  const [x, y] = [(x1 + x2) / 2, (y1 + y2) / 2];
  const side = x * (y1 - y2) + y * (x2 - x1) > 0 ? -0.35 : 0.35; // it bends towards the middle
  return svg(
    "g",
    { class: "last" },
    svg("path", { d: `M${x1} ${y1}Q${x + side * (y1 - y2)} ${y + side * (x2 - x1)} ${x2} ${y2}` }),
    svg("circle", { cx: x1, cy: y1, r: 6 }),
  );
}

function ground(id, type, amount, isTaken) {
  const art = HOMES.has(id)
    ? plate(id % 2 ? "BLUE" : "RED", HOME_RADIUS, "home")
    : type === "SAVE"
      ? [svg("circle", { class: "safe", r: 22 }), svg("circle", { class: "fence", r: 22 })]
      : svg("circle", { class: "grass", r: 20 });
  const inside = amount ? flowers(amount) : !isTaken && svg("text", { class: "number" }, id);
  return svg("g", { transform: at(PLACES.get(id)) }, svg("title", {}, `node ${id}`), art, inside);
}

/** Only in a home can several stand together. */
function placeOf(one, herd) {
  const together = herd.filter((other) => other.node === one.node);
  const [x, y] = PLACES.get(one.node);
  if (together.length === 1) return [x, y];
  const [dx, dy] = polar(21 + 3 * together.length, (360 * together.indexOf(one)) / together.length - 90);
  return [x + dx, y + dy];
}

function figure(one, herd, control) {
  const [x, y] = placeOf(one, herd);
  const [homeX, homeY] = PLACES.get(one.target) ?? [0, 0];
  const heading = (Math.atan2(homeY - y, homeX - x) * 180) / Math.PI;
  return svg(
    "g",
    { class: "figure", transform: at([x, y]), role: "img", "aria-label": describe(one), ...control },
    svg("title", {}, describe(one)),
    control && svg("circle", { class: "glow", r: 28 }),
    one.owner ? flock(one, capturedBy(one), heading) : dog(),
    svg("circle", { class: "halo", r: control ? 31 : 0 }),
  );
}

export function draw(view) {
  const { state, play, redraw } = view;
  const herd = each(state, "SHEEP");
  const types = new Map(each(view.board, "NODE").map((node) => [node.ID, node.type]));
  const plants = new Map(each(state, "FLOWERS").map(({ node, amount }) => [node, amount]));
  const taken = new Set(herd.map(({ node }) => node));
  const dice = each(state, "DIE").map(({ value }) => value);
  const last = lastMove(view.previous, herd);
  const chosen = selection(view);
  const movesOf = (index) => view.moves?.filter((move) => move.data.sheep === index) ?? [];
  const picked = view.moves && herd.find((one) => one.index === chosen.sheep);

  function choose(one) {
    chosen.sheep = one === picked ? null : one.index;
    redraw();
  }
  const control = (one) =>
    movesOf(one.index).length > 0 && {
      ...pressable(`sheep ${one.index}`, describe(one), () => choose(one)),
      "aria-pressed": String(one === picked),
    };
  function target(move) {
    const id = move.data.target;
    const [occupant, amount] = [herd.find((one) => one.node === id), plants.get(id)];
    const there = HOMES.has(id)
      ? "home"
      : occupant
        ? describe(occupant)
        : amount < 0
          ? "a mushroom"
          : count(amount ?? 0, "flower");
    const r = HOMES.has(id) ? HOME_RADIUS - 8 : 24;
    return svg(
      "g",
      {
        class: "target",
        transform: at(PLACES.get(id)),
        ...pressable(`node ${id}`, `go to node ${id}: ${there}`, () => play(move)),
      },
      svg("circle", { class: "rim", r }),
      svg("circle", { class: "glow", r }),
      svg("circle", { class: "halo", r: r + 7 }),
    );
  }

  return frame(
    "sheep",
    sides(
      view,
      each(state, "PLAYER").map((player) => standing(player, herd)),
    ),
    svg(
      "svg",
      { class: "field", viewBox: "-350 -350 700 700", role: "group", "aria-label": "Meadow" },
      svg(
        "g",
        { "aria-hidden": "true" },
        meadow(),
        [...PLACES.keys()].map((id) => ground(id, types.get(id), plants.get(id), taken.has(id))),
      ),
      svg(
        "g",
        { role: "img", "aria-label": `dice: ${dice.join(", ")}` },
        dice.map((value, index) => svg("g", { transform: at([62 * (index - 1), -200]) }, die(value))),
      ),
      svg("text", { class: "turn", y: 205 }, `Turn ${first(state, "CURRENT").turn} of ${TURNS}`),
      last && trace(last),
      svg(
        "g",
        { "data-arrows": true },
        leftToRight(herd, (one) => one.node).map((one) => figure(one, herd, control(one))),
      ),
      picked &&
        svg("g", { "data-arrows": true }, leftToRight(movesOf(picked.index), (move) => move.data.target).map(target)),
    ),
    remark(
      last && `${last.owner} went from node ${last.from} to ${last.to}.`,
      view.moves && (picked ? "Choose where it goes." : "Choose a sheep."),
    ),
  );
}
