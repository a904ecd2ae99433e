# Drops each piece into the last column that has room.
while IFS= read -r line; do
  case $line in
    'REQUEST_MOVE|'*)
      # A column is listed from the bottom up, as in board_state.3:1,2,0,0,0,0
      column=$(echo "$line" | tr '|;' '\n\n' | sed -n 's/^board_state\.\([0-9]*\):.*,0$/\1/p' | tail -n 1) ;;
    'MOVE_REQUEST|') echo "MOVE|column:$column" ;;
    'END|Game') exit ;;
  esac
done
