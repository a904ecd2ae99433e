// Plays as many random games as its argument says from each state on stdin, and counts the moves.

import java.io.*;

public class Playouts {
    static final int[] MOVES = new int[Blokus.MAX_MOVES];
    static int dice = 1;

    static int playOut(Blokus position) {
        int played = 0;
        for (; !position.isOver(); played++) {
            int count = position.listMoves(MOVES);
            if (MOVES[count - 1] == Blokus.SKIP) count--;
            dice = dice * 1664525 + 1013904223;
            position.play(MOVES[(dice >>> 8) % count]);
        }
        return played;
    }

    public static void main(String[] args) throws IOException {
        var source = new BufferedReader(new InputStreamReader(System.in));
        Blokus start = new Blokus();
        long played = 0;
        for (String line; (line = source.readLine()) != null; ) {
            start.readLine(line);
            if (!line.equals("END|GameState")) continue;
            for (int game = Integer.parseInt(args[0]); game > 0; game--) {
                played += playOut(start.copy());
            }
        }
        System.out.println(played);
    }
}
