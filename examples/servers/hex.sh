# Tries the cells of a 7 by 7 board in order. After a refusal it is asked again, and tries the next.
cell=0
while IFS= read -r line; do
  case $line in
    'MOVE_REQUEST|')
      echo "MOVE|q:$((cell % 7));r:$((cell / 7))"
      cell=$((cell + 1)) ;;
    'END|Game') exit ;;
  esac
done
