# A bot that knows no game: it returns the first legal move, and gives up if that is refused.
while read -r line; do
    case $line in
    'BEGIN|LegalMoves') read -r move ;;
    'MOVE_REQUEST|') printf '%s\n' "$move" ;;
    'ERROR|'*) exit 1 ;;
    'END|Game') break ;;
    esac
done
