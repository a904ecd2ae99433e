// A match: its standings, and its games with the forfeits first.

import { tag } from "./outcome.js";
import { html, put } from "./kit.js";
import { byId, connect, duration, notice, setTitle, table } from "./page.js";
import { plainText } from "./terminal.js";

const ROWS_AT_ONCE = 200;
const LONGEST_NAME = 22;

/** A name may be a whole command, whose end says most. */
const nameOf = ({ name }) =>
  html(
    "span",
    { title: name },
    name.length > LONGEST_NAME ? `…${name.slice(1 - LONGEST_NAME)}` : name,
  );

function standings(bots) {
  const points = (bot) => 2 * (bot.win ?? 0) + (bot.draw ?? 0);
  const rows = [...bots]
    .sort((a, b) => points(b) - points(a))
    .map((bot) => [
      html("b", {}, nameOf(bot)),
      ...["win", "draw", "loss", "forfeit"].map((key) => bot[key] ?? 0),
    ]);
  return table(["Bot", "Wins", "Draws", "Losses", "Forfeits"], rows, { class: "standings" });
}

function forfeitOf({ bot, cause, reason, stderr }, bots) {
  const lastWords = html("pre", {}, plainText(stderr.join("\n")));
  return html(
    "div",
    { class: "forfeit" },
    [html("b", {}, nameOf(bots[bot])), tag("bad", cause), html("p", {}, reason)],
    stderr.length > 0 &&
      html("details", {}, html("summary", {}, "Its last lines on stderr"), lastWords),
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
        ? html("a", { href: `/game/${row.number}` }, `Game ${row.number}`)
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
  const hints = [
    rows.length < total && `Only the first ${rows.length} are listed.`,
    rows.some((row) => !row.recording) && "A game without a link was not recorded.",
  ];
  put(
    byId("match"),
    html("section", { class: "panel" }, html("h2", {}, "Standings"), standings(match.bots)),
    html(
      "section",
      { class: "panel" },
      html("h2", {}, `${total} ${total === 1 ? "game" : "games"} of ${match.game}, forfeits first`),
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
