// The rules of Blokus; an object of this class is a position. After a change, test them:
//
//     turnwire check blokus --rules -- java Bot
//
//   position.readLine(line)             fills it from the lines of a state
//   position.legalMoves()               lists the moves; listMoves reuses an array
//   position.play(move), .after(move)   makes a move, in place or on a copy
//   color, team, isOver, score, findRoom, moveLine
//
// Colours are 0 to 3 for BLUE, YELLOW, RED and GREEN. Teams are 0 (ONE) and 1 (TWO), so a colour's
// team is color % 2. A row of the board is one int, in which bit x stands for column x.
// A move is the int pose << 10 | y << 5 | x, with the top left of the pose's bounding box; or SKIP.

import java.util.*;

public final class Blokus {
    static final int SIZE = 20, FULL_ROW = (1 << SIZE) - 1, ROW_ENDS = 1 | 1 << (SIZE - 1);
    static final int KINDS = 21, ALL_KINDS = (1 << KINDS) - 1, MONO = 0;
    static final int LAST_TURN = 96, SKIP = -1, MAX_MOVES = 8192;

    static final List<String> COLORS = List.of("BLUE", "YELLOW", "RED", "GREEN");
    static final List<String> ROTATIONS = List.of("NONE", "RIGHT", "MIRROR", "LEFT");
    static final String[][] SHAPES = {
        {"MONO", "#"},              {"DOMINO", "##"},           {"TRIO_L", "#./##"},
        {"TRIO_I", "#/#/#"},        {"TETRO_O", "##/##"},       {"TETRO_T", "###/.#."},
        {"TETRO_I", "#/#/#/#"},     {"TETRO_L", "#./#./##"},    {"TETRO_Z", "##./.##"},
        {"PENTO_L", "#./#./#./##"}, {"PENTO_T", "###/.#./.#."}, {"PENTO_V", "#../#../###"},
        {"PENTO_S", ".###/##.."},   {"PENTO_Z", "##./.#./.##"}, {"PENTO_I", "#/#/#/#/#"},
        {"PENTO_P", "##/##/#."},    {"PENTO_W", "#../##./.##"}, {"PENTO_U", "#.#/###"},
        {"PENTO_R", "..#/###/.#."}, {"PENTO_X", ".#./###/.#."}, {"PENTO_Y", ".#/##/.#/.#"},
    };

    int[] covered = new int[4 * SIZE]; // covered[color * SIZE + y] >> x & 1
    int[] hand = new int[4];           // hand[color] >> kind & 1: that piece is not laid yet
    int[] points = new int[4];
    int inGame;                        // inGame >> color & 1
    int turn, startPiece;

    // One way to turn a piece, with the squares that it then covers.
    static final class Pose {
        final int kind, rotation;
        final boolean isFlipped;
        final int[] xs = new int[5], ys = new int[5];
        int size, outline; // the outline has a bit for each square

        Pose(int kind, int rotation, boolean isFlipped) {
            this.kind = kind;
            this.rotation = rotation;
            this.isFlipped = isFlipped;
            String[] rows = SHAPES[kind][1].split("/");
            int left = 9, top = 9;
            for (int row = 0; row < rows.length; row++) {
                for (int column = 0; column < rows[row].length(); column++) {
                    if (rows[row].charAt(column) != '#') continue;
                    int x = column, y = row;
                    for (int turns = 0; turns < rotation; turns++) { // a quarter turn clockwise
                        int oldX = x;
                        x = -y;
                        y = oldX;
                    }
                    xs[size] = isFlipped ? -x : x;
                    ys[size] = y;
                    left = Math.min(left, xs[size]);
                    top = Math.min(top, ys[size++]);
                }
            }
            for (int i = 0; i < size; i++) {
                xs[i] -= left;
                ys[i] -= top;
                outline |= 1 << (5 * ys[i] + xs[i]);
            }
        }
    }

    // ---- Tables, made once ----
    //
    // Each new piece covers a "corner": a square that touches its colour diagonally. There are 91
    // poses, and 414 "placements": a pose with one of its squares chosen to lie on the corner. A
    // set of placements is 414 bits. Whether one fits depends only on the 9 x 9 squares around the
    // corner, so nine look-ups, one for each row, rule out all that do not.

    static final int PLACEMENTS = 414, WORDS = 7, REACH = 4, WINDOW = 2 * REACH + 1;

    static final List<Pose> POSES = new ArrayList<>();
    static final int[] MOVES = new int[PLACEMENTS];         // add the corner's y << 5 | x
    static final long[][] OF_KIND = new long[KINDS][WORDS]; // the placements of each piece
    // HITS[row << WINDOW | squares]: the placements that cover any of them
    static final long[][] HITS = new long[WINDOW << WINDOW][WORDS];

    static {
        Set<Integer> outlines = new HashSet<>();
        int number = 0;
        for (int way = 0; way < 8 * KINDS; way++) {
            Pose pose = new Pose(way / 8, way % 4, way % 8 >= 4);
            if (!outlines.add(pose.outline)) continue; // the piece is symmetric
            for (int onCorner = 0; onCorner < pose.size; onCorner++, number++) {
                int x = pose.xs[onCorner], y = pose.ys[onCorner];
                long bit = 1L << number % 64;
                MOVES[number] = (POSES.size() << 10) - (y << 5 | x);
                OF_KIND[pose.kind][number / 64] |= bit;
                for (int i = 0; i < pose.size; i++) {
                    int row = REACH + pose.ys[i] - y, square = 1 << (REACH + pose.xs[i] - x);
                    HITS[row << WINDOW | square][number / 64] |= bit;
                }
            }
            POSES.add(pose);
        }
        for (int row = 0; row < WINDOW; row++) {
            for (int squares = 1; squares < 1 << WINDOW; squares++) {
                int lowest = squares & -squares;
                addAll(HITS[row << WINDOW | squares], HITS[row << WINDOW | lowest]);
                addAll(HITS[row << WINDOW | squares], HITS[row << WINDOW | squares - lowest]);
            }
        }
    }

    static void addAll(long[] placements, long[] more) {
        for (int word = 0; word < WORDS; word++) placements[word] |= more[word];
    }

    // ---- The rules ----

    int color() { return turn % 4; }
    int team() { return turn % 2; }
    boolean isOver() { return turn >= LAST_TURN || inGame == 0; }
    boolean isInGame(int color) { return (inGame >> color & 1) != 0; }
    boolean hasBegun(int color) { return hand[color] != ALL_KINDS; }
    int score(int team) { return points[team] + points[team + 2]; }

    static Pose poseOf(int move) { return POSES.get(move >> 10); }
    static int xOf(int move) { return move & 31; }
    static int yOf(int move) { return move >> 5 & 31; }

    // For each row, the squares that a colour may cover, and those of which it must cover one.
    void findRoom(int color, int[] usable, int[] corners) {
        for (int y = 0, at = color * SIZE; y < SIZE; y++, at++) {
            int taken = covered[y] | covered[SIZE + y];
            taken |= covered[2 * SIZE + y] | covered[3 * SIZE + y];
            int vertical = (y > 0 ? covered[at - 1] : 0) | (y < SIZE - 1 ? covered[at + 1] : 0);
            usable[y] = FULL_ROW & ~(taken | vertical | covered[at] << 1 | covered[at] >> 1);
            corners[y] = usable[y] & (vertical << 1 | vertical >> 1);
        }
        if (hasBegun(color)) return;
        for (int y = 0; y < SIZE; y++) { // the first piece covers a square at the edge
            corners[y] = usable[y] & (y == 0 || y == SIZE - 1 ? FULL_ROW : ROW_ENDS);
        }
    }

    // Lists the ways to lay a piece for the colour to move, up to `most` of them.
    private int listPlacements(int[] moves, int most) {
        int[] usable = new int[SIZE], corners = new int[SIZE];
        findRoom(color(), usable, corners);

        int[] blocked = new int[SIZE + 2 * REACH]; // the board with a margin of REACH on each side
        Arrays.fill(blocked, -1);
        for (int y = 0; y < SIZE; y++) blocked[y + REACH] = ~(usable[y] << REACH);

        long[] inHand = new long[WORDS], ruledOut = new long[WORDS];
        int kinds = hasBegun(color()) ? hand[color()] : 1 << startPiece;
        for (; kinds != 0; kinds &= kinds - 1) {
            addAll(inHand, OF_KIND[Integer.numberOfTrailingZeros(kinds)]);
        }

        int count = 0;
        for (int y = 0; y < SIZE; y++) {
            for (int rest = corners[y]; rest != 0; rest &= rest - 1) {
                int x = Integer.numberOfTrailingZeros(rest);
                for (int word = 0; word < WORDS; word++) ruledOut[word] = ~inHand[word];
                for (int row = 0; row < WINDOW; row++) {
                    int squares = (blocked[y + row] >> x) & ((1 << WINDOW) - 1);
                    addAll(ruledOut, HITS[row << WINDOW | squares]);
                }
                for (int word = 0; word < WORDS; word++) {
                    for (long fits = ~ruledOut[word]; fits != 0; fits &= fits - 1) {
                        int number = 64 * word + Long.numberOfTrailingZeros(fits);
                        moves[count++] = MOVES[number] + (y << 5 | x);
                        if (count == most) return count;
                    }
                }
                blocked[y + REACH] |= 1 << (x + REACH); // or a move on two corners would come twice
            }
        }
        return count;
    }

    // Returns how many there are. `moves` needs room for MAX_MOVES. SKIP comes last, if allowed.
    int listMoves(int[] moves) {
        if (isOver()) return 0;
        int count = listPlacements(moves, MAX_MOVES - 1);
        if (hasBegun(color())) moves[count++] = SKIP;
        return count;
    }

    int[] legalMoves() {
        int[] moves = new int[MAX_MOVES];
        return Arrays.copyOf(moves, listMoves(moves));
    }

    // The move must be legal. A colour that can lay nothing is passed over, and is out for good.
    void play(int move) {
        if (move != SKIP) {
            Pose pose = poseOf(move);
            int color = color();
            for (int i = 0; i < pose.size; i++) {
                covered[color * SIZE + yOf(move) + pose.ys[i]] |= 1 << (xOf(move) + pose.xs[i]);
            }
            hand[color] &= ~(1 << pose.kind);
            points[color] += pose.size;
            if (hand[color] == 0) points[color] += pose.kind == MONO ? 20 : 15;
        }
        for (turn++; !isOver(); turn++) {
            if (isInGame(color()) && listPlacements(new int[1], 1) > 0) return;
            inGame &= ~(1 << color());
        }
    }

    Blokus copy() {
        Blokus copy = new Blokus();
        System.arraycopy(covered, 0, copy.covered, 0, covered.length);
        System.arraycopy(hand, 0, copy.hand, 0, 4);
        System.arraycopy(points, 0, copy.points, 0, 4);
        copy.inGame = inGame;
        copy.turn = turn;
        copy.startPiece = startPiece;
        return copy;
    }

    Blokus after(int move) {
        Blokus next = copy();
        next.play(move);
        return next;
    }

    // ---- Lines ----

    // In "MOVE|x:7;y:0", field(line, "x") is "7". A missing field is "".
    static String field(String line, String key) {
        for (String field : line.substring(line.indexOf('|') + 1).split(";")) {
            String[] pair = field.split(":", 2);
            if (pair.length == 2 && pair[0].equals(key)) return pair[1];
        }
        return "";
    }

    // Give it every line that you read. It ignores those that are no part of a state.
    void readLine(String line) {
        if (line.startsWith("CURRENT|")) {
            turn = Integer.parseInt(field(line, "turn"));
            covered = new int[4 * SIZE];
            hand = new int[4];
            inGame = 0;
        } else if (line.startsWith("TURN|")) {
            for (int kind = 0; kind < KINDS; kind++) {
                if (field(line, "startPiece").equals(SHAPES[kind][0])) startPiece = kind;
            }
        } else if (line.startsWith("ROW|")) {
            int y = Integer.parseInt(field(line, "y"));
            String cells = field(line, "cells");
            for (int x = 0; x < SIZE; x++) {
                int color = "BYRG".indexOf(cells.charAt(x));
                if (color >= 0) covered[color * SIZE + y] |= 1 << x;
            }
        } else if (line.startsWith("COLOR|")) {
            int color = COLORS.indexOf(field(line, "color"));
            points[color] = Integer.parseInt(field(line, "score"));
            if (field(line, "inGame").equals("true")) inGame |= 1 << color;
            List<String> pieces = List.of(field(line, "pieces").split(","));
            for (int kind = 0; kind < KINDS; kind++) {
                if (pieces.contains(SHAPES[kind][0])) hand[color] |= 1 << kind;
            }
        }
    }

    // The first + of two strings can take 50 ms, which the first move may not have.
    static String moveLine(int move) {
        if (move == SKIP) return "MOVE|skip:true";
        Pose pose = poseOf(move);
        return new StringBuilder("MOVE|kind:").append(SHAPES[pose.kind][0])
            .append(";rotation:").append(ROTATIONS.get(pose.rotation))
            .append(";isFlipped:").append(pose.isFlipped)
            .append(";x:").append(xOf(move)).append(";y:").append(yOf(move)).toString();
    }

    // The answer to RULES_REQUEST, which only `turnwire check --rules` sends.
    String rulesAnswer() {
        StringBuilder answer = new StringBuilder();
        for (int move : legalMoves()) {
            Blokus next = after(move);
            char[] cells = ".".repeat(SIZE * SIZE).toCharArray();
            for (int at = 0; at < 4 * SIZE; at++) {
                for (int rest = next.covered[at]; rest != 0; rest &= rest - 1) {
                    int x = Integer.numberOfTrailingZeros(rest);
                    cells[at % SIZE * SIZE + x] = "BYRG".charAt(at / SIZE);
                }
            }
            StringJoiner pieces = new StringJoiner(",");
            for (int kind = 0; kind < KINDS; kind++) {
                if ((next.hand[color()] >> kind & 1) != 0) pieces.add(SHAPES[kind][0]);
            }
            answer.append(moveLine(move).replace("MOVE|", "LEGAL|") + ";turn:" + next.turn
                + ";over:" + next.isOver() + ";scores:" + next.score(0) + "," + next.score(1)
                + ";cells:" + new String(cells) + ";pieces:" + pieces + "\n");
        }
        return answer + "RULES_END|";
    }
}
