// Jaipur: the market between two traders, with the seat whose hand is known at the bottom.

import { card, cardBack, cardGap, cardRow } from "/static/cards.js";
import { each, first, frame, html, remark, sides, svg, useStyle } from "/static/kit.js";
import { table } from "/static/page.js";
import { goodCard, listOf, nameOf, picture, pile, seal } from "./goods.js";
import { Picking } from "./picking.js";

await useStyle(new URL("drawing.css", import.meta.url));

export const about = [
  "Win two rounds. The trader with more points in a round gets its seal.",
  "Take one good or all the camels, exchange cards with the market, or sell goods of one kind for the top " +
    "tokens of their pile. A round ends when three piles are gone or the deck runs out.",
  "A token's number is its points, and the next tokens are listed below it. Selling 3, 4, or 5 and more earns a" +
    " bonus token, and the larger herd gets 5 at the end. A trader's large number is this round's points, without" +
    " the bonuses that are still secret. The result adds up all rounds.",
  "The other trader's cards lie face up only if they were taken openly from the market.",
];

const BACK = "#8c2f4b";
const MARKET_SIZE = 5;
const ENDINGS = {
  tokens: "Three piles of tokens were gone.",
  deck: "The deck ran out.",
  turns: "That was the last move allowed.",
};

const sum = (values) => values.reduce((total, value) => total + value, 0);
const labelled = (kind, label, ...content) => html("div", { class: kind }, content, html("small", {}, label));

function lastMove({ seat, sell, count, give, take, camels, tokens = [], bonusSize }) {
  if (sell) {
    return `${seat} sold ${listOf(Array(count).fill(sell))} for ${sum(tokens)}${bonusSize ? " and a bonus" : ""}.`;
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

/** `held` is the whole hand, if it is known. No exchange needs more camels than the market has cards. */
function drawStall({ seat, cards, seen, herd }, held, isOwn, picking) {
  const known = held ?? seen;
  const show = (place) => (good, index) => picking?.card(place, index, good) ?? card(goodCard(good));
  const unknown = Array.from({ length: cards - known.length }, () => card(cardBack(BACK)));
  const hand = [...known.map(show("hand")), ...unknown];
  const camels = Array(Math.min(herd, MARKET_SIZE)).fill("c").map(show("herd"));
  const orGap = (row) => (row.length ? row : card(cardGap()));
  const openly = !held && seen.length > 0 && ` · ${seen.length} taken openly`;
  return html(
    "div",
    { class: `stall${isOwn ? " own" : ""}` },
    labelled("hand", [`Hand of ${seat}: ${cards} of 7`, openly], cardRow(`Hand of ${seat}`, "fanned", orGap(hand))),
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

/** The state after a round's last move already shows the next deal. */
export function recap({ state, previous }) {
  const ended = each(state, "ENDED");
  if (!previous || ended.length === each(previous, "ENDED").length) return null;
  const { round, winner, ending } = ended.at(-1);
  const rows = each(state, "EARNED")
    .filter((line) => line.round === round)
    .map((line) => [line.seat, line.goodsPoints, sum(line.bonuses), line.camelPoints, html("b", {}, line.points)]);
  return html(
    "div",
    {},
    html("h3", {}, `Round ${round} is over: ${winner ? `the seal goes to ${winner}` : "a tie, and no seal"}.`),
    html("p", { class: "hint" }, `${lastMove(first(state, "LAST"))} `, ENDINGS[ending]),
    table(["Trader", "Goods", "Bonuses", "Camels", "Points"], rows),
  );
}

export function draw(view) {
  const { state } = view;
  const [bazaar, hand, last, round] = ["TABLE", "HAND", "LAST", "ROUND"].map((type) => first(state, type));
  const players = each(state, "PLAYER");
  const [far, near] = hand?.seat === players[1].seat ? players : [...players].reverse();
  const earned = each(state, "EARNED").filter((line) => line.round === round.number);
  const picking = view.moves ? new Picking(view, bazaar.market) : null;
  const market = bazaar.market.map((good, index) => picking?.card("market", index, good) ?? card(goodCard(good)));
  return frame(
    "jaipur",
    sides(
      view,
      players.map((player) => standing(player, earned)),
    ),
    html(
      "div",
      { class: "felt" },
      drawStall(far, null, false),
      drawTokens(state),
      html(
        "div",
        { class: "bazaar" },
        labelled("deck", `Deck: ${bazaar.deck}`, bazaar.deck ? cardBack(BACK) : cardGap()),
        labelled("market", `Market, round ${round.number}`, cardRow("Market", "", market)),
      ),
      drawStall(near, hand?.cards, true, picking),
    ),
    remark(last && lastMove(last), picking?.advice),
    picking?.actions(),
    drawRounds(state),
  );
}
