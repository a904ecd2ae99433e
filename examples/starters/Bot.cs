// A starter bot. It plays every game whose legal moves turnwire lists.
//
// Build:      dotnet build -c Release -o bin
// Play:       turnwire play blokus -- dotnet bin/bot.dll
// Over TCP:   xml_proxy --pp 14000 --engine blokus    and then    dotnet bin/bot.dll --gateway 14000
//
// stdout is for moves only. For your own messages: Console.Error.WriteLine("hello");

using System.Net.Sockets;
using System.Text;

// In "MOVE|x:7;y:0", the Kind is "MOVE" and Field("x") is "7".
record Line(string Text)
{
    public string Kind => Text.Split('|')[0];

    public string Field(string key)
    {
        foreach (string field in Text[(Text.IndexOf('|') + 1)..].Split(';'))
        {
            if (field.StartsWith(key + ":"))
                return Uri.UnescapeDataString(field[(key.Length + 1)..]); // %3A means ":"
        }
        return "";
    }
}

class State
{
    public int Turn;
    // Blokus: Board[y][x] is '.', 'B', 'Y', 'R' or 'G'
    public List<string> Board = new();
    // All that the state says, such as the pieces left
    public List<Line> Lines = new();

    public void Read(Line line)
    {
        Lines.Add(line);
        if (line.Kind == "CURRENT") Turn = int.Parse("0" + line.Field("turn"));
        if (line.Kind == "ROW") Board.Add(line.Field("cells"));
    }
}

static class Bot
{
    // The same seed gives the same moves, so a game can be replayed. A match sets its own.
    static readonly long Seed = long.Parse(Environment.GetEnvironmentVariable("TURNWIRE_SEED") ?? "1");

    static Line ChooseMove(State state, List<Line> moves)
    {
        // YOUR IDEA GOES HERE. For now, any legal move will do.
        return moves[new Random((int)(Seed + state.Turn)).Next(moves.Count)];
    }

    static int Play(Stream input, Stream output)
    {
        var source = new StreamReader(input, Encoding.UTF8);
        var state = new State();
        var moves = new List<Line>();
        string block = "";
        while (source.ReadLine() is string text && text != "END|Game")
        {
            var line = new Line(text);
            if (text == "BEGIN|GameState")
            {
                state = new State();
                block = "GameState";
            }
            else if (text == "BEGIN|LegalMoves")
            {
                moves.Clear();
                block = "LegalMoves";
            }
            else if (text == "END|" + block) block = "";
            else if (block == "GameState") state.Read(line);
            else if (block == "LegalMoves" && line.Kind == "MOVE") moves.Add(line);
            else if (line.Kind == "ERROR") Console.Error.WriteLine("bot: " + line.Field("message"));
            else if (line.Kind == "MOVE_REQUEST")
            {
                if (moves.Count == 0)
                {
                    Console.Error.WriteLine("bot: I need a list of legal moves, and got none");
                    return 1;
                }
                Line move = ChooseMove(state, moves);
                output.Write(Encoding.UTF8.GetBytes(move.Text + "\n"));
                output.Flush(); // without this, the move may never be sent
                // If the move is refused, we are asked again and try another.
                if (moves.Count > 1) moves.Remove(move);
            }
        }
        return 0;
    }

    static int Main(string[] args)
    {
        if (args.Length > 1 && args[0] == "--gateway")
        {
            using var gateway = new TcpClient("127.0.0.1", int.Parse(args[1]));
            return Play(gateway.GetStream(), gateway.GetStream());
        }
        return Play(Console.OpenStandardInput(), Console.OpenStandardOutput());
    }
}
