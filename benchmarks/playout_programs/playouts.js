// Plays as many random games as its argument says from each state on stdin, and counts the moves.

const { Position, MAX_MOVES, SKIP } = require("./blokus.js");

const moves = new Int32Array(MAX_MOVES);
let dice = 1;

function playOut(position) {
  let played = 0;
  for (; !position.isOver; played++) {
    let count = position.listMoves(moves);
    if (moves[count - 1] === SKIP) count--;
    dice = (Math.imul(dice, 1664525) + 1013904223) | 0;
    position.play(moves[(dice >>> 8) % count]);
  }
  return played;
}

const start = new Position();
let played = 0;
for (const line of require("fs").readFileSync(0, "utf8").split("\n")) {
  start.readLine(line);
  if (line !== "END|GameState") continue;
  for (let game = Number(process.argv[2]); game > 0; game--) played += playOut(new Position(start));
}
console.log(played);
