// The rules of Blokus, for C and C++. After a change, test them:
//
//     turnwire check blokus --rules -- ./bot
//
//   read_state_line(&position, line)   fills a Position from the lines of a state
//   legal_moves(&position, moves)      lists the moves, and returns how many there are
//   play(&position, move)              makes a move; to look ahead, play it on a copy
//   color_to_move, team_to_move, is_over, team_score, find_room, move_line
//
// Colours are 0 to 3 for BLUE, YELLOW, RED and GREEN. Teams are 0 (ONE) and 1 (TWO), so a colour's
// team is color % 2. A row of the board is one integer, in which bit x stands for column x.

#pragma once

#include <stdint.h>

#include "gateway.h"

enum { BOARD_SIZE = 20, FULL_ROW = (1 << BOARD_SIZE) - 1, ROW_ENDS = 1 | 1 << (BOARD_SIZE - 1) };
enum { KINDS = 21, ALL_KINDS = (1 << KINDS) - 1, MONO = 0, LAST_TURN = 96, MAX_MOVES = 8192 };

static const char *const COLOR_NAMES[4] = {"BLUE", "YELLOW", "RED", "GREEN"};
static const char *const ROTATIONS[4] = {"NONE", "RIGHT", "MIRROR", "LEFT"};
static const struct {
    const char *name, *rows;
} SHAPES[KINDS] = {
    {"MONO", "#"},              {"DOMINO", "##"},           {"TRIO_L", "#./##"},
    {"TRIO_I", "#/#/#"},        {"TETRO_O", "##/##"},       {"TETRO_T", "###/.#."},
    {"TETRO_I", "#/#/#/#"},     {"TETRO_L", "#./#./##"},    {"TETRO_Z", "##./.##"},
    {"PENTO_L", "#./#./#./##"}, {"PENTO_T", "###/.#./.#."}, {"PENTO_V", "#../#../###"},
    {"PENTO_S", ".###/##.."},   {"PENTO_Z", "##./.#./.##"}, {"PENTO_I", "#/#/#/#/#"},
    {"PENTO_P", "##/##/#."},    {"PENTO_W", "#../##./.##"}, {"PENTO_U", "#.#/###"},
    {"PENTO_R", "..#/###/.#."}, {"PENTO_X", ".#./###/.#."}, {"PENTO_Y", ".#/##/.#/.#"},
};

typedef struct {
    uint32_t covered[4][BOARD_SIZE]; // covered[color][y] >> x & 1
    uint32_t hand[4];                // hand[color] >> kind & 1: that piece is not laid yet
    int points[4];
    int in_game;                     // in_game >> color & 1
    int turn, start_piece;
} Position;

// One way to turn a piece, with the squares that it then covers.
typedef struct {
    int kind, rotation, is_flipped, size, xs[5], ys[5];
} Pose;

// pose << 10 | y << 5 | x, with the top left of the pose's bounding box; or SKIP.
typedef int Move;
enum { SKIP = -1 };

// ---- Tables, made once ----
//
// Each new piece covers a "corner": a square that touches its colour diagonally. There are 91
// poses, and 414 "placements": a pose with one of its squares chosen to lie on the corner. A set of
// placements is 414 bits. Whether one fits depends only on the 9 x 9 squares around the corner, so
// nine look-ups, one for each row, rule out all that do not.

enum { POSES = 91, PLACEMENTS = 414, WORDS = 7, REACH = 4, WINDOW = 2 * REACH + 1 };

typedef struct {
    int pose_count, placement_count;
    Pose poses[POSES];
    Move moves[PLACEMENTS];                    // add the corner's y << 5 | x
    uint64_t of_kind[KINDS][WORDS];            // the placements of each piece
    uint64_t hits[WINDOW][1 << WINDOW][WORDS]; // [row][squares]: those that cover any of them
} Tables;

static inline Pose make_pose(int kind, int rotation, int is_flipped) {
    Pose pose = {kind, rotation, is_flipped, 0, {0}, {0}};
    int column = 0, row = 0, left = 9, top = 9;
    for (const char *mark = SHAPES[kind].rows; *mark; mark++, column++) {
        if (*mark == '/') row++, column = -1;
        if (*mark != '#') continue;
        int x = column, y = row;
        for (int turns = 0; turns < rotation; turns++) { // a quarter turn clockwise
            int old_x = x;
            x = -y, y = old_x;
        }
        if (is_flipped) x = -x;
        if (x < left) left = x;
        if (y < top) top = y;
        pose.xs[pose.size] = x, pose.ys[pose.size++] = y;
    }
    for (int i = 0; i < pose.size; i++) pose.xs[i] -= left, pose.ys[i] -= top;
    return pose;
}

static inline int outline(const Pose *pose) {
    int bits = 0;
    for (int i = 0; i < pose->size; i++) bits |= 1 << (5 * pose->ys[i] + pose->xs[i]);
    return bits;
}

static inline void add_pose(Tables *t, Pose pose) {
    for (int i = 0; i < t->pose_count; i++)
        if (outline(&t->poses[i]) == outline(&pose)) return; // the piece is symmetric
    for (int on_corner = 0; on_corner < pose.size; on_corner++) {
        int number = t->placement_count++, x = pose.xs[on_corner], y = pose.ys[on_corner];
        uint64_t bit = (uint64_t)1 << number % 64;
        t->moves[number] = (t->pose_count << 10) - (y << 5) - x;
        t->of_kind[pose.kind][number / 64] |= bit;
        for (int i = 0; i < pose.size; i++)
            t->hits[REACH + pose.ys[i] - y][1 << (REACH + pose.xs[i] - x)][number / 64] |= bit;
    }
    t->poses[t->pose_count++] = pose;
}

static inline void fill_tables(Tables *t) {
    for (int kind = 0; kind < KINDS; kind++)
        for (int way = 0; way < 8; way++) add_pose(t, make_pose(kind, way % 4, way / 4));
    for (int row = 0; row < WINDOW; row++)
        for (int squares = 1; squares < 1 << WINDOW; squares++) {
            int lowest = squares & -squares;
            const uint64_t *one = t->hits[row][lowest], *rest = t->hits[row][squares - lowest];
            for (int w = 0; w < WORDS; w++) t->hits[row][squares][w] = one[w] | rest[w];
        }
}

// With threads, call this once before you start them.
static inline const Tables *tables(void) {
    static Tables t;
    if (t.pose_count == 0) fill_tables(&t);
    return &t;
}

static inline int count_bits(uint32_t bits) {
    bits -= bits >> 1 & 0x55555555; // the sums of each two bits, then of four, then of eight
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return (int)(((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24);
}

// The number of the lowest bit that is set.
static inline int lowest_bit(uint64_t bits) {
#ifdef __GNUC__
    return __builtin_ctzll(bits);
#else
    uint64_t below = ~bits & (bits - 1);
    return count_bits((uint32_t)below) + count_bits((uint32_t)(below >> 32));
#endif
}

// ---- The rules ----

static inline int color_to_move(const Position *p) { return p->turn % 4; }
static inline int team_to_move(const Position *p) { return p->turn % 2; }
static inline int is_over(const Position *p) { return p->turn >= LAST_TURN || !p->in_game; }
static inline int has_begun(const Position *p, int color) { return p->hand[color] != ALL_KINDS; }
static inline int team_score(const Position *p, int team) {
    return p->points[team] + p->points[team + 2];
}

// For each row, the squares that a colour may cover, and those of which it must cover one.
static inline void find_room(const Position *p, int color, uint32_t *usable, uint32_t *corners) {
    const uint32_t *own = p->covered[color];
    for (int y = 0; y < BOARD_SIZE; y++) {
        uint32_t taken = p->covered[0][y] | p->covered[1][y] | p->covered[2][y] | p->covered[3][y];
        uint32_t vertical = (y > 0 ? own[y - 1] : 0) | (y < BOARD_SIZE - 1 ? own[y + 1] : 0);
        usable[y] = FULL_ROW & ~(taken | vertical | own[y] << 1 | own[y] >> 1);
        corners[y] = usable[y] & (vertical << 1 | vertical >> 1);
    }
    if (has_begun(p, color)) return;
    for (int y = 0; y < BOARD_SIZE; y++) // the first piece covers a square at the edge
        corners[y] = usable[y] & (y == 0 || y == BOARD_SIZE - 1 ? FULL_ROW : ROW_ENDS);
}

// Lists the ways to lay a piece for the colour to move, up to `most` of them.
static inline int list_placements(const Position *p, Move *moves, int most) {
    const Tables *t = tables();
    int color = color_to_move(p), count = 0;
    uint32_t usable[BOARD_SIZE], corners[BOARD_SIZE];
    find_room(p, color, usable, corners);

    uint32_t blocked[BOARD_SIZE + 2 * REACH]; // the board with a margin of REACH on each side
    memset(blocked, 0xff, sizeof blocked);
    for (int y = 0; y < BOARD_SIZE; y++) blocked[y + REACH] = ~(usable[y] << REACH);

    uint64_t in_hand[WORDS] = {0};
    uint32_t kinds = has_begun(p, color) ? p->hand[color] : 1u << p->start_piece;
    for (; kinds; kinds &= kinds - 1)
        for (int w = 0; w < WORDS; w++) in_hand[w] |= t->of_kind[lowest_bit(kinds)][w];

    for (int y = 0; y < BOARD_SIZE; y++)
        for (uint32_t rest = corners[y]; rest; rest &= rest - 1) {
            int x = lowest_bit(rest);
            uint64_t ruled_out[WORDS] = {0};
            for (int row = 0; row < WINDOW; row++) {
                const uint64_t *hits = t->hits[row][blocked[y + row] >> x & ((1 << WINDOW) - 1)];
                for (int w = 0; w < WORDS; w++) ruled_out[w] |= hits[w];
            }
            for (int w = 0; w < WORDS; w++)
                for (uint64_t fits = in_hand[w] & ~ruled_out[w]; fits; fits &= fits - 1) {
                    moves[count++] = t->moves[64 * w + lowest_bit(fits)] + (y << 5 | x);
                    if (count == most) return count;
                }
            blocked[y + REACH] |= 1u << (x + REACH); // or a move on two corners would come twice
        }
    return count;
}

// `moves` needs room for MAX_MOVES. SKIP comes last, where it is allowed.
static inline int legal_moves(const Position *p, Move *moves) {
    if (is_over(p)) return 0;
    int count = list_placements(p, moves, MAX_MOVES - 1);
    if (has_begun(p, color_to_move(p))) moves[count++] = SKIP;
    return count;
}

static inline const Pose *pose_of(Move move) { return &tables()->poses[move >> 10]; }
static inline int x_of(Move move) { return move & 31; }
static inline int y_of(Move move) { return move >> 5 & 31; }

// The move must be legal. A colour that can lay nothing is passed over, and is out for good.
static inline void play(Position *p, Move move) {
    if (move != SKIP) {
        const Pose *pose = pose_of(move);
        int color = color_to_move(p);
        for (int i = 0; i < pose->size; i++)
            p->covered[color][y_of(move) + pose->ys[i]] |= 1u << (x_of(move) + pose->xs[i]);
        p->hand[color] &= ~(1u << pose->kind);
        p->points[color] += pose->size;
        if (p->hand[color] == 0) p->points[color] += pose->kind == MONO ? 20 : 15;
    }
    for (p->turn++; !is_over(p); p->turn++) {
        Move any;
        if (p->in_game >> color_to_move(p) & 1 && list_placements(p, &any, 1)) return;
        p->in_game &= ~(1 << color_to_move(p));
    }
}

// ---- Lines ----

// Give it every line that you read. It ignores those that are no part of a state.
static inline void read_state_line(Position *p, const char *line) {
    if (starts_with(line, "CURRENT|")) {
        memset(p, 0, sizeof *p);
        p->turn = atoi(field(line, "turn"));
    } else if (starts_with(line, "TURN|")) {
        for (int kind = 0; kind < KINDS; kind++)
            if (strcmp(field(line, "startPiece"), SHAPES[kind].name) == 0) p->start_piece = kind;
    } else if (starts_with(line, "ROW|")) {
        int y = atoi(field(line, "y"));
        const char *cells = field(line, "cells");
        for (int x = 0; cells[x]; x++)
            for (int color = 0; color < 4; color++)
                if (cells[x] == COLOR_NAMES[color][0]) p->covered[color][y] |= 1u << x;
    } else if (starts_with(line, "COLOR|")) {
        for (int color = 0; color < 4; color++) {
            if (strcmp(field(line, "color"), COLOR_NAMES[color]) != 0) continue;
            p->points[color] = atoi(field(line, "score"));
            if (strcmp(field(line, "inGame"), "true") == 0) p->in_game |= 1 << color;
            const char *pieces = field(line, "pieces"); // no name is a part of another
            for (int kind = 0; kind < KINDS; kind++)
                if (strstr(pieces, SHAPES[kind].name)) p->hand[color] |= 1u << kind;
        }
    }
}

// The text is valid until the next call.
static inline const char *move_line(Move move) {
    static char line[96];
    if (move == SKIP) return "MOVE|skip:true";
    const Pose *pose = pose_of(move);
    snprintf(line, sizeof line, "MOVE|kind:%s;rotation:%s;isFlipped:%s;x:%d;y:%d",
             SHAPES[pose->kind].name, ROTATIONS[pose->rotation],
             pose->is_flipped ? "true" : "false", x_of(move), y_of(move));
    return line;
}

// The answer to RULES_REQUEST, which only `turnwire check --rules` sends, and always on stdin.
static inline void answer_rules_request(const Position *p) {
    Move moves[MAX_MOVES];
    int count = legal_moves(p, moves);
    for (int i = 0; i < count; i++) {
        Position next = *p;
        play(&next, moves[i]);
        char cells[BOARD_SIZE * BOARD_SIZE + 1] = {0};
        for (int square = 0; square < BOARD_SIZE * BOARD_SIZE; square++) {
            cells[square] = '.';
            for (int color = 0; color < 4; color++)
                if (next.covered[color][square / BOARD_SIZE] >> square % BOARD_SIZE & 1)
                    cells[square] = COLOR_NAMES[color][0];
        }
        printf("LEGAL|%s;turn:%d;over:%s;scores:%d,%d;cells:%s;pieces:",
               move_line(moves[i]) + strlen("MOVE|"), next.turn, is_over(&next) ? "true" : "false",
               team_score(&next, 0), team_score(&next, 1), cells);
        for (uint32_t rest = next.hand[color_to_move(p)]; rest; rest &= rest - 1)
            printf("%s%s", SHAPES[lowest_bit(rest)].name, rest & (rest - 1) ? "," : "");
        printf("\n");
    }
    write_line("RULES_END|");
}
