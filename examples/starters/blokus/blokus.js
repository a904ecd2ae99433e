// The rules of Blokus. After a change, test them:
//
//     turnwire check blokus --rules -- node bot.js
//
//   position.readLine(line)             fills a Position from the lines of a state
//   position.legalMoves()               lists the moves; listMoves reuses an array
//   position.play(move), .after(move)   makes a move, in place or on a copy
//   color, team, isOver, score, findRoom, and moveLine(move)
//
// Colours are 0 to 3 for BLUE, YELLOW, RED and GREEN. Teams are 0 (ONE) and 1 (TWO), so a colour's
// team is color % 2. A row of the board is one integer, in which bit x stands for column x.
// A move is pose << 10 | y << 5 | x, with the top left of the pose's bounding box; or SKIP.

"use strict";

const COLORS = ["BLUE", "YELLOW", "RED", "GREEN"];
const ROTATIONS = ["NONE", "RIGHT", "MIRROR", "LEFT"];
// prettier-ignore
const SHAPES = {
  MONO: "#",              DOMINO: "##",           TRIO_L: "#./##",
  TRIO_I: "#/#/#",        TETRO_O: "##/##",       TETRO_T: "###/.#.",
  TETRO_I: "#/#/#/#",     TETRO_L: "#./#./##",    TETRO_Z: "##./.##",
  PENTO_L: "#./#./#./##", PENTO_T: "###/.#./.#.", PENTO_V: "#../#../###",
  PENTO_S: ".###/##..",   PENTO_Z: "##./.#./.##", PENTO_I: "#/#/#/#/#",
  PENTO_P: "##/##/#.",    PENTO_W: "#../##./.##", PENTO_U: "#.#/###",
  PENTO_R: "..#/###/.#.", PENTO_X: ".#./###/.#.", PENTO_Y: ".#/##/.#/.#",
};
const KINDS = Object.keys(SHAPES);

const SIZE = 20, FULL_ROW = (1 << SIZE) - 1, ROW_ENDS = 1 | (1 << (SIZE - 1));
const ALL_KINDS = (1 << KINDS.length) - 1, MONO = 0;
const LAST_TURN = 96, SKIP = -1, MAX_MOVES = 8192;

// ---- Tables, made once ----
//
// Each new piece covers a "corner": a square that touches its colour diagonally. There are 91
// poses, and 414 "placements": a pose with one of its squares chosen to lie on the corner. A set of
// placements is 414 bits. Whether one fits depends only on the 9 x 9 squares around the corner, so
// nine look-ups, one for each row, rule out all that do not.

const WORDS = 13, REACH = 4, WINDOW = 2 * REACH + 1;

const POSES = []; // each way to turn a piece, with the squares { x, y } that it then covers
const MOVES = []; // for each placement; add the corner's y << 5 | x
// These two hold one set of placements after the other.
const OF_KIND = new Int32Array(KINDS.length * WORDS); // for each piece
const HITS = new Int32Array((WINDOW << WINDOW) * WORDS); // those that cover any of the squares
const hitsAt = (row, squares) => ((row << WINDOW) | squares) * WORDS;

function turned(kind, rotation, isFlipped) {
  const squares = [];
  SHAPES[KINDS[kind]].split("/").forEach((marks, row) => {
    for (let column = 0; column < marks.length; column++) {
      let [x, y] = [column, row];
      for (let turns = 0; turns < rotation; turns++) [x, y] = [-y, x]; // a quarter turn clockwise
      if (marks[column] === "#") squares.push([isFlipped ? -x : x, y]);
    }
  });
  const left = Math.min(...squares.map(([x]) => x)), top = Math.min(...squares.map(([, y]) => y));
  return squares.map(([x, y]) => ({ x: (x - left) | 0, y: (y - top) | 0 })); // | 0 turns -0 into 0
}

function addPose(kind, rotation, isFlipped) {
  const squares = turned(kind, rotation, isFlipped);
  const outline = squares.reduce((bits, { x, y }) => bits | (1 << (5 * y + x)), 0);
  if (POSES.some((pose) => pose.outline === outline)) return; // the piece is symmetric
  for (const corner of squares) {
    const word = MOVES.length >> 5, bit = 1 << (MOVES.length & 31);
    MOVES.push((POSES.length << 10) - ((corner.y << 5) | corner.x));
    OF_KIND[kind * WORDS + word] |= bit;
    for (const { x, y } of squares) {
      HITS[hitsAt(REACH + y - corner.y, 1 << (REACH + x - corner.x)) + word] |= bit;
    }
  }
  POSES.push({ kind, rotation, isFlipped, squares, outline });
}

for (let way = 0; way < 8 * KINDS.length; way++) addPose(way >> 3, way % 4, way % 8 >= 4);
for (let row = 0; row < WINDOW; row++) {
  for (let squares = 1; squares < 1 << WINDOW; squares++) {
    const all = hitsAt(row, squares), one = hitsAt(row, squares & -squares);
    const rest = hitsAt(row, squares & (squares - 1));
    for (let w = 0; w < WORDS; w++) HITS[all + w] = HITS[one + w] | HITS[rest + w];
  }
}

const lowestBit = (bits) => 31 - Math.clz32(bits & -bits);

function countBits(bits) {
  bits -= (bits >> 1) & 0x55555555; // the sums of each two bits, then of four, then of eight
  bits = (bits & 0x33333333) + ((bits >> 2) & 0x33333333);
  return Math.imul((bits + (bits >> 4)) & 0x0f0f0f0f, 0x01010101) >> 24;
}

// ---- The rules ----

const poseOf = (move) => POSES[move >> 10];
const xOf = (move) => move & 31;
const yOf = (move) => (move >> 5) & 31;

// Room to work in, because making typed arrays is slow.
const USABLE = new Int32Array(SIZE), CORNERS = new Int32Array(SIZE);
const BLOCKED = new Int32Array(SIZE + 2 * REACH).fill(-1); // with a margin of REACH on each side
const IN_HAND = new Int32Array(WORDS), FITS = new Int32Array(WORDS);
const LISTED = new Int32Array(MAX_MOVES), ANY = new Int32Array(1);

class Position {
  // Empty, or a copy of another.
  constructor(other) {
    // covered[color * SIZE + y] >> x & 1
    this.covered = other ? other.covered.slice() : new Array(4 * SIZE).fill(0);
    // hand[color] >> kind & 1: that piece is not laid yet
    this.hand = other ? other.hand.slice() : [0, 0, 0, 0];
    this.points = other ? other.points.slice() : [0, 0, 0, 0];
    this.inGame = other ? other.inGame : 0; // inGame >> color & 1
    this.turn = other ? other.turn : 0;
    this.startPiece = other ? other.startPiece : 0;
  }

  get color() { return this.turn % 4; }
  get team() { return this.turn % 2; }
  get isOver() { return this.turn >= LAST_TURN || this.inGame === 0; }
  isInGame(color) { return ((this.inGame >> color) & 1) === 1; }
  hasBegun(color) { return this.hand[color] !== ALL_KINDS; }
  score(team) { return this.points[team] + this.points[team + 2]; }

  // For each row, the squares that a colour may cover, and those of which it must cover one.
  findRoom(color, usable, corners) {
    const rows = this.covered;
    for (let y = 0, at = color * SIZE; y < SIZE; y++, at++) {
      const taken = rows[y] | rows[SIZE + y] | rows[2 * SIZE + y] | rows[3 * SIZE + y];
      const vertical = (y > 0 ? rows[at - 1] : 0) | (y < SIZE - 1 ? rows[at + 1] : 0);
      usable[y] = FULL_ROW & ~(taken | vertical | (rows[at] << 1) | (rows[at] >> 1));
      corners[y] = usable[y] & ((vertical << 1) | (vertical >> 1));
    }
    if (this.hasBegun(color)) return;
    for (let y = 0; y < SIZE; y++) { // the first piece covers a square at the edge
      corners[y] = usable[y] & (y === 0 || y === SIZE - 1 ? FULL_ROW : ROW_ENDS);
    }
  }

  // Lists the ways to lay a piece for the colour to move, up to `most` of them.
  listPlacements(moves, most) {
    this.findRoom(this.color, USABLE, CORNERS);
    for (let y = 0; y < SIZE; y++) BLOCKED[y + REACH] = ~(USABLE[y] << REACH);

    for (let word = 0; word < WORDS; word++) IN_HAND[word] = 0;
    let kinds = this.hasBegun(this.color) ? this.hand[this.color] : 1 << this.startPiece;
    for (; kinds; kinds &= kinds - 1) {
      const at = lowestBit(kinds) * WORDS;
      for (let word = 0; word < WORDS; word++) IN_HAND[word] |= OF_KIND[at + word];
    }

    let count = 0;
    for (let y = 0; y < SIZE; y++) {
      for (let rest = CORNERS[y]; rest; rest &= rest - 1) {
        const x = lowestBit(rest);
        for (let word = 0; word < WORDS; word++) FITS[word] = IN_HAND[word];
        for (let row = 0; row < WINDOW; row++) {
          const at = hitsAt(row, (BLOCKED[y + row] >> x) & ((1 << WINDOW) - 1));
          for (let word = 0; word < WORDS; word++) FITS[word] &= ~HITS[at + word];
        }
        for (let word = 0; word < WORDS; word++) {
          for (let fits = FITS[word]; fits; fits &= fits - 1) {
            moves[count++] = MOVES[32 * word + lowestBit(fits)] + ((y << 5) | x);
            if (count === most) return count;
          }
        }
        BLOCKED[y + REACH] |= 1 << (x + REACH); // or a move on two corners would come twice
      }
    }
    return count;
  }

  // Returns how many there are. `moves` needs room for MAX_MOVES. SKIP comes last, if allowed.
  listMoves(moves) {
    if (this.isOver) return 0;
    let count = this.listPlacements(moves, MAX_MOVES - 1);
    if (this.hasBegun(this.color)) moves[count++] = SKIP;
    return count;
  }

  legalMoves() {
    return Array.from(LISTED.subarray(0, this.listMoves(LISTED)));
  }

  // The move must be legal. A colour that can lay nothing is passed over, and is out for good.
  play(move) {
    if (move !== SKIP) {
      const { kind, squares } = poseOf(move), color = this.color;
      for (const { x, y } of squares) {
        this.covered[color * SIZE + yOf(move) + y] |= 1 << (xOf(move) + x);
      }
      this.hand[color] &= ~(1 << kind);
      this.points[color] += squares.length;
      if (this.hand[color] === 0) this.points[color] += kind === MONO ? 20 : 15;
    }
    for (this.turn++; !this.isOver; this.turn++) {
      if (this.isInGame(this.color) && this.listPlacements(ANY, 1) > 0) return;
      this.inGame &= ~(1 << this.color);
    }
  }

  after(move) {
    const next = new Position(this);
    next.play(move);
    return next;
  }

  // Give it every line that you read. It ignores those that are no part of a state.
  readLine(line) {
    if (line.startsWith("CURRENT|")) {
      Object.assign(this, new Position(), { turn: Number(field(line, "turn")) });
    } else if (line.startsWith("TURN|")) {
      this.startPiece = KINDS.indexOf(field(line, "startPiece"));
    } else if (line.startsWith("ROW|")) {
      const y = Number(field(line, "y"));
      [...field(line, "cells")].forEach((cell, x) => {
        if (cell !== ".") this.covered["BYRG".indexOf(cell) * SIZE + y] |= 1 << x;
      });
    } else if (line.startsWith("COLOR|")) {
      const color = COLORS.indexOf(field(line, "color"));
      this.points[color] = Number(field(line, "score"));
      if (field(line, "inGame") === "true") this.inGame |= 1 << color;
      for (const name of field(line, "pieces").split(",")) {
        if (name) this.hand[color] |= 1 << KINDS.indexOf(name);
      }
    }
  }
}

// ---- Lines ----

// In "MOVE|x:7;y:0", field(line, "x") is "7". A missing field is "".
function field(line, key) {
  const found = line.split(/[|;]/).find((pair) => pair.startsWith(key + ":"));
  return found ? found.slice(key.length + 1) : "";
}

function moveLine(move) {
  if (move === SKIP) return "MOVE|skip:true";
  const { kind, rotation, isFlipped } = poseOf(move);
  const piece = `kind:${KINDS[kind]};rotation:${ROTATIONS[rotation]};isFlipped:${isFlipped}`;
  return `MOVE|${piece};x:${xOf(move)};y:${yOf(move)}`;
}

// The answer to RULES_REQUEST, which only `turnwire check --rules` sends.
function rulesAnswer(position) {
  const lines = position.legalMoves().map((move) => {
    const next = position.after(move), cells = Buffer.alloc(SIZE * SIZE, ".");
    next.covered.forEach((row, at) => {
      const letter = "BYRG".charCodeAt(Math.floor(at / SIZE));
      for (; row; row &= row - 1) cells[(at % SIZE) * SIZE + lowestBit(row)] = letter;
    });
    const pieces = KINDS.filter((_, kind) => (next.hand[position.color] >> kind) & 1);
    return (
      `${moveLine(move).replace("MOVE|", "LEGAL|")};turn:${next.turn};over:${next.isOver};` +
      `scores:${next.score(0)},${next.score(1)};cells:${cells};pieces:${pieces.join(",")}\n`
    );
  });
  return lines.join("") + "RULES_END|";
}

module.exports = {
  Position, SIZE, SKIP, MAX_MOVES, KINDS, COLORS,
  poseOf, xOf, yOf, countBits, field, moveLine, rulesAnswer,
};
