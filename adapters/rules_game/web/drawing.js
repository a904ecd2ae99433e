// Any game that is a Rules class: its text board, and a button for each legal move.

import { each, first, frame, html, put, remark, selection, sides, useStyle } from "/static/kit.js";

await useStyle(new URL("drawing.css", import.meta.url));

const MANY_MOVES = 30;
const WIDEST_BOARD = 100;

function drawBoard(state) {
  const rows = each(state, "TEXT").map(({ text }) => String(text ?? ""));
  const board = html("pre", { tabindex: 0, role: "group", "aria-label": "Board" }, rows.join("\n"));
  // The style sheet fits the letters to the room there is.
  const columns = Math.max(1, ...rows.map((row) => [...row].length));
  board.style.setProperty("--columns", columns);
  board.style.setProperty("--rows", Math.max(1, rows.length));
  return html("div", { class: columns > WIDEST_BOARD ? "text-board long-lines" : "text-board" }, board);
}

function drawMoves(view) {
  const chosen = selection(view);
  const list = html("div", { class: "actions", role: "group", "aria-label": "Moves", "data-arrows": true });
  const fitting = () => {
    const wanted = (chosen.filter ?? "").trim().toLowerCase();
    return view.moves.filter(({ data }) => data.name.toLowerCase().includes(wanted));
  };
  const button = (move) =>
    html("button", { "data-key": `move ${move.data.name}`, onclick: () => view.play(move) }, move.data.name);
  const fill = () => put(list, fitting().length ? fitting().map(button) : "No move has that in its name.");
  const filter = html("input", {
    type: "search",
    value: chosen.filter,
    placeholder: `Find one of ${view.moves.length} moves`,
    "aria-label": "Find a move",
    oninput() {
      chosen.filter = filter.value;
      fill();
    },
    onkeydown({ key }) {
      const moves = fitting();
      const exact = moves.find(({ data }) => data.name === filter.value.trim());
      if (key === "Enter" && (exact || moves.length === 1)) view.play(exact ?? moves[0]);
    },
  });
  fill();
  return [view.moves.length > MANY_MOVES && filter, list];
}

export function draw(view) {
  const { seats = [], summary } = first(view.board, "GAME") ?? {};
  const last = first(view.state, "LAST");
  const scoreOf = (seat) => each(view.result, "SCORE").find((line) => line.seat === seat)?.parts.at(-1);
  const rounded = (score) => (score == null ? null : Math.round(100 * score) / 100);
  return frame(
    "rules",
    summary && html("p", { class: "summary", dir: "auto" }, summary),
    sides(
      view,
      seats.map((seat) => ({ seat, score: rounded(scoreOf(seat)) })),
    ),
    drawBoard(view.state),
    remark(last && `${last.seat} played ${last.name}.`, view.moves && "Choose a move."),
    ...(view.moves ? drawMoves(view) : []),
  );
}
