// Jaipur: the market between two traders, with the seat whose hand is known at the bottom.

import { card, cardBack, cardGap, cardRow } from "/static/cards.js";
import { each, first, frame, html, remark, sides, svg, useStyle } from "/static/kit.js";
import { goodCard, listOf, nameOf, picture, pile, seal } from "./goods.js";
import { Picking } from "./picking.js";

await useStyle(new URL("drawing.css", import.meta.url));

const BACK = "#8c2f4b";
const MARKET_SIZE = 5;

const labelled = (kind, label, ...content) => html("div", { class: kind }, content, html("small", {}, label));

function lastMove({ seat, sell, count, give, take, camels, tokens = [], bonusSize }) {
  if (sell) {
    const points = tokens.reduce((sum, value) => sum + value, 0);
    return `${seat} sold ${listOf(Array(count).fill(sell))} for ${points}${bonusSize ? " and a bonus" : ""}.`;
  }
  if (give) return give.length ? `${seat} gave ${listOf(give)} for ${listOf(take)}.` : `${seat} passed.`;
  return `${seat} took ${listOf(camels ? Array(camels).fill("c") : [take].flat())}.`;
}

/** `earned` has this round's final scores, once it has any. */
function standing({ seat, seals, points, bonuses, bonusSizes }, earned) {
  const final = earned.find((line) => line.seat === seat);
  const hidden = bonuses || final ? 0 : bonusSizes.length;
  const won = html("span", { role: "img", "aria-label": `${seals} of 2 seals` }, seal(seals > 0), seal(seals > 1));
  return {
    seat,
    name: `Trader ${seat}`,
    score: final?.points ?? points,
    note: [won, hidden > 0 && ` +${hidden} bonus`],
  };
}

function drawTokens(state) {
  const goods = each(state, "TOKENS").map(({ good, values }) =>
    html(
      "div",
      {
        role: "img",
        "aria-label": `${nameOf(good)} tokens: ${values.join(", ") || "none"}`,
        title: `${nameOf(good)}: ${values.join(" ")}`,
      },
      svg("svg", { class: "emblem", viewBox: "-22 -22 44 44" }, picture(good)),
      pile(`good-${good}`, values[0], values.length),
      html("small", { class: "values" }, values.length ? values.slice(1).join(" ") || "last" : "gone"),
    ),
  );
  const bonuses = each(state, "BONUS").map(({ size, left }) =>
    html(
      "div",
      { role: "img", "aria-label": `${left} bonus tokens for ${size} cards` },
      html("small", { class: "emblem" }, "bonus"),
      pile("bonus", `×${size}`, left),
      html("small", {}, `${left} left`),
    ),
  );
  return html("div", { class: "tokens" }, goods, bonuses);
}

/** `known` are the cards shown face up. No exchange needs more camels than the market has cards. */
function drawStall({ seat, cards, herd }, known, isOwn, picking) {
  const show = (place) => (good, index) => picking?.card(place, index, good) ?? card(goodCard(good));
  const unknown = Array.from({ length: cards - known.length }, () => card(cardBack(BACK)));
  const hand = [...known.map(show("hand")), ...unknown];
  const camels = Array(Math.min(herd, MARKET_SIZE)).fill("c").map(show("herd"));
  const orGap = (row) => (row.length ? row : card(cardGap()));
  return html(
    "div",
    { class: `stall${isOwn ? " own" : ""}` },
    labelled("hand", `Hand of ${seat}: ${cards} of 7`, cardRow(`Hand of ${seat}`, "fanned", orGap(hand))),
    labelled("herd", `Herd: ${herd}`, cardRow(`Herd of ${seat}`, "fanned", orGap(camels))),
  );
}

function drawRounds(state) {
  const earned = each(state, "EARNED");
  const words = each(state, "ENDED").map(({ round, winner }) => {
    const points = earned.filter((line) => line.round === round).map((line) => `${line.seat} ${line.points}`);
    return html(
      "span",
      { class: "tag" },
      `Round ${round}: ${points.join(", ")} · ${winner ? `seal to ${winner}` : "a tie"}`,
    );
  });
  return words.length > 0 && html("div", { class: "actions rounds" }, words);
}

export function draw(view) {
  const { state } = view;
  const [table, hand, last, round] = ["TABLE", "HAND", "LAST", "ROUND"].map((type) => first(state, type));
  const players = each(state, "PLAYER");
  const [far, near] = hand?.seat === players[1].seat ? players : [...players].reverse();
  const earned = each(state, "EARNED").filter((line) => line.round === round.number);
  const picking = view.moves ? new Picking(view, table.market) : null;
  const market = table.market.map((good, index) => picking?.card("market", index, good) ?? card(goodCard(good)));
  return frame(
    "jaipur",
    sides(
      view,
      players.map((player) => standing(player, earned)),
    ),
    html(
      "div",
      { class: "felt" },
      drawStall(far, far.seen, false),
      drawTokens(state),
      html(
        "div",
        { class: "bazaar" },
        labelled("deck", `Deck: ${table.deck}`, table.deck ? cardBack(BACK) : cardGap()),
        labelled("market", `Market, round ${round.number}`, cardRow("Market", "", market)),
      ),
      drawStall(near, hand?.cards ?? near.seen, true, picking),
    ),
    remark(last && lastMove(last), picking?.advice),
    picking?.actions(),
    drawRounds(state),
  );
}
