// A Blokus bot that searches ahead for as long as its time limit allows. The rules are in blokus.h.
//
// Build:      cc -O2 -o bot bot.c        (Windows: gcc -O2 -o bot.exe bot.c -lws2_32)
// Play:       turnwire play blokus -- ./bot
// Repeatable: turnwire play blokus --seed 1 -- ./bot --depth 3    (then it ignores the clock)
// Over TCP:   xml_proxy --pp 14000 --engine blokus    and then    ./bot --gateway 14000
//
// stdout is for moves only. For your own messages: fprintf(stderr, "hello\n");

#include <time.h>

#include "blokus.h"

enum { WIDTH = 8, MAX_DEPTH = 30, HUGE_VALUE = 1000000 }; // WIDTH moves are followed up

static unsigned long seed = 1; // decides between equal moves; a match sets TURNWIRE_SEED
static int fixed_depth;        // 0 means: as deep as the time allows
static double deadline;

// How many squares lie within three steps of the colour's corners.
static int territory(const Position *p, int color) {
    uint32_t usable[BOARD_SIZE], area[BOARD_SIZE + 1] = {0};
    find_room(p, color, usable, area);
    for (int step = 0; step < 3; step++) {
        uint32_t above = 0;
        for (int y = 0; y < BOARD_SIZE; y++) {
            uint32_t row = area[y];
            area[y] = usable[y] & (row | row << 1 | row >> 1 | above | area[y + 1]);
            above = row;
        }
    }
    int count = 0;
    for (int y = 0; y < BOARD_SIZE; y++) count += count_bits(area[y]);
    return count;
}

// How good the position is for the team. More is better.
static int evaluate(const Position *p, int team) {
    // YOUR IDEA GOES HERE. For now, points count, and so does room for more pieces.
    int value = 0;
    for (int color = 0; color < 4; color++) {
        int worth = 5 * p->points[color];
        if (!is_over(p) && p->in_game >> color & 1) worth += territory(p, color);
        value += color % 2 == team ? worth : -worth;
    }
    return value;
}

static double milliseconds(void) {
#ifdef _WIN32
    return 1000.0 * clock() / CLOCKS_PER_SEC; // on Windows, this is the time on the wall
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1000.0 * now.tv_sec + now.tv_nsec / 1e6;
#endif
}

static int is_late(void) { return !fixed_depth && milliseconds() > deadline; }

typedef struct {
    Move move;
    int value;
} Choice;

// There can be hundreds of moves, so keep those that look best at once, the best first.
static int promising_moves(const Position *p, Choice best[WIDTH + 1]) {
    Move moves[MAX_MOVES];
    int count = legal_moves(p, moves), kept = 0;
    for (int i = 0; i < count; i++) {
        Move move = moves[(seed % 10007 * 7919 + i) % count];
        Position next = *p;
        play(&next, move);
        Choice choice = {move, evaluate(&next, team_to_move(p))};
        int at = kept;
        for (; at > 0 && best[at - 1].value < choice.value; at--) best[at] = best[at - 1];
        best[at] = choice;
        if (kept < WIDTH) kept++;
    }
    return kept;
}

// The best choice for the team to move, looking `depth` moves ahead (negamax with alpha-beta).
static Choice search(const Position *p, int depth, int alpha, int beta) {
    Choice choices[WIDTH + 1], best = {SKIP, -HUGE_VALUE};
    int count = promising_moves(p, choices);
    if (count == 0) best.value = evaluate(p, team_to_move(p));
    if (count > 0 && depth == 1) return choices[0];
    for (int i = 0; i < count && alpha < beta && !is_late(); i++) {
        Position next = *p;
        play(&next, choices[i].move);
        // A colour that is out is passed over, so a team can move twice running.
        choices[i].value = team_to_move(&next) == team_to_move(p)
                               ? search(&next, depth - 1, alpha, beta).value
                               : -search(&next, depth - 1, -beta, -alpha).value;
        if (choices[i].value > best.value) best = choices[i];
        if (best.value > alpha) alpha = best.value;
    }
    return best;
}

// Searches deeper and deeper, and plays the result of the last search that ended in time.
static Move choose_move(const Position *p, int time_limit) {
    if (fixed_depth) return search(p, fixed_depth, -HUGE_VALUE, HUGE_VALUE).move;
    deadline = milliseconds() + 0.75 * time_limit - 100; // the rest is for the network
    Move move = search(p, 1, -HUGE_VALUE, HUGE_VALUE).move;
    for (int depth = 2; depth <= MAX_DEPTH && !is_late(); depth++) {
        Move deeper = search(p, depth, -HUGE_VALUE, HUGE_VALUE).move;
        if (!is_late()) move = deeper;
    }
    return move;
}

int main(int argc, char **argv) {
    if (getenv("TURNWIRE_SEED")) seed = strtoul(getenv("TURNWIRE_SEED"), NULL, 10);
    for (int i = 1; i + 1 < argc; i++) {
        if (strcmp(argv[i], "--gateway") == 0) connect_to_gateway(atoi(argv[i + 1]));
        if (strcmp(argv[i], "--depth") == 0) fixed_depth = atoi(argv[i + 1]);
    }
    static Position position;
    int time_limit = 2000, has_moved = 0; // the limit is in milliseconds
    const char *line;
    while ((line = read_line()) && strcmp(line, "END|Game") != 0) {
        if (starts_with(line, "WELCOME|")) {
            if (strcmp(field(line, "game"), "blokus") != 0) give_up("I play only blokus");
            if (*field(line, "timeLimit")) time_limit = atoi(field(line, "timeLimit"));
        } else if (starts_with(line, "MOVE_REQUEST|")) {
            // Starting this program may have used up the time for the first move.
            write_line(move_line(choose_move(&position, has_moved ? time_limit : 0)));
            has_moved = 1;
        } else if (starts_with(line, "RULES_REQUEST|")) {
            answer_rules_request(&position);
        } else if (starts_with(line, "ERROR|")) {
            fprintf(stderr, "bot: %s\n", field(line, "message"));
        } else {
            read_state_line(&position, line);
        }
    }
    return 0;
}
