// A Blokus bot that searches ahead for as long as its time limit allows. blokus.js has the rules.
//
// Play:       turnwire play blokus -- node bot.js
// Repeatable: turnwire play blokus --seed 1 -- node bot.js --depth 3    (then it ignores the clock)
// Over TCP:   xml_proxy --pp 14000 --engine blokus    and then    node bot.js --gateway 14000
//
// stdout is for moves only. For your own messages: console.error("hello")

"use strict";

const net = require("net");
const readline = require("readline");
const { performance } = require("perf_hooks");
const { Position, SIZE, SKIP, countBits, field, moveLine, rulesAnswer } = require("./blokus.js");

function argument(flag) {
  const at = process.argv.indexOf(flag);
  return at < 0 ? 0 : Number(process.argv[at + 1]);
}

const WIDTH = 8; // how many moves of a position are followed up
const MAX_DEPTH = 30;
const FIXED_DEPTH = argument("--depth"); // 0 means: as deep as the time allows
const SEED = Number(process.env.TURNWIRE_SEED || 1); // decides between equal moves
let deadline = Infinity;

// How many squares lie within three steps of the colour's corners.
const usable = new Int32Array(SIZE), area = new Int32Array(SIZE + 1);
function territory(position, color) {
  position.findRoom(color, usable, area);
  for (let step = 0; step < 3; step++) {
    for (let y = 0, above = 0; y < SIZE; y++) {
      const row = area[y];
      area[y] = usable[y] & (row | (row << 1) | (row >> 1) | above | area[y + 1]);
      above = row;
    }
  }
  let count = 0;
  for (let y = 0; y < SIZE; y++) count += countBits(area[y]);
  return count;
}

// How good the position is for the team. More is better.
function evaluate(position, team) {
  // YOUR IDEA GOES HERE. For now, points count, and so does room for more pieces.
  let value = 0;
  for (let color = 0; color < 4; color++) {
    let worth = 5 * position.points[color];
    if (!position.isOver && position.isInGame(color)) worth += territory(position, color);
    value += color % 2 === team ? worth : -worth;
  }
  return value;
}

const isLate = () => performance.now() > deadline;

// There can be hundreds of moves, so keep those that look best at once, the best first.
function promisingMoves(position) {
  const moves = position.legalMoves();
  const choices = [];
  for (let order = 0; order < moves.length; order++) {
    if (order > 0 && isLate()) break; // until the JIT compiler has run, even this loop is slow
    const move = moves[((Math.abs(SEED) % 10007) * 7919 + order) % moves.length];
    choices.push({ move, order, value: evaluate(position.after(move), position.team) });
  }
  return choices.sort((a, b) => b.value - a.value || a.order - b.order).slice(0, WIDTH);
}

// The best choice for the team to move, looking `depth` moves ahead (negamax with alpha-beta).
function search(position, depth, alpha = -Infinity, beta = Infinity) {
  const choices = promisingMoves(position);
  if (choices.length === 0) return { move: SKIP, value: evaluate(position, position.team) };
  if (depth <= 1) return choices[0];
  let best = { move: SKIP, value: -Infinity };
  for (const { move } of choices) {
    if (alpha >= beta || isLate()) break;
    const next = position.after(move);
    // A colour that is out is passed over, so a team can move twice running.
    const value =
      next.team === position.team
        ? search(next, depth - 1, alpha, beta).value
        : -search(next, depth - 1, -beta, -alpha).value;
    if (value > best.value) best = { move, value };
    alpha = Math.max(alpha, value);
  }
  return best;
}

// Searches deeper and deeper, and plays the result of the last search that ended in time.
function chooseMove(position, timeLimit) {
  if (FIXED_DEPTH) return search(position, FIXED_DEPTH).move;
  deadline = performance.now() + 0.75 * timeLimit - 100; // the rest is for the network
  let move = search(position, 1).move;
  for (let depth = 2; depth <= MAX_DEPTH && !isLate(); depth++) {
    const deeper = search(position, depth).move;
    if (!isLate()) move = deeper;
  }
  return move;
}

function play(source, answers) {
  const position = new Position();
  let timeLimit = 2000; // in milliseconds
  let hasMoved = false;
  readline.createInterface({ input: source, crlfDelay: Infinity }).on("line", (line) => {
    if (line === "END|Game") {
      source.destroy();
    } else if (line.startsWith("WELCOME|")) {
      if (field(line, "game") !== "blokus") throw new Error("I play only blokus");
      timeLimit = Number(field(line, "timeLimit") || timeLimit);
    } else if (line.startsWith("MOVE_REQUEST|")) {
      // Starting this program may have used up much of the time for the first move.
      const limit = hasMoved ? timeLimit : Math.min(timeLimit, 200);
      answers.write(moveLine(chooseMove(position, limit)) + "\n");
      hasMoved = true;
    } else if (line.startsWith("RULES_REQUEST|")) {
      answers.write(rulesAnswer(position) + "\n");
    } else if (line.startsWith("ERROR|")) {
      console.error("bot:", field(line, "message"));
    } else {
      position.readLine(line);
    }
  });
}

if (argument("--gateway")) {
  const gateway = net.connect(argument("--gateway"), "127.0.0.1", () => play(gateway, gateway));
} else {
  play(process.stdin, process.stdout);
}
