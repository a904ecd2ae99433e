// A Blokus bot that searches ahead for as long as its time limit allows. The rules are in blokus.h.
//
// Build:      c++ -O2 -o bot bot.cpp     (Windows: g++ -O2 -o bot.exe bot.cpp -lws2_32)
// Play:       turnwire play blokus -- ./bot
// Repeatable: turnwire play blokus --seed 1 -- ./bot --depth 3    (then it ignores the clock)
// Over TCP:   xml_proxy --pp 14000 --engine blokus    and then    ./bot --gateway 14000
//
// stdout is for moves only. For your own messages: std::cerr << "hello\n";

#include <algorithm>
#include <chrono>
#include <iostream>
#include <string>
#include <vector>

#include "blokus.h"

using Clock = std::chrono::steady_clock;

const size_t WIDTH = 8; // how many moves of a position are followed up
const int MAX_DEPTH = 30, HUGE_VALUE = 1000000;

unsigned long seed = 1; // decides between equal moves; a match sets TURNWIRE_SEED
int fixed_depth = 0;    // 0 means: as deep as the time allows
Clock::time_point deadline;

// How many squares lie within three steps of the colour's corners.
int territory(const Position &p, int color) {
    uint32_t usable[BOARD_SIZE], area[BOARD_SIZE + 1] = {};
    find_room(&p, color, usable, area);
    for (int step = 0; step < 3; step++) {
        uint32_t above = 0;
        for (int y = 0; y < BOARD_SIZE; y++) {
            uint32_t row = area[y];
            area[y] = usable[y] & (row | row << 1 | row >> 1 | above | area[y + 1]);
            above = row;
        }
    }
    int count = 0;
    for (uint32_t row : area) count += count_bits(row);
    return count;
}

// How good the position is for the team. More is better.
int evaluate(const Position &p, int team) {
    // YOUR IDEA GOES HERE. For now, points count, and so does room for more pieces.
    int value = 0;
    for (int color = 0; color < 4; color++) {
        int worth = 5 * p.points[color];
        if (!is_over(&p) && p.in_game >> color & 1) worth += territory(p, color);
        value += color % 2 == team ? worth : -worth;
    }
    return value;
}

bool is_late() { return !fixed_depth && Clock::now() > deadline; }

Position after(Position p, Move move) {
    play(&p, move);
    return p;
}

struct Choice {
    Move move;
    int value;
};

// There can be hundreds of moves, so keep those that look best at once, the best first.
std::vector<Choice> promising_moves(const Position &p) {
    Move moves[MAX_MOVES];
    int count = legal_moves(&p, moves);
    std::vector<Choice> choices;
    for (int i = 0; i < count; i++) {
        Move move = moves[(seed % 10007 * 7919 + i) % count];
        choices.push_back({move, evaluate(after(p, move), team_to_move(&p))});
    }
    std::stable_sort(choices.begin(), choices.end(),
                     [](Choice a, Choice b) { return a.value > b.value; });
    if (choices.size() > WIDTH) choices.resize(WIDTH);
    return choices;
}

// The best choice for the team to move, looking `depth` moves ahead (negamax with alpha-beta).
Choice search(const Position &p, int depth, int alpha = -HUGE_VALUE, int beta = HUGE_VALUE) {
    std::vector<Choice> choices = promising_moves(p);
    if (choices.empty()) return {SKIP, evaluate(p, team_to_move(&p))};
    if (depth == 1) return choices[0];
    Choice best = {SKIP, -HUGE_VALUE};
    for (Choice choice : choices) {
        if (alpha >= beta || is_late()) break;
        Position next = after(p, choice.move);
        // A colour that is out is passed over, so a team can move twice running.
        choice.value = team_to_move(&next) == team_to_move(&p)
                           ? search(next, depth - 1, alpha, beta).value
                           : -search(next, depth - 1, -beta, -alpha).value;
        if (choice.value > best.value) best = choice;
        if (best.value > alpha) alpha = best.value;
    }
    return best;
}

// Searches deeper and deeper, and plays the result of the last search that ended in time.
Move choose_move(const Position &p, int time_limit) {
    if (fixed_depth) return search(p, fixed_depth).move;
    // The rest is for the network.
    deadline = Clock::now() + std::chrono::milliseconds(time_limit * 3 / 4 - 100);
    Move move = search(p, 1).move;
    for (int depth = 2; depth <= MAX_DEPTH && !is_late(); depth++) {
        Move deeper = search(p, depth).move;
        if (!is_late()) move = deeper;
    }
    return move;
}

int main(int argc, char **argv) {
    if (const char *text = getenv("TURNWIRE_SEED")) seed = strtoul(text, nullptr, 10);
    for (int i = 1; i + 1 < argc; i++) {
        if (std::string(argv[i]) == "--gateway") connect_to_gateway(atoi(argv[i + 1]));
        if (std::string(argv[i]) == "--depth") fixed_depth = atoi(argv[i + 1]);
    }
    Position position = {};
    int time_limit = 2000; // in milliseconds
    bool has_moved = false;
    while (const char *line = read_line()) {
        if (std::string(line) == "END|Game") {
            break;
        } else if (starts_with(line, "WELCOME|")) {
            if (std::string(field(line, "game")) != "blokus") give_up("I play only blokus");
            if (*field(line, "timeLimit")) time_limit = atoi(field(line, "timeLimit"));
        } else if (starts_with(line, "MOVE_REQUEST|")) {
            // Starting this program may have used up the time for the first move.
            write_line(move_line(choose_move(position, has_moved ? time_limit : 0)));
            has_moved = true;
        } else if (starts_with(line, "RULES_REQUEST|")) {
            answer_rules_request(&position);
        } else if (starts_with(line, "ERROR|")) {
            std::cerr << "bot: " << field(line, "message") << "\n";
        } else {
            read_state_line(&position, line);
        }
    }
}
