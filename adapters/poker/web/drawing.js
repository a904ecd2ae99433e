// Poker: the table as one seat sees it, with that seat at the bottom.

import { card, cardBack, cardFace, cardGap, cardRow } from "/static/cards.js";
import { each, first, frame, html, remark, side, svg, useStyle } from "/static/kit.js";
import { drawBetting } from "./betting.js";

await useStyle(new URL("drawing.css", import.meta.url));

export const about = [
  "Win all the chips, or have the most after the last hand. The game is no-limit Texas hold'em.",
  "The best five of your two cards and the five on the board take the pot. Whoever has not folded shows those " +
    "five, so a card that is not among them stays face down.",
  "A player's large number is the stack, and the one beside a chip is the stake in this hand. A bet is what you" +
    " add now, not your total.",
];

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

const isPaid = (state) => first(state, "HAND").round === "showdown";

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

/** A showdown names a player's best five. Those that are not on the board are the player's own. */
function shownCards(state, seat) {
  if (!isPaid(state)) return undefined;
  const { board } = first(state, "TABLE");
  const shown = each(state, "SHOWDOWN").find((line) => line.seat === seat);
  return shown?.cards.filter((name) => !board.includes(name));
}

function drawPlayer(view, { seat, stack, stake, status, position }, own) {
  const last = first(view.state, "LAST");
  const shown = shownCards(view.state, seat);
  const isIn = shown || status === "playing" || status === "allIn";
  const known = own?.length ? own : (shown ?? []);
  const cards = [0, 1].map((index) => card(known[index] ? cardFace(known[index]) : isIn ? cardBack() : cardGap()));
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

export function recap({ state }) {
  const shown = each(state, "SHOWDOWN");
  if (!isPaid(state) || !shown.length) return null;
  const { board } = first(state, "TABLE");
  const face = (name) => html("div", { class: board.includes(name) ? "card" : "card held" }, cardFace(name));
  const row = ({ seat, cards, name, takes }) =>
    html(
      "li",
      {},
      cardRow(`Best cards of ${seat}`, "", cards.map(face)),
      html("span", {}, html("b", { dir: "auto" }, seat), ` ${HANDS[name] ?? name ?? ""}`),
      takes > 0 && html("b", { class: "takes" }, `takes ${takes}`),
    );
  return html(
    "div",
    { class: "poker-showdown" },
    html("h3", {}, `Shown in hand ${shown[0].hand}`, html("span", { class: "hint" }, " · own cards outlined")),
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
        html("b", { class: "pot" }, chip(), isPaid(state) ? "Pot paid out" : `Pot ${table.pot}`),
      ),
      mine >= 0 && drawPlayer(view, players[mine], hand.cards ?? []),
    ),
    remark(isPaid(state) ? takers.join(" ") : last && lastBet(last), view.moves && "Your bet."),
    view.moves && drawBetting(view, first(state, "RANGE")),
  );
}
