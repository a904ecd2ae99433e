// Kierki: the table as one seat sees it, with that seat at the bottom.

import { card, cardFace, cardGap, cardName, cardRow } from "/static/cards.js";
import { each, first, frame, html, remark, side, useStyle } from "/static/kit.js";
import { table } from "/static/page.js";

await useStyle(new URL("drawing.css", import.meta.url));

export const about = [
  "Take the fewest points. Each deal has its own penalty, which is named at the top of the table.",
  "Follow the suit that was led if you can. The highest card of that suit takes the trick with its penalties, " +
    "and leads the next.",
  "A player's large number is the total of all deals. Below the name are this deal's tricks and points.",
];

const SEATS = ["N", "E", "S", "W"];
const NAMES = { N: "North", E: "East", S: "South", W: "West" };
const PLACES = ["near", "left", "far", "right"];
const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
const TRICKS = 13;
const DEALS = {
  1: ["No tricks", "1 point each"],
  2: ["No hearts", "1 point each"],
  3: ["No queens", "5 points each"],
  4: ["No jacks or kings", "2 points each"],
  5: ["No king of hearts", "18 points"],
  6: ["Not tricks 7 and 13", "10 points each"],
  7: ["Every penalty", "tricks, hearts, J, Q, K, and tricks 7 and 13"],
};

const seatAfter = (seat, steps) => SEATS[(SEATS.indexOf(seat) + steps) % SEATS.length];
const order = (name) => 13 * "CDSH".indexOf(name.at(-1)) + RANKS.indexOf(name.slice(0, -1));

/** Four cards, each before whoever played it. */
function drawTrick(trick, bottom, kind) {
  const cards = PLACES.map((place, steps) => {
    const seat = seatAfter(bottom, steps);
    const played = trick?.cards.find((_, index) => seatAfter(trick.leader, index) === seat);
    const attributes = {
      class: `${place}${trick?.taker === seat ? " takes" : ""}`,
      role: "group",
      "aria-label": NAMES[seat],
    };
    return html("div", attributes, played ? cardFace(played) : cardGap());
  });
  return html("div", { class: `trick ${kind}`, role: "group", "aria-label": `${kind} trick` }, cards);
}

/** No state follows one's own card until the trick is over, so the page lays it itself. */
function openTrick({ state, sent }) {
  const trick = first(state, "TRICK");
  return trick && sent ? { ...trick, cards: [...trick.cards, sent.data.card] } : trick;
}

function drawHand({ state, moves, sent, play }) {
  const held = (first(state, "HAND")?.cards ?? []).filter((name) => name !== sent?.data.card);
  held.sort((a, b) => order(a) - order(b));
  const cards = held.map((name) => {
    const move = moves?.find(({ data }) => data.card === name);
    return card(cardFace(name), moves && { "data-key": name, disabled: !move, onclick: () => play(move) });
  });
  return cardRow("Hand", "fanned hand", cards);
}

export function recap({ state }) {
  const taken = each(state, "TAKEN");
  if (taken.length < TRICKS) return null;
  const [deal, points] = [first(state, "DEAL"), each(state, "POINTS")];
  const rows = [
    [DEALS[deal.type][0], ...points.map((line) => `+${line.deal}`)],
    ["Total", ...points.map((line) => html("b", {}, line.total))],
  ];
  return html(
    "div",
    {},
    html("h3", {}, `Deal ${deal.number} is over. ${NAMES[taken.at(-1).taker]} took the last trick.`),
    table(["Points", ...points.map(({ seat }) => NAMES[seat])], rows),
  );
}

export function draw(view) {
  const { state } = view;
  const [deal, open, taken] = [first(state, "DEAL"), openTrick(view), each(state, "TAKEN")];
  const bottom = SEATS.includes(view.seat) ? view.seat : "S";
  const last = taken.at(-1);
  // A finished trick stays on the table until the next card falls.
  const lingers = last && !open?.cards.length && !view.moves;
  const [aim, price] = DEALS[deal.type];

  const players = PLACES.map((place, steps) => {
    const seat = seatAfter(bottom, steps);
    const points = each(state, "POINTS").find((line) => line.seat === seat);
    const tricks = taken.filter(({ taker }) => taker === seat).length;
    const note = `${tricks} trick${tricks === 1 ? "" : "s"}, +${points.deal}`;
    return html(
      "div",
      { class: `player ${place}` },
      side(view, { seat, name: NAMES[seat], score: points.total, note }),
    );
  });
  const led = open?.cards[0];
  const canFollow = led && view.moves?.every(({ data }) => data.card.at(-1) === led.at(-1));
  return frame(
    "kierki",
    html(
      "div",
      { class: "felt" },
      html(
        "header",
        {},
        html("span", {}, html("b", {}, aim), ` · ${price}`),
        html("span", {}, `Deal ${deal.number} · trick ${(lingers ? last : (open ?? last))?.number ?? 1} of ${TRICKS}`),
      ),
      html(
        "div",
        { class: "seats" },
        players,
        lingers ? drawTrick(last, bottom, "finished") : drawTrick(open, bottom, "open"),
        last && !lingers && html("div", { class: "before" }, drawTrick(last, bottom, "last"), "Last trick"),
      ),
      drawHand(view),
    ),
    remark(
      last ? `${NAMES[last.taker]} took trick ${last.number}.` : "The fewest points win.",
      view.moves && (canFollow ? `Follow the ${cardName(led)}.` : led ? "Play any card." : "Lead a card."),
    ),
  );
}
