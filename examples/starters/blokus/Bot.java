// A Blokus bot that searches ahead for as long as its time limit allows. Blokus.java has the rules.
//
// Build:      javac Bot.java
// Play:       turnwire play blokus -- java Bot
// Repeatable: turnwire play blokus --seed 1 -- java Bot --depth 3    (then it ignores the clock)
// Over TCP:   xml_proxy --pp 14000 --engine blokus    and then    java Bot --gateway 14000
//
// stdout is for moves only. For your own messages: System.err.println("hello");

import java.io.*;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.*;

public class Bot {
    static final int WIDTH = 8; // how many moves of a position are followed up
    static final int MAX_DEPTH = 30, HUGE = 1_000_000;
    // Decides between equal moves. A match sets its own.
    static final long SEED = Long.parseLong(System.getenv().getOrDefault("TURNWIRE_SEED", "1"));

    static int fixedDepth; // 0 means: as deep as the time allows
    static long deadline;

    // How many squares lie within three steps of the colour's corners.
    static int territory(Blokus position, int color) {
        int[] usable = new int[Blokus.SIZE], area = new int[Blokus.SIZE + 1];
        position.findRoom(color, usable, area);
        for (int step = 0; step < 3; step++) {
            for (int y = 0, above = 0; y < Blokus.SIZE; y++) {
                int row = area[y];
                area[y] = usable[y] & (row | row << 1 | row >> 1 | above | area[y + 1]);
                above = row;
            }
        }
        int count = 0;
        for (int row : area) count += Integer.bitCount(row);
        return count;
    }

    // How good the position is for the team. More is better.
    static int evaluate(Blokus position, int team) {
        // YOUR IDEA GOES HERE. For now, points count, and so does room for more pieces.
        int value = 0;
        for (int color = 0; color < 4; color++) {
            int worth = 5 * position.points[color];
            if (!position.isOver() && position.isInGame(color)) worth += territory(position, color);
            value += color % 2 == team ? worth : -worth;
        }
        return value;
    }

    static boolean isLate() {
        return fixedDepth == 0 && System.nanoTime() - deadline > 0;
    }

    static class Choice implements Comparable<Choice> {
        final int move, value;

        Choice(int move, int value) {
            this.move = move;
            this.value = value;
        }

        public int compareTo(Choice other) {
            return Integer.compare(other.value, value);
        }
    }

    // There can be hundreds of moves, so keep those that look best at once, the best first.
    static List<Choice> promisingMoves(Blokus position) {
        int[] moves = position.legalMoves();
        List<Choice> choices = new ArrayList<>();
        for (int i = 0; i < moves.length; i++) {
            if (i > 0 && isLate()) break; // until the JIT compiler has run, even this loop is slow
            int move = moves[Math.floorMod(SEED % 10007 * 7919 + i, moves.length)];
            choices.add(new Choice(move, evaluate(position.after(move), position.team())));
        }
        Collections.sort(choices);
        return choices.subList(0, Math.min(WIDTH, choices.size()));
    }

    // The best choice for the team to move, looking `depth` moves ahead (negamax with alpha-beta).
    static Choice search(Blokus position, int depth, int alpha, int beta) {
        List<Choice> choices = promisingMoves(position);
        if (choices.isEmpty()) return new Choice(Blokus.SKIP, evaluate(position, position.team()));
        if (depth <= 1) return choices.get(0);
        Choice best = new Choice(Blokus.SKIP, -HUGE);
        for (Choice choice : choices) {
            if (alpha >= beta || isLate()) break;
            Blokus next = position.after(choice.move);
            // A colour that is out is passed over, so a team can move twice running.
            int value = next.team() == position.team()
                ? search(next, depth - 1, alpha, beta).value
                : -search(next, depth - 1, -beta, -alpha).value;
            if (value > best.value) best = new Choice(choice.move, value);
            alpha = Math.max(alpha, value);
        }
        return best;
    }

    // Searches deeper and deeper, and plays the result of the last search that ended in time.
    static int chooseMove(Blokus position, long timeLimit) {
        if (fixedDepth > 0) return search(position, fixedDepth, -HUGE, HUGE).move;
        // The rest is for the network.
        deadline = System.nanoTime() + (timeLimit * 3 / 4 - 100) * 1_000_000;
        int move = search(position, 1, -HUGE, HUGE).move;
        for (int depth = 2; depth <= MAX_DEPTH && !isLate(); depth++) {
            int deeper = search(position, depth, -HUGE, HUGE).move;
            if (!isLate()) move = deeper;
        }
        return move;
    }

    static void play(InputStream in, OutputStream out) throws IOException {
        var source = new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8));
        Blokus position = new Blokus();
        long timeLimit = 2000; // in milliseconds
        boolean hasMoved = false;
        String line;
        while ((line = source.readLine()) != null && !line.equals("END|Game")) {
            if (line.startsWith("WELCOME|")) {
                String game = Blokus.field(line, "game"), limit = Blokus.field(line, "timeLimit");
                if (!game.equals("blokus")) throw new IOException("I play only blokus");
                if (!limit.isEmpty()) timeLimit = Long.parseLong(limit);
            } else if (line.startsWith("MOVE_REQUEST|")) {
                // Starting this program may have used up much of the time for the first move.
                long limit = hasMoved ? timeLimit : Math.min(timeLimit, 200);
                send(out, Blokus.moveLine(chooseMove(position, limit)));
                hasMoved = true;
            } else if (line.startsWith("RULES_REQUEST|")) {
                send(out, position.rulesAnswer());
            } else if (line.startsWith("ERROR|")) {
                System.err.println("bot: " + Blokus.field(line, "message"));
            } else {
                position.readLine(line);
            }
        }
    }

    static void send(OutputStream out, String text) throws IOException {
        out.write(text.concat("\n").getBytes(StandardCharsets.UTF_8));
        out.flush(); // without this, the move is never sent
    }

    public static void main(String[] args) throws IOException {
        int port = 0;
        for (int i = 0; i + 1 < args.length; i++) {
            if (args[i].equals("--gateway")) port = Integer.parseInt(args[i + 1]);
            if (args[i].equals("--depth")) fixedDepth = Integer.parseInt(args[i + 1]);
        }
        if (port == 0) {
            play(System.in, System.out);
            return;
        }
        try (Socket gateway = new Socket("127.0.0.1", port)) {
            play(gateway.getInputStream(), gateway.getOutputStream());
        }
    }
}
