"""English for the German in the contest's results, which our own server also sends."""

import re

from turnwire.codecs import Message

from ..wording import on_one_line

_NO_NAME = "Unknown"  # what the 2011 server calls a player who has no reservation

_SENTENCES = {
    r"Beide Spieler sind gleichauf": "Both players are level",
    r"(.*) hat am meisten Punkte erzielt\.": r"\1 scored the most points",
    r"(.*) ist weiter vorne\.": r"\1 is further ahead",
    r"(.*) hat den größeren zusammenhängenden Schwarm": r"\1 has the larger connected swarm",
    r"(.*) hat zuerst alle Fische einer Farbe vereinigt": r"\1 was first to unite all its fish",
    r"(.*) hat den Gegner blockiert, .*": r"\1 blocked the opponent, who has no move left",
    r"Das Rundenlimit wurde erreicht\. Sieg nach Punkten\.": (
        "The last round is over: points decide"
    ),
    r"Das Rundenlimit wurde erreicht\. Gleichstand nach Punkten\.": (
        "The last round is over: level on points"
    ),
    r"Das Spiel wurde beendet\. Sieg nach Punkten\.": "The game was stopped: points decide",
    r"Das Spiel wurde beendet\. Gleichstand nach Punkten\.": (
        "The game was stopped: level on points"
    ),
    r"Das Spiel ist vorzeitig zu Ende\. '(.*)' hat keine Schafe mehr\.": r"\1 has no sheep left",
    r"Regelverletzung von ([^:]*): (.*)": r"\1 broke the rules: \2",
    r"Ungültiger Zug von '(.*?)'\. (.*)": r"\1 broke the rules: \2",
    r"Missachtung des Spielablaufs von ([^:]*): .*": r"\1 moved out of turn",
    r"(.*) hat das Spiel verlassen(?:: RECEIVED_DISCONNECT)?": r"\1 left the game",
    r"(.*) hat das Spiel verlassen: LOST_CONNECTION": r"\1 lost its connection",
    r"(.*) hat das Spiel verlassen: NOT_CONNECTED": r"\1 never connected",
    r"(.*) hat das Spiel verlassen: PROTOCOL_ERROR": r"\1 sent what the server cannot read",
    r"(.*) hat das Spiel verlassen: (.*)": r"\1 left the game: \2",
    r"(.*) hat fuer die Antwort auf die Zugaufforderung laenger als (\S+) Sekunden gebraucht\.": (
        r"\1 took more than \2 s for its move"
    ),
    r"(.*) hat innerhalb von (\S+) Sekunden nach Aufforderung keinen Zug gesendet\.": (
        r"\1 sent no move within \2 s"
    ),
}
_PART_NAMES = {
    "Siegpunkte": "Win points",
    "Punkte": "Points",
    "Schwarmgröße": "Swarm size",
    "Schafe im Spiel": "Sheep in play",
    "Gefangene Schafe": "Sheep captured",
    "Gestohlene Schafe": "Sheep stolen",
    "Gesammelte Blumen": "Flowers collected",
    "Gefressene Blumen": "Flowers eaten",
}


def in_english(result: Message) -> Message:
    """What is not in the tables stays as the server wrote it."""
    winner = (result.first("WINNER") or result).data.get("seat")
    seats = [score.data.get("seat") for score in result.each("SCORE")]
    loser = next((str(seat) for seat in seats if winner and seat != winner), "A player")
    lines = []
    for line in result.lines:
        data = dict(line.data)
        if line.type == "FRAGMENT" and (name := str(data.get("name"))) in _PART_NAMES:
            data["name"] = _PART_NAMES[name]
        elif line.type == "OUTCOME" and "reason" in data:
            reason = str(data["reason"]).replace(f"'{_NO_NAME}'", f"'{loser}'")
            data["reason"] = _sentence(reason) or data["reason"]
        lines.append(Message(line.type, data, line.lines))
    return Message(result.type, result.data, tuple(lines))


def _sentence(german: str) -> str | None:
    german = on_one_line(german)
    for pattern, english in _SENTENCES.items():
        if found := re.fullmatch(pattern, german):
            return found.expand(english)
    return None
