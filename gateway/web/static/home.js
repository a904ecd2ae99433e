// The choice of a game against built-in players.

import { html } from "./kit.js";
import { byId, capital, connect, notice, setTitle } from "./page.js";

function drawOffer({ game, summary, seats, greedy }) {
  const seat = html(
    "select",
    {},
    seats.map((name) => html("option", {}, name)),
  );
  const strength = html("select", {}, html("option", {}, "Greedy"), html("option", {}, "Easy"));
  const onclick = () =>
    server.send({ game, seat: seat.value, greedy: greedy && strength.value === "Greedy" });
  return html(
    "section",
    { class: "panel offer", "aria-label": game },
    html("h2", {}, capital(game)),
    html("p", {}, capital(summary)),
    html(
      "div",
      {},
      html("label", {}, "Seat", seat),
      greedy && html("label", {}, "Opponent", strength),
      html("button", { class: "primary", "aria-label": `Play ${game}`, onclick }, "Play"),
    ),
  );
}

let isLeaving = false;

setTitle("Play a game");
const server = connect({
  offer: (offer) => byId("offers").append(drawOffer(offer)),
  problem: ({ text }) => notice("problem", text),
  seated({ address }) {
    isLeaving = true;
    location.assign(address);
  },
  closed: () => isLeaving || notice("closed", "turnwire has stopped."),
});
