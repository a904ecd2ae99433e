"""The points of the check, each with the rule that a failure is measured against."""

BUSY_SEAT = "BUSY for a taken seat"
SPLIT_IAM = "IAM split into bytes"
NO_IAM = "a client that never sends IAM"
MALFORMED = "a malformed line"
SEATING = "dealing to four seats"
REPEAT = "a repeated request"
BUSY_TABLE = "BUSY at a full table"
WRONG_NUMBER = "WRONG for another trick's number"
WRONG_HAND = "WRONG for a card not in hand"
WRONG_SUIT = "WRONG for not following suit"
SPLIT_CARD = "a card split into bytes"
WRONG_AGAIN = "WRONG for a card already played"
JOINED = "two messages joined in one write"
WRONG_TURN = "WRONG for a card out of turn"
RETAKE_ASKED = "retaking a seat that was asked for a card"
RETAKE_PLAYED = "retaking a seat whose card is on the table"
PLAY = "play"
SCORES = "scores"
CLOSING = "closing after the last deal"

_BUSY = "Send BUSY with all occupied seats, in any order, and close that connection"
_WRONG = (
    "Answer the sender alone with WRONG and the current trick's number. Keep the connection, and "
    "change nothing in the game"
)
_SPLIT = "One read can end anywhere. Keep a buffer for each client, and parse only up to a CR LF"
_RETAKE = (
    "Read from all clients at all times. When one closes, free its seat and stop play. Send "
    "whoever takes it the DEAL with all 13 cards, each TAKEN of this deal, and TRICK only if it is "
    "their turn. Then play on"
)

FIXES = {
    BUSY_SEAT: _BUSY,
    SPLIT_IAM: _SPLIT,
    NO_IAM: "Close a connection that has sent no whole IAM when the timeout runs out. If the "
    "server's timeout is longer, tell the check with --timeout",
    MALFORMED: "Close that connection without an answer, free its seat if it has one, and go on "
    "serving the others",
    SEATING: "Start the server afresh, with no other clients. It must not answer a good IAM, and "
    "send each seat its DEAL, ended by CR LF, once all four are taken",
    REPEAT: "Send the same TRICK again after every timeout, without limit. If the server's timeout "
    "is longer, tell the check with --timeout",
    BUSY_TABLE: f"Go on accepting during the game, and do not wait for IAM. {_BUSY}",
    WRONG_NUMBER: _WRONG,
    WRONG_HAND: _WRONG,
    WRONG_SUIT: f"Whoever holds the suit that was led must play it. {_WRONG}",
    SPLIT_CARD: _SPLIT,
    WRONG_AGAIN: f"Take a played card out of the hand. {_WRONG}",
    JOINED: "After each read, handle every complete message in the buffer, and keep the rest",
    WRONG_TURN: f"Read from all players, not only from the one that was asked. {_WRONG}",
    RETAKE_ASKED: _RETAKE,
    RETAKE_PLAYED: _RETAKE,
    PLAY: "Ask the seats in the order N, E, S, W from the leader on, and accept every legal card. "
    "The highest card of the suit led takes the trick and leads next. TRICK110H is trick 1 and 10H",
    SCORES: "After each deal send all seats SCORE, with the points of the tricks that each took, "
    "and TOTAL, with the sums of all deals so far",
    CLOSING: "After the last SCORE and TOTAL, close all four connections",
}
"""In the order in which they are tried."""

PROBED = tuple(point for point in FIXES if point not in (SEATING, PLAY, SCORES, CLOSING))
"""The points that the game can do without."""
