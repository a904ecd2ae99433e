// Making a move by picking cards: those of the market are taken, one's own are given or sold.

import { card } from "/static/cards.js";
import { html, selection } from "/static/kit.js";
import { goodCard, listOf } from "./goods.js";

const countOf = (cards, good) => cards.filter((other) => other === good).length;
const isWithin = (some, all) => some.every((good) => countOf(some, good) <= countOf(all, good));

/** The cards that a move needs picked, and its words. */
function option(move, market) {
  const { sell, count, give } = move.data;
  if (sell) {
    const sold = Array(count).fill(sell);
    return { move, give: sold, take: [], words: `Sell ${listOf(sold)}` };
  }
  const take = [move.data.take].flat();
  if (give) return { move, give, take, words: give.length ? `Give ${listOf(give)} for ${listOf(take)}` : "Pass" };
  const taken = take[0] === "c" ? market.filter((good) => good === "c") : take;
  return { move, give: [], take: taken, words: `Take ${listOf(taken)}` };
}

export class Picking {
  #view;
  #market;
  #options;
  /** From a card's key to its good and its way, `give` or `take`. */
  #picked;

  constructor(view, market) {
    [this.#view, this.#market] = [view, market];
    this.#options = view.moves.map((move) => option(move, market));
    this.#picked = selection(view).cards ??= new Map();
  }

  get advice() {
    if (!this.#picked.size) return "Pick cards to take, to sell or to exchange.";
    return this.#complete ? null : "Pick more cards.";
  }

  /** A card can be picked if some legal move has it along with those picked so far. */
  card(place, index, good) {
    const [key, way] = [`${place} ${index}`, place === "market" ? "take" : "give"];
    const isPicked = this.#picked.has(key);
    const isOpen = isPicked || this.#reachable([...this.#picked.values(), { good, way }]).length > 0;
    const onclick = () => {
      const isHerd = way === "take" && good === "c"; // the market's camels go together
      const keys = isHerd ? this.#market.flatMap((other, at) => (other === "c" ? [`market ${at}`] : [])) : [key];
      for (const one of keys) {
        if (isPicked) this.#picked.delete(one);
        else this.#picked.set(one, { good, way });
      }
      this.#view.redraw();
    };
    return card(goodCard(good), { "data-key": key, "aria-pressed": String(isPicked), disabled: !isOpen, onclick });
  }

  actions() {
    const ready = this.#complete;
    const clear = () => {
      this.#picked.clear();
      this.#view.redraw();
    };
    const confirm = {
      class: "primary",
      "data-key": "confirm",
      disabled: !ready,
      onclick: () => this.#view.play(ready.move),
    };
    return html(
      "div",
      { class: "actions" },
      html("button", confirm, ready?.words ?? "Take, sell or exchange"),
      html("button", { "data-key": "clear", disabled: !this.#picked.size, onclick: clear }, "Clear"),
    );
  }

  #reachable(cards) {
    const going = (way) => cards.filter((one) => one.way === way).map(({ good }) => good);
    const [give, take] = [going("give"), going("take")];
    return this.#options.filter((one) => isWithin(give, one.give) && isWithin(take, one.take));
  }

  get #complete() {
    const cards = [...this.#picked.values()];
    return this.#reachable(cards).find(({ give, take }) => give.length + take.length === cards.length);
  }
}
