"""One unchanged shell script, which knows no game, plays them all."""

import re

import pytest

from tests.support.programs import TURNWIRE, needs, run

FIRST_LEGAL_MOVE = """\
while read -r line; do
    case $line in
    'BEGIN|LegalMoves') read -r move ;;
    'MOVE_REQUEST|') printf '%s\\n' "$move" ;;
    'ERROR|'*) exit 1 ;;
    'SCORE|'* | 'OUTCOME|'*) printf '%s\\n' "$line" >>result ;;
    'END|Game') break ;;
    esac
done
"""


@needs("sh")
@pytest.mark.parametrize(
    "game", ["sheep", "blokus", "piranhas", "kierki", "gomoku", "jaipur", "poker"]
)
def test_the_first_legal_move_finishes_the_game(tmp_path, game):
    (tmp_path / "bot.sh").write_bytes(FIRST_LEGAL_MOVE.encode())
    words = [*TURNWIRE, "play", game, "--seed", 1, "--no-timeout", "--", "sh", "bot.sh"]
    done = run(words, cwd=tmp_path)
    assert (done.returncode, "game over: " in done.stderr) == (0, True), done.stderr
    *scores, outcome = (tmp_path / "result").read_text().splitlines()
    assert {re.search(r"cause:(\w+)", score)[1] for score in scores} == {"REGULAR"}
    assert re.match(r"OUTCOME\|result:(win|loss|draw);", outcome)
