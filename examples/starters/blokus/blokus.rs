//! The rules of Blokus. After a change, test them:
//!
//!     turnwire check blokus --rules -- ./bot
//!
//!   position.read_line(line)        fills a Position from the lines of a state
//!   position.legal_moves()          lists the moves; list_moves reuses a Vec
//!   position.play(m), .after(m)     makes a move, in place or on a copy
//!   color, team, is_over, score, room, and a move's line
//!
//! Colours are 0 to 3 for BLUE, YELLOW, RED and GREEN. Teams are 0 (ONE) and 1 (TWO), so a colour's
//! team is color % 2. A row of the board is one integer, in which bit x stands for column x.

pub const SIZE: usize = 20;
pub const LAST_TURN: usize = 96;
const FULL_ROW: u32 = (1 << SIZE) - 1;
const ROW_ENDS: u32 = 1 | 1 << (SIZE - 1);
const ALL_KINDS: u32 = (1 << SHAPES.len()) - 1;
const MONO: usize = 0;

const COLORS: [&str; 4] = ["BLUE", "YELLOW", "RED", "GREEN"];
const ROTATIONS: [&str; 4] = ["NONE", "RIGHT", "MIRROR", "LEFT"];
#[rustfmt::skip]
const SHAPES: [(&str, &str); 21] = [
    ("MONO", "#"),              ("DOMINO", "##"),           ("TRIO_L", "#./##"),
    ("TRIO_I", "#/#/#"),        ("TETRO_O", "##/##"),       ("TETRO_T", "###/.#."),
    ("TETRO_I", "#/#/#/#"),     ("TETRO_L", "#./#./##"),    ("TETRO_Z", "##./.##"),
    ("PENTO_L", "#./#./#./##"), ("PENTO_T", "###/.#./.#."), ("PENTO_V", "#../#../###"),
    ("PENTO_S", ".###/##.."),   ("PENTO_Z", "##./.#./.##"), ("PENTO_I", "#/#/#/#/#"),
    ("PENTO_P", "##/##/#."),    ("PENTO_W", "#../##./.##"), ("PENTO_U", "#.#/###"),
    ("PENTO_R", "..#/###/.#."), ("PENTO_X", ".#./###/.#."), ("PENTO_Y", ".#/##/.#/.#"),
];

pub type Rows = [u32; SIZE];

#[derive(Clone, Default)]
pub struct Position {
    pub covered: [Rows; 4], // covered[color][y] >> x & 1
    pub hand: [u32; 4],     // hand[color] >> kind & 1: that piece is not laid yet
    pub points: [i32; 4],
    pub in_game: [bool; 4],
    pub turn: usize,
    pub start_piece: usize,
}

/// One way to turn a piece, with the squares (x, y) that it then covers.
pub struct Pose {
    pub kind: usize,
    pub rotation: usize,
    pub is_flipped: bool,
    pub squares: Vec<(usize, usize)>,
}

/// pose << 10 | y << 5 | x, with the top left of the pose's bounding box; or SKIP.
#[derive(Clone, Copy, PartialEq)]
pub struct Move(i32);
pub const SKIP: Move = Move(-1);

// ---- Tables, made once ----
//
// Each new piece covers a "corner": a square that touches its colour diagonally. There are 91
// poses, and 414 "placements": a pose with one of its squares chosen to lie on the corner. A set of
// placements is 414 bits. Whether one fits depends only on the 9 x 9 squares around the corner, so
// nine look-ups, one for each row, rule out all that do not.

const REACH: usize = 4;
const WINDOW: usize = 2 * REACH + 1;
const WORDS: usize = 7;
type Placements = [u64; WORDS];

struct Tables {
    poses: Vec<Pose>,
    moves: Vec<i32>,                      // for each placement; add the corner's y << 5 | x
    of_kind: [Placements; SHAPES.len()],  // the placements of each piece
    hits: Vec<[Placements; 1 << WINDOW]>, // [row][squares]: those that cover any of them
}

fn tables() -> &'static Tables {
    thread_local!(static TABLES: &'static Tables = Box::leak(Box::new(Tables::new())));
    TABLES.with(|tables| *tables)
}

impl Tables {
    fn new() -> Tables {
        let hits = vec![[[0; WORDS]; 1 << WINDOW]; WINDOW];
        let mut t = Tables { poses: vec![], moves: vec![], of_kind: Default::default(), hits };
        for kind in 0..SHAPES.len() {
            for way in 0..8 {
                t.add(Pose::new(kind, way % 4, way >= 4));
            }
        }
        for hits in &mut t.hits {
            for squares in 1..1usize << WINDOW {
                let rest = squares & (squares - 1);
                hits[squares] = union(hits[squares - rest], &hits[rest]);
            }
        }
        t
    }

    fn add(&mut self, pose: Pose) {
        if self.poses.iter().any(|other| other.squares == pose.squares) {
            return; // the piece is symmetric
        }
        for &(corner_x, corner_y) in &pose.squares {
            let (word, bit) = (self.moves.len() / 64, 1 << (self.moves.len() % 64));
            self.moves.push((self.poses.len() << 10) as i32 - (corner_y << 5 | corner_x) as i32);
            self.of_kind[pose.kind][word] |= bit;
            for &(x, y) in &pose.squares {
                self.hits[REACH + y - corner_y][1 << (REACH + x - corner_x)][word] |= bit;
            }
        }
        self.poses.push(pose);
    }
}

impl Pose {
    fn new(kind: usize, rotation: usize, is_flipped: bool) -> Pose {
        let mut turned = vec![];
        for (row, marks) in SHAPES[kind].1.split('/').enumerate() {
            for (column, _) in marks.match_indices('#') {
                let (mut x, mut y) = (column as i32, row as i32);
                for _ in 0..rotation {
                    (x, y) = (-y, x); // a quarter turn clockwise
                }
                turned.push((if is_flipped { -x } else { x }, y));
            }
        }
        turned.sort();
        let (left, top) = (turned[0].0, turned.iter().map(|square| square.1).min().unwrap());
        let squares = turned.iter().map(|(x, y)| ((x - left) as usize, (y - top) as usize));
        Pose { kind, rotation, is_flipped, squares: squares.collect() }
    }
}

fn union(mut first: Placements, second: &Placements) -> Placements {
    for word in 0..WORDS {
        first[word] |= second[word];
    }
    first
}

/// The numbers of the bits that are set, from the lowest.
fn bits_in(bits: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut rest = bits.into();
    std::iter::from_fn(move || {
        let lowest = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
        rest &= rest - 1;
        Some(lowest)
    })
}

// ---- The rules ----

impl Move {
    /// The pose, x and y; None for SKIP.
    pub fn parts(self) -> Option<(&'static Pose, usize, usize)> {
        let code = usize::try_from(self.0).ok()?;
        Some((&tables().poses[code >> 10], code & 31, code >> 5 & 31))
    }
}

impl Position {
    pub fn color(&self) -> usize {
        self.turn % 4
    }

    pub fn team(&self) -> usize {
        self.turn % 2
    }

    pub fn is_over(&self) -> bool {
        self.turn >= LAST_TURN || self.in_game == [false; 4]
    }

    pub fn score(&self, team: usize) -> i32 {
        self.points[team] + self.points[team + 2]
    }

    fn has_begun(&self, color: usize) -> bool {
        self.hand[color] != ALL_KINDS
    }

    /// The squares that a colour may cover, and those of which it must cover one.
    pub fn room(&self, color: usize) -> (Rows, Rows) {
        let (mut usable, mut corners, mut own) = ([0; SIZE], [0; SIZE], [0; SIZE + 2]);
        own[1..=SIZE].copy_from_slice(&self.covered[color]);
        for y in 0..SIZE {
            let taken = self.covered.iter().fold(0, |taken, rows| taken | rows[y]);
            let (row, vertical) = (own[y + 1], own[y] | own[y + 2]);
            usable[y] = FULL_ROW & !(taken | vertical | row << 1 | row >> 1);
            corners[y] = usable[y] & (vertical << 1 | vertical >> 1);
        }
        if !self.has_begun(color) {
            for y in 0..SIZE {
                // The first piece covers a square at the edge.
                corners[y] = usable[y] & if y == 0 || y == SIZE - 1 { FULL_ROW } else { ROW_ENDS };
            }
        }
        (usable, corners)
    }

    /// Shows each way to lay a piece to `stop`, until that says true. Returns whether it did.
    fn find_placement(&self, mut stop: impl FnMut(Move) -> bool) -> bool {
        let (t, color) = (tables(), self.color());
        let (usable, corners) = self.room(color);
        let mut blocked = [u32::MAX; SIZE + 2 * REACH]; // with a margin of REACH on each side
        for y in 0..SIZE {
            blocked[y + REACH] = !(usable[y] << REACH);
        }
        let kinds = if self.has_begun(color) { self.hand[color] } else { 1 << self.start_piece };
        let in_hand = bits_in(kinds).fold([0; WORDS], |set, kind| union(set, &t.of_kind[kind]));
        for y in 0..SIZE {
            for x in bits_in(corners[y]) {
                let ruled_out = (0..WINDOW).fold([0; WORDS], |set, row| {
                    union(set, &t.hits[row][(blocked[y + row] >> x) as usize % (1 << WINDOW)])
                });
                for word in 0..WORDS {
                    for bit in bits_in(in_hand[word] & !ruled_out[word]) {
                        if stop(Move(t.moves[64 * word + bit] + (y << 5 | x) as i32)) {
                            return true;
                        }
                    }
                }
                blocked[y + REACH] |= 1 << (x + REACH); // or a move on two corners would come twice
            }
        }
        false
    }

    /// SKIP comes last, where it is allowed.
    pub fn list_moves(&self, moves: &mut Vec<Move>) {
        moves.clear();
        if self.is_over() {
            return;
        }
        self.find_placement(|found| {
            moves.push(found);
            false
        });
        if self.has_begun(self.color()) {
            moves.push(SKIP);
        }
    }

    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = vec![];
        self.list_moves(&mut moves);
        moves
    }

    /// The move must be legal. A colour that can lay nothing is passed over, and is out for good.
    pub fn play(&mut self, chosen: Move) {
        if let Some((pose, left, top)) = chosen.parts() {
            let color = self.color();
            for (x, y) in &pose.squares {
                self.covered[color][top + y] |= 1 << (left + x);
            }
            self.hand[color] &= !(1 << pose.kind);
            self.points[color] += pose.squares.len() as i32;
            if self.hand[color] == 0 {
                self.points[color] += if pose.kind == MONO { 20 } else { 15 };
            }
        }
        self.turn += 1;
        while !self.is_over() && !(self.in_game[self.color()] && self.find_placement(|_| true)) {
            self.in_game[self.color()] = false;
            self.turn += 1;
        }
    }

    pub fn after(&self, chosen: Move) -> Position {
        let mut next = self.clone();
        next.play(chosen);
        next
    }
}

// ---- Lines ----

/// In "MOVE|x:7;y:0", field(line, "x") is "7". A missing field is "".
pub fn field<'a>(line: &'a str, key: &str) -> &'a str {
    let mut pairs = line.split(['|', ';']).filter_map(|pair| pair.split_once(':'));
    pairs.find(|pair| pair.0 == key).unwrap_or_default().1
}

impl Move {
    pub fn line(self) -> String {
        match self.parts() {
            None => "MOVE|skip:true".to_string(),
            Some((pose, x, y)) => format!(
                "MOVE|kind:{};rotation:{};isFlipped:{};x:{x};y:{y}",
                SHAPES[pose.kind].0, ROTATIONS[pose.rotation], pose.is_flipped
            ),
        }
    }
}

impl Position {
    /// Give it every line that you read. It ignores those that are no part of a state.
    pub fn read_line(&mut self, line: &str) {
        let number = |key| field(line, key).parse::<usize>().expect("a number");
        let kind_named = |name| SHAPES.iter().position(|shape| shape.0 == name);
        if line.starts_with("CURRENT|") {
            *self = Position { turn: number("turn"), ..Position::default() };
        } else if line.starts_with("TURN|") {
            self.start_piece = kind_named(field(line, "startPiece")).expect("a piece");
        } else if line.starts_with("ROW|") {
            for (x, cell) in field(line, "cells").chars().enumerate() {
                if let Some(color) = "BYRG".find(cell) {
                    self.covered[color][number("y")] |= 1 << x;
                }
            }
        } else if line.starts_with("COLOR|") {
            let color = COLORS.iter().position(|&name| name == field(line, "color"));
            let color = color.expect("a colour");
            self.points[color] = number("score") as i32;
            self.in_game[color] = field(line, "inGame") == "true";
            for kind in field(line, "pieces").split(',').filter_map(kind_named) {
                self.hand[color] |= 1 << kind;
            }
        }
    }

    /// The answer to RULES_REQUEST, which only `turnwire check --rules` sends.
    pub fn rules_answer(&self) -> String {
        let mut answer = String::new();
        for legal in self.legal_moves() {
            let next = self.after(legal);
            let mut cells = ['.'; SIZE * SIZE];
            for (rows, letter) in next.covered.iter().zip("BYRG".chars()) {
                for y in 0..SIZE {
                    bits_in(rows[y]).for_each(|x| cells[y * SIZE + x] = letter);
                }
            }
            let pieces: Vec<_> = bits_in(next.hand[self.color()]).map(|k| SHAPES[k].0).collect();
            answer += &format!(
                "{};turn:{};over:{};scores:{},{};cells:{};pieces:{}\n",
                legal.line().replace("MOVE|", "LEGAL|"),
                next.turn,
                next.is_over(),
                next.score(0),
                next.score(1),
                String::from_iter(cells),
                pieces.join(",")
            );
        }
        answer + "RULES_END|"
    }
}
