// A match: its standings, its cross-table, and its games with the forfeits first.

import { tag } from "./outcome.js";
import { html, put } from "./kit.js";
import { byId, connect, duration, notice, setTitle, table } from "./page.js";
import { plainText } from "./terminal.js";

const ROWS_AT_ONCE = 200;

/** Whole, since names that are commands may differ anywhere. */
const nameOf = ({ name }) => html("span", { class: "name" }, name);

const folded = (summary, lines) =>
  lines.length > 0 &&
  html("details", {}, html("summary", {}, summary), html("pre", {}, plainText(lines.join("\n"))));

const ranking = (bots) => [...bots.keys()].sort((a, b) => bots[a].rank - bots[b].rank);

function standings({ bots }) {
  const rows = ranking(bots)
    .map((number) => bots[number])
    .map((bot) => [
      bot.rank,
      html("b", {}, nameOf(bot)),
      html("b", {}, bot.points),
      ...["win", "draw", "loss", "forfeit"].map((key) => bot[key] ?? 0),
    ]);
  const heads = ["#", "Bot", "Points", "Wins", "Draws", "Losses", "Forfeits"];
  return table(heads, rows, { class: "standings" });
}

const skipped = (bot) =>
  html(
    "div",
    { class: "forfeit skipped" },
    [html("b", {}, nameOf(bot)), tag("bad", "skipped"), html("p", {}, bot.reason)],
    folded("Details", bot.details),
  );

/** Letters stand for the bots, because ranks may be shared. */
const letter = (place) =>
  (place >= 26 ? letter(Math.floor(place / 26) - 1) : "") + String.fromCharCode(65 + (place % 26));

function crossTable({ bots, cross_table: points }) {
  const order = ranking(bots);
  const heads = order.map((bot, place) => html("span", { title: bots[bot].name }, letter(place)));
  const rows = order.map((one, place) => [
    letter(place),
    html("b", {}, nameOf(bots[one])),
    ...order.map((other) => points[one][other] ?? "–"),
  ]);
  return html(
    "section",
    { class: "panel" },
    html("h2", {}, "Cross-table"),
    html("p", { class: "hint" }, "The points of each row against each column."),
    table(["", "Bot", ...heads], rows, { class: "cross" }),
  );
}

function forfeitOf({ bot, cause, reason, stderr }, bots) {
  return html(
    "div",
    { class: "forfeit" },
    [html("b", {}, nameOf(bots[bot])), tag("bad", cause), html("p", {}, reason)],
    folded("Its last lines on stderr", stderr),
  );
}

function games({ rows, seats, bots }, count) {
  const hasForfeits = rows.some((row) => row.forfeit);
  const seatOf = ({ bot, outcome, score }) => [
    nameOf(bots[bot]),
    tag(outcome === "win" ? "good" : "", score == null ? outcome : `${outcome} ${score}`),
  ];
  const cells = rows
    .slice(0, count)
    .map((row) => [
      row.recording
        ? html("a", { href: row.recording }, `Game ${row.number}`)
        : `Game ${row.number}`,
      ...(hasForfeits ? [row.forfeit && forfeitOf(row.forfeit, bots)] : []),
      ...row.seats.map(seatOf),
      row.moves,
      duration(Math.max(...row.seats.map((seat) => seat.slowest_move))),
    ]);
  const heads = ["Game", ...(hasForfeits ? ["Forfeit"] : []), ...seats, "Moves", "Slowest"];
  return table(heads, cells, { class: "games" });
}

function show(match, count) {
  const { rows, total } = match;
  const more = html("button", { onclick: () => show(match, count + ROWS_AT_ONCE) }, "Show more");
  const order = rows.some((row) => row.forfeit) ? ", forfeits first" : "";
  const hints = [
    rows.length < total && `Only the first ${rows.length} are listed.`,
    rows.some((row) => !row.recording) && "A game without a link was not recorded.",
  ];
  put(
    byId("match"),
    html(
      "section",
      { class: "panel" },
      [html("h2", {}, "Standings"), standings(match), match.skipped.map(skipped)],
    ),
    match.bots.length > 2 && crossTable(match),
    html(
      "section",
      { class: "panel" },
      html("h2", {}, `${total} ${total === 1 ? "game" : "games"} of ${match.game}${order}`),
      html("p", { class: "hint" }, hints.filter(Boolean).join(" ")),
      games(match, count),
      count < rows.length && more,
    ),
  );
}

connect({
  match(match) {
    setTitle(match.title);
    notice("problem", match.problem);
    show(match, ROWS_AT_ONCE);
  },
  problem: ({ text }) => notice("problem", text),
});
