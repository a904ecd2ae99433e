// A starter bot. It plays every game whose legal moves turnwire lists.
//
// Build:      javac Bot.java
// Play:       turnwire play blokus -- java Bot
// Over TCP:   xml_proxy --pp 14000 --engine blokus    and then    java Bot --gateway 14000
//
// stdout is for moves only. For your own messages: System.err.println("hello");

import java.io.*;
import java.net.Socket;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.*;

public class Bot {
    // The same seed gives the same moves, so a game can be replayed. A match sets its own.
    static final long SEED = Long.parseLong(System.getenv().getOrDefault("TURNWIRE_SEED", "1"));

    // In "MOVE|x:7;y:0", the kind is "MOVE" and field("x") is "7".
    static class Line {
        final String text, kind;

        Line(String text) {
            this.text = text;
            kind = text.split("\\|", -1)[0];
        }

        String field(String key) {
            for (String field : text.substring(text.indexOf('|') + 1).split(";")) {
                if (!field.startsWith(key + ":")) continue;
                String value = field.substring(key.length() + 1).replace("+", "%2B");
                try {
                    return URLDecoder.decode(value, "UTF-8"); // %3A means ":"
                } catch (UnsupportedEncodingException impossible) {
                    throw new UncheckedIOException(impossible);
                }
            }
            return "";
        }
    }

    static class State {
        int turn = 0;
        // Blokus: board.get(y)[x] is '.', 'B', 'Y', 'R' or 'G'
        List<char[]> board = new ArrayList<>();
        // All that the state says, such as the pieces left
        List<Line> lines = new ArrayList<>();

        void read(Line line) {
            lines.add(line);
            if (line.kind.equals("CURRENT")) turn = Integer.parseInt("0" + line.field("turn"));
            if (line.kind.equals("ROW")) board.add(line.field("cells").toCharArray());
        }
    }

    static Line chooseMove(State state, List<Line> moves) {
        // YOUR IDEA GOES HERE. For now, any legal move will do.
        return moves.get(new SplittableRandom(SEED + state.turn).nextInt(moves.size()));
    }

    static void play(InputStream in, OutputStream out) throws IOException {
        BufferedReader source = new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8));
        State state = new State();
        List<Line> moves = new ArrayList<>();
        String text, block = "";
        while ((text = source.readLine()) != null && !text.equals("END|Game")) {
            Line line = new Line(text);
            if (text.equals("BEGIN|GameState")) {
                state = new State();
                block = "GameState";
            } else if (text.equals("BEGIN|LegalMoves")) {
                moves.clear();
                block = "LegalMoves";
            } else if (text.equals("END|" + block)) {
                block = "";
            } else if (block.equals("GameState")) {
                state.read(line);
            } else if (block.equals("LegalMoves") && line.kind.equals("MOVE")) {
                moves.add(line);
            } else if (line.kind.equals("ERROR")) {
                System.err.println("bot: " + line.field("message"));
            } else if (line.kind.equals("MOVE_REQUEST")) {
                if (moves.isEmpty()) throw new IOException("I need a list of legal moves, and got none");
                Line move = chooseMove(state, moves);
                out.write((move.text + "\n").getBytes(StandardCharsets.UTF_8));
                out.flush(); // without this, the move is never sent
                // If the move is refused, we are asked again and try another.
                if (moves.size() > 1) moves.remove(move);
            }
        }
    }

    public static void main(String[] args) throws IOException {
        if (args.length > 1 && args[0].equals("--gateway")) {
            try (Socket gateway = new Socket("127.0.0.1", Integer.parseInt(args[1]))) {
                play(gateway.getInputStream(), gateway.getOutputStream());
            }
        } else {
            play(System.in, System.out);
        }
    }
}
