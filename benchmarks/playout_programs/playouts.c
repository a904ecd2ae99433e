// Plays as many random games as its argument says from each state on stdin, and counts the moves.

#include "blokus.h"

int main(int argc, char **argv) {
    static Position start;
    static Move moves[MAX_MOVES];
    uint32_t dice = 1;
    long played = 0;
    for (const char *line; (line = read_line());) {
        read_state_line(&start, line);
        if (strcmp(line, "END|GameState") != 0) continue;
        for (int game = atoi(argv[1]); game > 0; game--)
            for (Position p = start; !is_over(&p); played++) {
                int count = legal_moves(&p, moves);
                count -= moves[count - 1] == SKIP;
                dice = dice * 1664525 + 1013904223;
                play(&p, moves[(dice >> 8) % count]);
            }
    }
    printf("%ld\n", played);
    return 0;
}
