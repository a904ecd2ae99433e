#!/bin/sh
# A starter bot. It plays every game whose legal moves turnwire lists.
#
# Play:       turnwire play blokus -- sh bot.sh
# Over TCP:   xml_proxy --pp 14000 --engine blokus    and then    sh bot.sh --gateway 14000
#
# stdout is for moves only. For your own messages: echo hello >&2

# The same seed gives the same moves, so a game can be replayed. A match sets its own.
SEED=$((${TURNWIRE_SEED:-1} % 32749))

# A POSIX shell has no sockets. So for TCP, bash connects and starts this script again.
if [ "${1-}" = --gateway ]; then
    exec bash -c 'exec sh "$0" <>"/dev/tcp/127.0.0.1/$1" >&0' "$0" "$2"
fi

# field 'MOVE|x:7;y:0' x   sets $value to 7. A missing field is empty.
field() {
    value=";${1#*|};"
    case $value in
    *";$2:"*) value=${value#*";$2:"} && value=${value%%;*} ;;
    *) value= ;;
    esac
}

# Prints a value that may hold escapes: %3A means ":".
unescape() {
    while case $1 in *%[0-9A-Fa-f][0-9A-Fa-f]*) true ;; *) false ;; esac do
        set -- "${1%%\%*}" "${1#*%}"
        printf '%s%b' "$1" "\\0$(printf %o "0x$(printf %.2s "$2")")"
        set -- "${2#??}"
    done
    printf '%s\n' "$1"
}

# The shell has no arrays, so we number variables: the board is $row_0, $row_1 and so on.
# Blokus: cell X Y   sets $value to . B Y R or G
cell() {
    eval "value=\$row_$2"
    while [ "$1" -gt 0 ]; do value=${value#?} && set -- $(($1 - 1)); done
    value=${value%"${value#?}"}
}

# The legal moves are $move_0, $move_1 and so on, $moves in all. Set $chosen to a number.
choose_move() {
    # YOUR IDEA GOES HERE. For now, any legal move will do.
    mixed=$(((SEED + turn) * 7919 % 32749))
    chosen=$((mixed * mixed % 32749 % moves))
}

block='' turn=0 rows=0 moves=0
carriage_return=$(printf '\r')
while IFS=$carriage_return read -r line _; do
    case $block/$line in
    "$block/END|Game") break ;;
    "$block/BEGIN|GameState") block=GameState rows=0 ;;
    "$block/BEGIN|LegalMoves") block=LegalMoves moves=0 ;;
    "$block/END|$block") block= ;;
    GameState/'CURRENT|'*) field "$line" turn && turn=${value:-0} ;;
    GameState/'ROW|'*) field "$line" cells && eval "row_$rows=\$value" && rows=$((rows + 1)) ;;
    LegalMoves/'MOVE|'*) eval "move_$moves=\$line" && moves=$((moves + 1)) ;;
    /'ERROR|'*) field "$line" message && unescape "bot: $value" >&2 ;;
    /'MOVE_REQUEST|'*)
        if [ "$moves" -eq 0 ]; then
            echo 'bot: I need a list of legal moves, and got none' >&2
            exit 1
        fi
        choose_move
        eval "printf '%s\n' \"\$move_$chosen\""
        # If the move is refused, we are asked again and try another.
        if [ "$moves" -gt 1 ]; then
            moves=$((moves - 1))
            eval "move_$chosen=\$move_$moves"
        fi
        ;;
    esac
done
