// A starter bot. It plays every game whose legal moves turnwire lists.
//
// Build:      c++ -O2 -o bot bot.cpp     (Windows: g++ -O2 -o bot.exe bot.cpp -lws2_32)
// Play:       turnwire play blokus -- ./bot
// Over TCP:   xml_proxy --pp 14000 --engine blokus    and then    ./bot --gateway 14000
//
// stdout is for moves only. For your own messages: std::cerr << "hello\n";

#include <iostream>
#include <random>
#include <string>
#include <vector>

#include "gateway.h"

// The same seed gives the same moves, so a game can be replayed. A match sets its own.
const unsigned SEED = getenv("TURNWIRE_SEED") ? atoi(getenv("TURNWIRE_SEED")) : 1;

// For "MOVE|x:7;y:0", line.is("MOVE") is true and line["x"] is "7".
struct Line {
    std::string text;

    bool is(const std::string &kind) const { return text.rfind(kind + "|", 0) == 0; }
    std::string operator[](const char *key) const { return field(text.c_str(), key); }
};

struct State {
    int turn = 0;
    std::vector<std::string> board; // Blokus: board[y][x] is '.', 'B', 'Y', 'R' or 'G'
    std::vector<Line> lines;        // all that the state says, such as the pieces left

    void read(const Line &line) {
        lines.push_back(line);
        if (line.is("CURRENT")) turn = atoi(line["turn"].c_str());
        if (line.is("ROW")) board.push_back(line["cells"]);
    }
};

// Returns the number of the move to play, from 0.
size_t choose_move(const State &state, const std::vector<Line> &moves) {
    // YOUR IDEA GOES HERE. For now, any legal move will do.
    std::mt19937 dice(SEED + state.turn);
    return dice() % moves.size();
}

int main(int argc, char **argv) {
    if (argc > 2 && strcmp(argv[1], "--gateway") == 0) connect_to_gateway(atoi(argv[2]));
    State state;
    std::vector<Line> moves;
    std::string block;
    while (const char *text = read_line()) {
        Line line = {text};
        if (line.text == "END|Game") {
            break;
        } else if (line.text == "BEGIN|GameState") {
            state = State();
            block = "GameState";
        } else if (line.text == "BEGIN|LegalMoves") {
            moves.clear();
            block = "LegalMoves";
        } else if (line.text == "END|" + block) {
            block = "";
        } else if (block == "GameState") {
            state.read(line);
        } else if (block == "LegalMoves" && line.is("MOVE")) {
            moves.push_back(line);
        } else if (line.is("ERROR")) {
            std::cerr << "bot: " << line["message"] << "\n";
        } else if (line.is("MOVE_REQUEST")) {
            if (moves.empty()) give_up("I need a list of legal moves, and got none");
            size_t chosen = choose_move(state, moves);
            write_line(moves[chosen].text.c_str());
            // If the move is refused, we are asked again and try another.
            if (moves.size() > 1) moves.erase(moves.begin() + chosen);
        }
    }
}
