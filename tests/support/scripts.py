"""What servers say, for tests that play the server's part by hand."""

import re

from .captures import kept, read_entries, stream

_HEARD = stream(read_entries(kept("sheep/ruby-proxy-xml")), "server").decode()
_HEARD = re.sub(r'roomId="[^"]*"', 'roomId="R"', _HEARD)
_ROOMS = re.findall(r"<room .*?</room>", _HEARD, re.DOTALL)


def room(data):
    return f'<room roomId="R">{data}</room>'


JOINED = '<protocol><joined roomId="R"/>'
LEFT = '<left roomId="R"/>'

# We are RED and lose. The dice show 1, 3 and 4; sheep 4 stands on node 62, next to node 2.
WELCOME, STATE, REQUEST, NEXT_STATE = _ROOMS[:4]
RESULT = _ROOMS[-1]
OPENING = JOINED + WELCOME + STATE + REQUEST
GOOD_MOVE = "MOVE|sheep:4;target:2"
GOOD_XML = room('<data class="sit:move" sheep="4" target="2"/>')

TODAY_WELCOME = room('<data class="welcomeMessage" color="ONE"/>')
TODAY_REQUEST = room('<data class="moveRequest"/>')


def today_state(content="", attributes='startTeam="ONE" turn="0"'):
    return room(f'<data class="memento"><state class="state" {attributes}>{content}</state></data>')


TODAY_OPENING = JOINED + TODAY_WELCOME + today_state() + TODAY_REQUEST
