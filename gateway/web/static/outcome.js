// How a game ended.

import { each, first, html } from "./kit.js";
import { spell, table } from "./page.js";

const MOST_PARTS_ACROSS = 3;

const words = (text) => spell(text ?? "").replaceAll("\\n", " ");

function headline(result, isMine) {
  const outcome = first(result, "OUTCOME")?.result;
  const winner = first(result, "WINNER");
  if (isMine && (outcome === "win" || outcome === "loss")) {
    return outcome === "win" ? "You win!" : "You lose";
  }
  if (winner) return `${spell(winner.seat ?? winner.color ?? winner.team ?? "One side")} wins`;
  if (!first(result, "SCORE") && outcome !== "draw") {
    return { win: "Won", loss: "Lost" }[outcome] ?? "The game is over";
  }
  return { draw: "A draw", loss: "Lost to a shared win" }[outcome] ?? "No winner";
}

/** Many parts go down the page, where there is room for them. */
function scoreTable(heads, rows) {
  if (heads.length <= Math.max(MOST_PARTS_ACROSS, rows.length)) return table(["Seat", ...heads], rows);
  const column = (index) => rows.map((row) => row[index]);
  const parts = heads.map((head, index) => [head, ...column(index + 1)]);
  return table(["Score", ...column(0)], parts, { class: "by-part" });
}

/** With `isMine`, the headline addresses the player. `extras` go at the end. */
export function drawResult(result, isMine, ...extras) {
  const outcome = first(result, "OUTCOME") ?? {};
  const scores = each(result, "SCORE");
  const parts = (score) => [score.parts ?? []].flat();
  const names = each(result, "FRAGMENT").map((fragment) => words(fragment.name));
  const count = Math.max(0, ...scores.map((score) => parts(score).length));
  const heads = Array.from({ length: count }, (_, index) => names[index] ?? `Part ${index + 1}`);
  const rows = scores.map((score, place) => [
    [
      html("b", {}, words(score.seat ?? place + 1)),
      score.name && score.name !== score.seat ? ` ${words(score.name)}` : null,
      score.cause && score.cause !== "REGULAR" ? tag("bad", words(score.cause)) : null,
    ],
    ...heads.map((_, index) => words(parts(score)[index])),
  ]);
  return html(
    "div",
    { class: `panel outcome ${["win", "loss"].includes(outcome.result) ? outcome.result : ""}` },
    html("h3", {}, headline(result, isMine)),
    outcome.reason ? html("p", {}, words(outcome.reason)) : null,
    rows.length > 0 && scoreTable(heads, rows),
    extras,
  );
}

export function drawNoResult(causes, ...extras) {
  const said = [...new Set(causes)].filter(Boolean).map((cause) => html("p", {}, cause));
  return html("div", { class: "panel outcome loss" }, html("h3", {}, "No result"), said, extras);
}

export const tag = (kind, text) => html("span", { class: `tag ${kind}` }, text);
