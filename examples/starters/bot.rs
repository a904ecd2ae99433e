// A starter bot. It plays every game whose legal moves turnwire lists.
//
// Build:      rustc -O bot.rs
// Play:       turnwire play blokus -- ./bot
// Over TCP:   xml_proxy --pp 14000 --engine blokus    and then    ./bot --gateway 14000
//
// stdout is for moves only. For your own messages: eprintln!("hello");

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;

// The same seed gives the same moves, so a game can be replayed. A match sets its own.
fn seed() -> usize {
    std::env::var("TURNWIRE_SEED").map_or(1, |text| text.parse().unwrap_or(1))
}

// In "MOVE|x:7;y:0", field(line, "x") is "7". A missing field is "".
fn field(line: &str, key: &str) -> String {
    let pairs = line.split(['|', ';']).filter_map(|pair| pair.split_once(':'));
    let value = pairs.filter(|pair| pair.0 == key).last().unwrap_or_default().1;
    let mut parts = value.split('%'); // %3A means ":"
    let mut bytes = Vec::from(parts.next().unwrap_or(""));
    for part in parts {
        bytes.extend(part.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok()));
        bytes.extend(part.bytes().skip(2));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

#[derive(Default)]
struct State {
    turn: usize,
    board: Vec<Vec<char>>, // Blokus: board[y][x] is '.', 'B', 'Y', 'R' or 'G'
    lines: Vec<String>,    // all that the state says, such as the pieces left
}

impl State {
    fn read(&mut self, line: String) {
        if line.starts_with("CURRENT|") {
            self.turn = field(&line, "turn").parse().unwrap_or(0);
        } else if line.starts_with("ROW|") {
            self.board.push(field(&line, "cells").chars().collect());
        }
        self.lines.push(line);
    }
}

// Returns the number of the move to play, from 0.
fn choose_move(state: &State, moves: &[String]) -> usize {
    // YOUR IDEA GOES HERE. For now, any legal move will do.
    let mixed = (seed() % 32749 + state.turn) * 7919 % 32749;
    mixed * mixed % 32749 % moves.len()
}

fn play(source: impl Read, mut answers: impl Write) -> io::Result<()> {
    let (mut state, mut moves, mut block) = (State::default(), Vec::new(), "");
    for line in BufReader::new(source).lines() {
        let line = line?;
        if line == "END|Game" {
            break;
        } else if line == "BEGIN|GameState" {
            state = State::default();
            block = "GameState";
        } else if line == "BEGIN|LegalMoves" {
            moves.clear();
            block = "LegalMoves";
        } else if line.strip_prefix("END|") == Some(block) {
            block = "";
        } else if block == "GameState" {
            state.read(line);
        } else if block == "LegalMoves" && line.starts_with("MOVE|") {
            moves.push(line);
        } else if line.starts_with("ERROR|") {
            eprintln!("bot: {}", field(&line, "message"));
        } else if line.starts_with("MOVE_REQUEST|") {
            assert!(!moves.is_empty(), "I need a list of legal moves, and got none");
            let chosen = choose_move(&state, &moves);
            answers.write_all(format!("{}\n", moves[chosen]).as_bytes())?;
            answers.flush()?; // without this, the move is never sent
            if moves.len() > 1 {
                moves.remove(chosen); // if it is refused, we are asked again and try another
            }
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let is_tcp = std::env::args().nth(1).as_deref() == Some("--gateway");
    let port = std::env::args().nth(2).filter(|_| is_tcp);
    match port.and_then(|word| word.parse::<u16>().ok()) {
        Some(port) => {
            let gateway = TcpStream::connect(("127.0.0.1", port))?;
            play(&gateway, &gateway)
        }
        None => play(io::stdin(), io::stdout()),
    }
}
