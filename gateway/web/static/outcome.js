// How a game ended. An `ending` has the fields of `Ending` in adapters/ending.py.

import { html } from "./kit.js";
import { capital, table } from "./page.js";
import { plainText } from "./terminal.js";

const MOST_PARTS_ACROSS = 3;
const FAULTS = {
  LEFT: "left",
  SOFT_TIMEOUT: "too late",
  HARD_TIMEOUT: "no move",
  RULE_VIOLATION: "illegal move",
  IRREGULAR: "forfeit",
};

export const tag = (kind, text) => html("span", { class: `tag ${kind}` }, text);

function headline({ outcome, winner, scores }, isMine) {
  if (outcome === "unfinished") return "No result";
  if (isMine && (outcome === "win" || outcome === "loss")) {
    return outcome === "win" ? "You win!" : "You lose";
  }
  if (winner) {
    const name = scores.find(({ seat }) => seat === winner)?.name;
    return name ? `${winner} wins: ${name}` : `${winner} wins`;
  }
  if (!scores.length && outcome !== "draw") {
    return { win: "Won", loss: "Lost" }[outcome] ?? "The game is over";
  }
  const offenders = scores.filter(({ fault }) => fault);
  if (offenders.length === 1) return `${offenders[0].seat} forfeits`;
  return { win: "A shared win", draw: "A draw", loss: "Lost to a shared win" }[outcome] ?? "No winner";
}

/** Many parts go down the page, where there is room for them. */
function scoreTable({ scores, part_names: names }) {
  const count = Math.max(...scores.map(({ parts }) => parts.length));
  const heads = Array.from({ length: count }, (_, index) => names[index] ?? `Part ${index + 1}`);
  const rows = scores.map(({ seat, name, fault, parts }) => [
    [html("b", {}, seat), name && ` ${name}`, fault && tag("bad", FAULTS[fault] ?? fault)],
    ...heads.map((_, index) => parts[index]),
  ]);
  if (heads.length <= Math.max(MOST_PARTS_ACROSS, rows.length)) return table(["Seat", ...heads], rows);
  const column = (index) => rows.map((row) => row[index]);
  const parts = heads.map((head, index) => [head, ...column(index + 1)]);
  return table(["Score", ...column(0)], parts, { class: "by-part" });
}

function drawReport({ who, lines, stderr }) {
  return html(
    "div",
    { class: "report" },
    html("h4", {}, capital(who)),
    lines.map((line) => html("p", {}, plainText(line))),
    stderr.length > 0 && [
      html("p", { class: "hint" }, "Its last lines on stderr:"),
      html("pre", {}, plainText(stderr.join("\n"))),
    ],
  );
}

/** With `isMine`, the headline addresses the player. `extras` go at the end. */
export function drawEnding(given, isMine, ...extras) {
  const ending = { scores: [], part_names: [], reports: [], ...given };
  const { outcome, cause, refusal, scores, fallback_moves: fallbacks } = ending;
  const moves = fallbacks === 1 ? "1 move" : `${fallbacks} moves`;
  const said = [cause, refusal, fallbacks && `The gateway played ${moves} for the bot (fallback).`];
  const colour = { win: "win", loss: "loss", unfinished: "loss" }[outcome] ?? "";
  return html(
    "div",
    { class: `panel outcome ${colour}` },
    html("h3", {}, headline(ending, isMine)),
    [...new Set(said)].filter(Boolean).map((text) => html("p", {}, text)),
    ending.reports.map(drawReport),
    scores.length > 0 && scoreTable(ending),
    scores.length > 0 &&
      ending.part_names.includes("Win points") &&
      html("small", { class: "hint" }, "Win points: 2 for a win, 1 for a draw."),
    extras,
  );
}
