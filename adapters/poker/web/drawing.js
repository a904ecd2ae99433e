// Poker: the table as one seat sees it, with that seat at the bottom.

import { card, cardBack, cardFace, cardGap, cardRow } from "/static/cards.js";
import { each, first, frame, html, remark, side, svg, useStyle } from "/static/kit.js";
import { drawBetting } from "./betting.js";

await useStyle(new URL("drawing.css", import.meta.url));

const STATUSES = { folded: "folded", allIn: "all in", out: "out" };
const HANDS = {
  straightFlush: "straight flush",
  pokerHand: "four of a kind",
  house: "full house",
  flush: "flush",
  straight: "straight",
  tripHand: "three of a kind",
  twoPairHand: "two pairs",
  pairHand: "a pair",
  highestCard: "high card",
};

const faces = (cards) => cards.map((name) => card(cardFace(name)));

const chip = () =>
  svg(
    "svg",
    { class: "chip", viewBox: "-10 -10 20 20", "aria-hidden": "true" },
    svg("circle", { r: 9.5 }),
    svg("circle", { class: "marks", r: 7.7, pathLength: 12 }),
    svg("circle", { class: "ring", r: 4 }),
  );

function lastBet({ seat, action, amount }) {
  const deeds = {
    blind: `paid a blind of ${amount}`,
    check: "checked",
    call: `called ${amount}`,
    raise: `raised, adding ${amount}`,
    fold: "folded",
  };
  return `${seat} ${deeds[action] ?? action}.`;
}

function drawPlayer(view, { seat, stack, stake, status, position }, own) {
  const last = first(view.state, "LAST");
  const isIn = status === "playing" || status === "allIn";
  const cards = own?.length ? faces(own) : [0, 1].map(() => card(isIn ? cardBack() : cardGap()));
  const note = STATUSES[status] ?? (last?.seat === seat ? last.action : position === 1 ? "first seat" : null);
  return html(
    "div",
    { class: `player${isIn ? "" : " away"}${own ? " own" : ""}` },
    html(
      "div",
      { class: "before" },
      cardRow(`Cards of ${seat}`, "", cards),
      stake > 0 && html("span", { class: "stake", role: "img", "aria-label": `stake ${stake}` }, chip(), stake),
    ),
    side(view, { seat, score: stack, note }),
  );
}

function drawShowdown(shown) {
  const row = ({ seat, cards, name, takes }) =>
    html(
      "li",
      {},
      cardRow(`Best cards of ${seat}`, "", faces(cards)),
      html("span", {}, html("b", { dir: "auto" }, seat), ` ${HANDS[name] ?? name ?? ""}`),
      takes > 0 && html("b", { class: "takes" }, `takes ${takes}`),
    );
  return html(
    "div",
    { class: "panel showdown" },
    html("span", { class: "hint" }, `Shown in hand ${shown[0].hand}`),
    html("ul", {}, shown.map(row)),
  );
}

export function draw(view) {
  const { state } = view;
  const [hand, table, blinds, last] = ["HAND", "TABLE", "BLINDS", "LAST"].map((type) => first(state, type));
  const [players, shown] = [each(state, "PLAYER"), each(state, "SHOWDOWN")];
  const mine = players.findIndex(({ seat }) => seat === view.seat);
  const others = mine < 0 ? players : [...players.slice(mine + 1), ...players.slice(0, mine)];
  const board = [0, 1, 2, 3, 4].map((index) => card(table.board[index] ? cardFace(table.board[index]) : cardGap()));
  const about = [`Hand ${hand.number}`, hand.round, blinds && `blinds ${blinds.small}/${blinds.big}`];
  const takers = shown.filter(({ takes }) => takes > 0).map(({ seat, takes }) => `${seat} takes ${takes}.`);
  const isPaid = hand.round === "showdown";
  return frame(
    "poker",
    html(
      "div",
      { class: "felt" },
      html(
        "div",
        { class: "players" },
        others.map((player) => drawPlayer(view, player)),
      ),
      html(
        "div",
        { class: "middle" },
        html("span", {}, about.filter(Boolean).join(" · ")),
        cardRow("Board", "", board),
        html("b", { class: "pot" }, chip(), isPaid ? "Pot paid out" : `Pot ${table.pot}`),
      ),
      mine >= 0 && drawPlayer(view, players[mine], hand.cards ?? []),
    ),
    remark(isPaid ? takers.join(" ") : last && lastBet(last), view.moves && "Your bet."),
    view.moves && drawBetting(view, first(state, "RANGE")),
    shown.length > 0 && drawShowdown(shown),
  );
}
