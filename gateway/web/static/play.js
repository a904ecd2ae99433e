// A person's seat. The page receives the bot's conversation and answers a request with a move.

import { loadDrawing, showBoard } from "./board.js";
import { MoveList } from "./move-list.js";
import { drawEnding, tag } from "./outcome.js";
import { first, html, put } from "./kit.js";
import { byId, capital, connect, linesOf, notice, setTitle, spell } from "./page.js";
import { unpinRecap } from "./recap.js";
import { doubleClickGuard, heightKeeper, keepInPlace } from "./steady.js";
import { Stepper } from "./stepper.js";

// Built-in players answer at once, so their moves are shown one after the other.
const PACE = 550;
const MOST_PACED = 12;

const stepper = new Stepper(byId("stepper"), show, false);
const moveList = new MoveList(byId("moves"), play);
const keepHeight = heightKeeper(byId("board"), byId("board-tools"));
const ignoreSecondClick = doubleClickGuard();
const game = { seat: null, board: null, states: [], listed: [], result: null, error: null };
const queue = [];
let setup = {};
let requests = 0;
let isAsked = false;
let sentMove = null;
let hasEnded = false;
let isCaughtUp = false;
let isOutcomeRevealed = false;
let askedAt = 0;
let pacing = null;
let shownAt = 0;

const server = connect({
  setup(event) {
    setup = event;
    setTitle(capital(setup.game));
    if (setup.drawn) loadDrawing(setup.game);
    else moveList.open();
    const review = html("a", { href: setup.viewer, target: "_blank" }, "Messages");
    put(byId("tools"), review, setup.home && html("a", { href: setup.home }, "All games"));
  },
  line: ({ line }) => queue.push(line),
  moved: ({ move }) => queue.push({ type: "moved", move }),
  hint: ({ text }) => queue.push({ type: "hint", text }),
  ending: ({ ending }) => queue.push({ type: "ending", ending }),
  end({ site_stays: siteStays }) {
    hasEnded = true;
    if (!siteStays) put(byId("tools"), tag("", "turnwire has ended"));
    Promise.resolve(setup.drawn && loadDrawing(setup.game)).then(server.close);
  },
  pause({ request_age: age }) {
    if (age != null) askedAt = performance.now() - 1000 * age;
    catchUp();
  },
  closed() {
    if (hasEnded) return catchUp();
    isAsked = false;
    byId("clock").hidden = true;
    put(byId("tools"));
    notice(
      "closed",
      "The connection to turnwire is lost. If it still runs, reload this page to play on.",
    );
    show();
  },
});

function catchUp() {
  clearTimeout(pacing);
  const pace = game.limit ? Math.min(PACE, game.limit / 50) : PACE;
  const waiting = () => queue.filter((line) => line.type === "GameState").length;
  while (queue.length) {
    if (queue[0].type === "GameState") {
      const rest = shownAt + pace - performance.now();
      if (isCaughtUp && rest > 0 && waiting() <= MOST_PACED) {
        pacing = setTimeout(catchUp, rest);
        break;
      }
      shownAt = performance.now();
    }
    hear(queue.shift());
  }
  isCaughtUp = true;
  stepper.count = game.states.length;
  show();
}

function hear(line) {
  const { type, data } = line;
  if (type === "WELCOME") Object.assign(game, { seat: data.seat ?? null, limit: data.timeLimit });
  else if (type === "Board") game.board = line;
  else if (type === "LegalMoves") game.listed = linesOf(line);
  else if (type === "ERROR") game.error = data.message;
  else if (type === "Result") game.result = line;
  else if (type === "moved") game.error = null;
  else if (type === "hint") game.hint = line.text;
  else if (type === "ending") Object.assign(game, { ending: line.ending, hint: null });
  else if (type === "GameState") {
    game.states.push(line);
    Object.assign(game, { listed: [], error: null, hint: null });
  } else if (type === "MOVE_REQUEST") requests += 1;
  if (["MOVE_REQUEST", "moved", "GameState", "Result", "END", "ending"].includes(type)) {
    isAsked = type === "MOVE_REQUEST";
  }
  if (["MOVE_REQUEST", "moved", "GameState"].includes(type)) sentMove = line.move ?? null;
}

function play(move) {
  if (!isAsked) return;
  [isAsked, sentMove, shownAt] = [false, move, 0];
  ignoreSecondClick();
  unpinRecap();
  server.send({ request: requests, move });
  show();
}

function caption(state) {
  if (game.ending) return stepper.isAtEnd ? "Game over" : "An earlier position";
  if (!state) return "Waiting for the game to begin…";
  if (!stepper.isAtEnd) return "An earlier position";
  if (isAsked) return "Your move";
  const player = first(state, "CURRENT")?.player;
  return player && player !== game.seat && !sentMove ? `${spell(player)} is thinking…` : "Waiting…";
}

function show() {
  const { seat, board, error, ending } = game;
  const state = game.states[stepper.step];
  const previous = game.states[stepper.step - 1] ?? null;
  const moves = isAsked && stepper.isAtEnd ? game.listed : null;
  const result = stepper.isAtEnd ? game.result : null;
  const sent = stepper.isAtEnd ? sentMove : null;
  const again =
    setup.home && html("a", { class: "button primary", href: setup.home }, "Another game");
  put(byId("caption"), caption(state), seat && html("small", {}, `you are ${seat}`));
  byId("caption").classList.toggle("asked", Boolean(moves));
  byId("reminder").hidden = !isAsked || stepper.isAtEnd;
  keepHeight();
  const view = state && { board, state, previous, seat, result, moves, sent, play };
  const states = game.states.slice(0, stepper.step + 1);
  keepInPlace(byId("board"), () => showBoard(setup.game, view, states, stepper.isAtEnd && ending));
  put(byId("outcome"), ending && drawEnding(ending, true, again));
  byId("moves").hidden = !state || Boolean(ending);
  moveList.show(moves);
  notice("refusal", isAsked && error);
  notice("hint", game.hint);
  showClock();
  if (ending) revealOutcome();
}

/** On a narrow page the outcome is above the board, and the person has scrolled past it. */
function revealOutcome() {
  if (isOutcomeRevealed) return;
  isOutcomeRevealed = true;
  unpinRecap();
  scrollTo(0, 0);
}

function showClock() {
  if (!game.limit) return;
  const left = isAsked ? Math.max(0, askedAt + game.limit - performance.now()) : game.limit;
  const meter = html("progress", { max: game.limit, value: left, "aria-label": "Time left" });
  const words = left ? html("span", {}, `${Math.ceil(left / 1000)} s`) : html("b", {}, "Your time is up");
  put(byId("clock"), !game.ending && [meter, words]);
}

byId("back-to-game").addEventListener("click", () => {
  byId("board").querySelector(".drawing")?.focus();
  stepper.go(Infinity);
});
setInterval(showClock, 200);
