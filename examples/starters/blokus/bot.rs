// A Blokus bot that searches ahead for as long as its time limit allows. blokus.rs has the rules.
//
// Build:      rustc --edition 2021 -O bot.rs
// Play:       turnwire play blokus -- ./bot
// Repeatable: turnwire play blokus --seed 1 -- ./bot --depth 3    (then it ignores the clock)
// Over TCP:   xml_proxy --pp 14000 --engine blokus    and then    ./bot --gateway 14000
//
// stdout is for moves only. For your own messages: eprintln!("hello");

mod blokus;

use blokus::{field, Move, Position, SIZE, SKIP};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

const WIDTH: usize = 8; // how many moves of a position are followed up
const MAX_DEPTH: usize = 30;
const HUGE: i32 = 1_000_000;

/// How many squares lie within three steps of the colour's corners.
fn territory(position: &Position, color: usize) -> i32 {
    let (usable, mut area) = position.room(color);
    for _ in 0..3 {
        let mut above = 0;
        for y in 0..SIZE {
            let (row, below) = (area[y], area.get(y + 1).unwrap_or(&0));
            area[y] = usable[y] & (row | row << 1 | row >> 1 | above | below);
            above = row;
        }
    }
    area.iter().map(|row| row.count_ones() as i32).sum()
}

/// How good the position is for the team. More is better.
fn evaluate(position: &Position, team: usize) -> i32 {
    // YOUR IDEA GOES HERE. For now, points count, and so does room for more pieces.
    let mut value = 0;
    for color in 0..4 {
        let mut worth = 5 * position.points[color];
        if !position.is_over() && position.in_game[color] {
            worth += territory(position, color);
        }
        value += if color % 2 == team { worth } else { -worth };
    }
    value
}

struct Search {
    seed: usize, // decides between equal moves; a match sets TURNWIRE_SEED
    deadline: Option<Instant>,
}

impl Search {
    fn is_late(&self) -> bool {
        self.deadline.map_or(false, |deadline| Instant::now() > deadline)
    }

    /// There can be hundreds of moves, so keep those that look best at once, the best first.
    fn promising_moves(&self, position: &Position) -> Vec<(Move, i32)> {
        let moves = position.legal_moves();
        let mut choices = vec![];
        for i in 0..moves.len() {
            let next = moves[(self.seed % 10007 * 7919 + i) % moves.len()];
            choices.push((next, evaluate(&position.after(next), position.team())));
        }
        choices.sort_by_key(|choice| -choice.1);
        choices.truncate(WIDTH);
        choices
    }

    /// The best move and its value, looking `depth` moves ahead (negamax with alpha-beta).
    fn best(&self, position: &Position, depth: usize, mut alpha: i32, beta: i32) -> (Move, i32) {
        let choices = self.promising_moves(position);
        if choices.is_empty() {
            return (SKIP, evaluate(position, position.team()));
        } else if depth <= 1 {
            return choices[0];
        }
        let mut best = (SKIP, -HUGE);
        for (choice, _) in choices {
            if alpha >= beta || self.is_late() {
                break;
            }
            let next = position.after(choice);
            // A colour that is out is passed over, so a team can move twice running.
            let value = if next.team() == position.team() {
                self.best(&next, depth - 1, alpha, beta).1
            } else {
                -self.best(&next, depth - 1, -beta, -alpha).1
            };
            if value > best.1 {
                best = (choice, value);
            }
            alpha = alpha.max(value);
        }
        best
    }
}

/// Searches deeper and deeper, and plays the result of the last search that ended in time.
fn choose_move(position: &Position, time_limit: u64) -> Move {
    let seed = std::env::var("TURNWIRE_SEED").map_or(1, |text| text.parse().unwrap_or(1));
    if let Some(depth) = argument("--depth") {
        return Search { seed, deadline: None }.best(position, depth, -HUGE, HUGE).0;
    }
    let time = (time_limit * 3 / 4).saturating_sub(100); // the rest is for the network
    let search = Search { seed, deadline: Some(Instant::now() + Duration::from_millis(time)) };
    let mut chosen = search.best(position, 1, -HUGE, HUGE).0;
    for depth in 2..=MAX_DEPTH {
        let deeper = search.best(position, depth, -HUGE, HUGE).0;
        if search.is_late() {
            break;
        }
        chosen = deeper;
    }
    chosen
}

fn argument<T: std::str::FromStr>(flag: &str) -> Option<T> {
    std::env::args().skip_while(|word| word != flag).nth(1)?.parse().ok()
}

fn play(source: impl Read, mut answers: impl Write) -> io::Result<()> {
    let mut send = |text: String| {
        answers.write_all((text + "\n").as_bytes())?;
        answers.flush() // without this, the move is never sent
    };
    let mut position = Position::default();
    let (mut time_limit, mut has_moved) = (2000, false); // the limit is in milliseconds
    for line in BufReader::new(source).lines() {
        let line = line?;
        if line == "END|Game" {
            break;
        } else if line.starts_with("WELCOME|") {
            assert!(field(&line, "game") == "blokus", "I play only blokus");
            time_limit = field(&line, "timeLimit").parse().unwrap_or(time_limit);
        } else if line.starts_with("MOVE_REQUEST|") {
            // Starting this program may have used up the time for the first move.
            send(choose_move(&position, if has_moved { time_limit } else { 0 }).line())?;
            has_moved = true;
        } else if line.starts_with("RULES_REQUEST|") {
            send(position.rules_answer())?;
        } else if line.starts_with("ERROR|") {
            eprintln!("bot: {}", field(&line, "message"));
        } else {
            position.read_line(&line);
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    match argument::<u16>("--gateway") {
        Some(port) => {
            let gateway = TcpStream::connect(("127.0.0.1", port))?;
            play(&gateway, &gateway)
        }
        None => play(io::stdin(), io::stdout()),
    }
}
