# A starter bot. It plays every game whose legal moves turnwire lists.
#
# Play:       turnwire play blokus -- ruby bot.rb
# Over TCP:   xml_proxy --pp 14000 --engine blokus    and then    ruby bot.rb --gateway 14000
#
# stdout is for moves only. For your own messages: warn "hello"

require "socket"
require "uri"

# The same seed gives the same moves, so a game can be replayed. A match sets its own.
SEED = ENV.fetch("TURNWIRE_SEED", "1").to_i

# In "MOVE|x:7;y:0", the kind is "MOVE" and fields["x"] is "7".
class Line
  attr_reader :text, :kind, :fields

  def initialize(text)
    @text = text
    @kind, _, rest = text.partition("|")
    @fields = rest.split(";").to_h do |field|
      key, _, value = field.partition(":")
      [key, value.include?("%") ? URI::DEFAULT_PARSER.unescape(value) : value] # %3A means ":"
    end
  end
end

class State
  attr_reader :turn, :board, :lines

  def initialize
    @turn = 0
    @board = [] # Blokus: board[y][x] is ".", "B", "Y", "R" or "G"
    @lines = [] # all that the state says, such as the pieces left
  end

  def read(line)
    @lines << line
    @turn = line.fields["turn"].to_i if line.kind == "CURRENT"
    @board << line.fields["cells"].to_s.chars if line.kind == "ROW"
  end
end

def choose_move(state, moves)
  # YOUR IDEA GOES HERE. For now, any legal move will do.
  moves.sample(random: Random.new(SEED + state.turn))
end

def play(source, answers)
  state, moves, block = State.new, [], ""
  source.set_encoding("UTF-8").each_line do |text|
    line = Line.new(text.strip)
    if line.text == "END|Game"
      break
    elsif line.text == "BEGIN|GameState"
      state, block = State.new, "GameState"
    elsif line.text == "BEGIN|LegalMoves"
      moves, block = [], "LegalMoves"
    elsif line.text == "END|#{block}"
      block = ""
    elsif block == "GameState"
      state.read(line)
    elsif block == "LegalMoves" && line.kind == "MOVE"
      moves << line
    elsif line.kind == "ERROR"
      warn "bot: #{line.fields["message"]}"
    elsif line.kind == "MOVE_REQUEST"
      abort "bot: I need a list of legal moves, and got none" if moves.empty?
      move = choose_move(state, moves)
      answers.puts move.text
      answers.flush # without this, the move is never sent
      moves.delete(move) if moves.size > 1 # if it is refused, we are asked again and try another
    end
  end
end

if ARGV[0] == "--gateway"
  TCPSocket.open("127.0.0.1", ARGV[1].to_i) { |gateway| play(gateway, gateway) }
else
  play($stdin, $stdout)
end
