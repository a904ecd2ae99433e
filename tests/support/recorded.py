"""Games that are played once for a test run, and replay files made of captures."""

import re
import sys

from .captures import kept, read_entries, stream
from .programs import XML_PROXY, run

_BOT = """
import sys
moves = []
for line in sys.stdin:
    if line.startswith("CURRENT|"):
        turn, moves = int(line.split(":")[1].split(";")[0]), []
        print("at turn", turn, file=sys.stderr)
    elif line.startswith("MOVE|"):
        moves.append(line.strip())
    elif line.startswith("MOVE_REQUEST"):
        {thinking}
        print(moves[{choice}] if moves else "MOVE|class:fallback")
"""


def bot(choice="0", thinking="pass"):
    """Plays the listed move with this index. Both are Python, and may use `turn`."""
    return [sys.executable, "-c", _BOT.format(choice=choice, thinking=thinking)]


def record(path, command, *flags, engine="sheep"):
    run([*XML_PROXY, "--engine", engine, "--seed", 1, "--record", path, *flags, "--", *command])
    return path


def replay_file(name, root="protocol", has_rooms=True):
    """As the contest hands it out: what an observer heard."""
    entries = [entry for entry in read_entries(kept(name)) if entry.conn == 0]
    rooms = re.findall(r"(?s)<room .*?</room>", stream(entries, "server").decode())
    text = "\n".join(room for room in rooms if re.search('class="(memento|result)"', room))
    if not has_rooms:
        text = re.sub(r'(?s)<data class="result">(.*?)</data>', r"<result>\1</result>", text)
        text = re.sub(r"</?(room|data)\b[^>]*>", "", text)
    return f"<{root}>{text}</{root}>" if root else f"{text}</protocol>"
