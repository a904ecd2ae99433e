// Plays as many random games as its argument says from each state on stdin, and counts the moves.

#[allow(dead_code)]
mod blokus;

use blokus::{Position, SKIP};
use std::io::BufRead;

fn main() {
    let games: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let (mut start, mut moves) = (Position::default(), vec![]);
    let (mut dice, mut played) = (1u32, 0);
    for line in std::io::stdin().lock().lines().map(Result::unwrap) {
        start.read_line(&line);
        if line != "END|GameState" {
            continue;
        }
        for _ in 0..games {
            let mut position = start.clone();
            while !position.is_over() {
                position.list_moves(&mut moves);
                let count = moves.len() - usize::from(moves.last() == Some(&SKIP));
                dice = dice.wrapping_mul(1664525).wrapping_add(1013904223);
                position.play(moves[(dice >> 8) as usize % count]);
                played += 1;
            }
        }
    }
    println!("{played}");
}
