// A starter bot. It plays every game whose legal moves turnwire lists.
//
// Build:      cc -O2 -o bot bot.c        (Windows: gcc -O2 -o bot.exe bot.c -lws2_32)
// Play:       turnwire play blokus -- ./bot
// Over TCP:   xml_proxy --pp 14000 --engine blokus    and then    ./bot --gateway 14000
//
// stdout is for moves only. For your own messages: fprintf(stderr, "hello\n");

#include "gateway.h" // read_line, write_line, and field(line, "x") for the 7 in MOVE|x:7;y:0

// The same seed gives the same moves, so a game can be replayed. A match sets its own.
#define SEED (getenv("TURNWIRE_SEED") ? atoi(getenv("TURNWIRE_SEED")) : 1)
#define SIZE 20

typedef struct {
    char **items;
    int count, capacity;
} Lines;

typedef struct {
    int turn, rows;
    char board[SIZE][SIZE + 1]; // Blokus: board[y][x] is '.', 'B', 'Y', 'R' or 'G'
    Lines lines;                // all that the state says, such as the pieces left
} State;

// Returns the number of the move to play, from 0.
static int choose_move(const State *state, const Lines *moves) {
    // YOUR IDEA GOES HERE. For now, any legal move will do.
    int mixed = (SEED % 32749 + state->turn) * 7919 % 32749; // unlike rand(), the same everywhere
    return mixed * mixed % 32749 % moves->count;
}

static void add(Lines *lines, const char *line) {
    if (lines->count == lines->capacity) {
        lines->capacity = 2 * lines->capacity + 64;
        lines->items = resize(lines->items, lines->capacity * sizeof(char *));
    }
    lines->items[lines->count++] = strcpy(resize(NULL, strlen(line) + 1), line);
}

static void clear(Lines *lines) {
    while (lines->count > 0) free(lines->items[--lines->count]);
}

static void read_state(State *state, const char *line) {
    add(&state->lines, line);
    if (starts_with(line, "CURRENT|")) state->turn = atoi(field(line, "turn"));
    if (starts_with(line, "ROW|") && state->rows < SIZE)
        strncpy(state->board[state->rows++], field(line, "cells"), SIZE);
}

int main(int argc, char **argv) {
    static State state;
    static Lines moves;
    enum { OUTSIDE, IN_STATE, IN_MOVES } block = OUTSIDE;
    if (argc > 2 && strcmp(argv[1], "--gateway") == 0) connect_to_gateway(atoi(argv[2]));
    const char *line;
    while ((line = read_line()) && strcmp(line, "END|Game") != 0) {
        if (strcmp(line, "BEGIN|GameState") == 0) {
            clear(&state.lines);
            state.rows = 0;
            block = IN_STATE;
        } else if (strcmp(line, "BEGIN|LegalMoves") == 0) {
            clear(&moves);
            block = IN_MOVES;
        } else if (strcmp(line, "END|GameState") == 0 || strcmp(line, "END|LegalMoves") == 0) {
            block = OUTSIDE;
        } else if (block == IN_STATE) {
            read_state(&state, line);
        } else if (block == IN_MOVES && starts_with(line, "MOVE|")) {
            add(&moves, line);
        } else if (starts_with(line, "ERROR|")) {
            fprintf(stderr, "bot: %s\n", field(line, "message"));
        } else if (starts_with(line, "MOVE_REQUEST|")) {
            if (moves.count == 0) give_up("I need a list of legal moves, and got none");
            int chosen = choose_move(&state, &moves);
            write_line(moves.items[chosen]);
            if (moves.count > 1) { // if the move is refused, we are asked again and try another
                free(moves.items[chosen]);
                moves.items[chosen] = moves.items[--moves.count];
            }
        }
    }
    return 0;
}
