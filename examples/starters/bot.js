// A starter bot. It plays every game whose legal moves turnwire lists.
//
// Play:       turnwire play blokus -- node bot.js
// Over TCP:   xml_proxy --pp 14000 --engine blokus    and then    node bot.js --gateway 14000
//
// stdout is for moves only. For your own messages: console.error("hello")

const net = require("net");
const querystring = require("querystring");
const readline = require("readline");

// The same seed gives the same moves, so a game can be replayed. A match sets its own.
const SEED = Number(process.env.TURNWIRE_SEED ?? 1);

// In "MOVE|x:7;y:0", the kind is "MOVE" and fields.x is "7".
function parse(text) {
  const [kind, rest = ""] = text.split("|");
  const fields = {};
  for (const field of rest.split(";")) {
    const [key, value = ""] = field.split(":");
    fields[key] = querystring.unescape(value); // %3A means ":"
  }
  return { text, kind, fields };
}

class State {
  turn = 0;
  board = []; // Blokus: board[y][x] is ".", "B", "Y", "R" or "G"
  lines = []; // all that the state says, such as the pieces left

  read(line) {
    this.lines.push(line);
    if (line.kind === "CURRENT") this.turn = Number(line.fields.turn ?? 0);
    if (line.kind === "ROW") this.board.push([...(line.fields.cells ?? "")]);
  }
}

function chooseMove(state, moves) {
  // YOUR IDEA GOES HERE. For now, any legal move will do.
  const mixed = ((SEED + state.turn) * 7919) % 32749; // unlike Math.random(), this repeats
  return moves[((mixed * mixed) % 32749) % moves.length];
}

async function play(source, answers) {
  let state = new State();
  let moves = [];
  let block = "";
  for await (const text of readline.createInterface({ input: source, crlfDelay: Infinity })) {
    const line = parse(text.trim());
    if (line.text === "END|Game") {
      break;
    } else if (line.text === "BEGIN|GameState") {
      state = new State();
      block = "GameState";
    } else if (line.text === "BEGIN|LegalMoves") {
      moves = [];
      block = "LegalMoves";
    } else if (line.text === "END|" + block) {
      block = "";
    } else if (block === "GameState") {
      state.read(line);
    } else if (block === "LegalMoves" && line.kind === "MOVE") {
      moves.push(line);
    } else if (line.kind === "ERROR") {
      console.error("bot:", line.fields.message);
    } else if (line.kind === "MOVE_REQUEST") {
      if (moves.length === 0) throw new Error("I need a list of legal moves, and got none");
      const move = chooseMove(state, moves);
      answers.write(move.text + "\n");
      // If the move is refused, we are asked again and try another.
      if (moves.length > 1) moves = moves.filter((other) => other !== move);
    }
  }
  source.destroy();
}

if (process.argv[2] === "--gateway") {
  const port = Number(process.argv[3]);
  const gateway = net.connect(port, "127.0.0.1", () => play(gateway, gateway));
} else {
  play(process.stdin, process.stdout);
}
