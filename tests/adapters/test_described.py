import pytest

from tests.support.described import game_of
from turnwire.adapters.described import DescriptionError
from turnwire.adapters.seat import Fail, Finish, Later, Notice, SeatOptions, TellBot, TellServer
from turnwire.codecs import Limits
from turnwire.gateway import plugins


class Dialogue:
    """A seat between a server and a bot. Each call returns what it does, as lines of text."""

    def __init__(self, description, **extra):
        protocol = (game := game_of(description)).protocol
        native, pipe = (plugins.format(name, protocol, Limits()) for name in ("native", "pipe"))
        self.seat = game.seat(SeatOptions(pipe.spell_move, None, extra=extra))
        self._from_server = native.decoder(protocol.catalogue)
        self._to_server = native.encoder(protocol.catalogue)
        self._from_bot = pipe.decoder(self.seat.desk.catalogue)
        self._to_bot = pipe.encoder(self.seat.catalogue)
        self.opening = self.do(self.seat.server_connected())

    def server(self, line):
        return self.do(self.seat.from_server(next(self._from_server.feed(f"{line}\n".encode()))))

    def bot(self, line):
        return self.do(self.seat.desk.from_bot(next(self._from_bot.feed(f"{line}\n".encode()))))

    def do(self, actions):
        lines = []
        for action in actions:
            match action:
                case TellBot(message):
                    lines += self._to_bot.encode(message).decode().splitlines()
                case TellServer(message):
                    lines.append("> " + self._to_server.encode(message).decode().strip())
                case Notice(text) | Fail(text) | Finish(text):
                    lines.append(f"{type(action).__name__}: {text}")
                case Later():
                    self.later = action
        return lines


GAME = """
type = "t"
texts = ["id"]
lists = ["games"]
[bot]
connect = "hello|id:{n};name:{name};games:go;password:{password}"
reply."*" = "ack|"
reply.ping = "pong|at:{ping.at}"
ask."turn|who:{start.you}" = "put|id:{n};game:{start.game.id};to.x:{MOVE.x}"
again = "no"
end = "over"
draw = "over|winner:null"
won = "over|winner:{start.you}"
every = [5, "alive|game:{start.game.id}"]
"""


@pytest.fixture
def asked():
    game = Dialogue(GAME)
    game.server('{"t":"start","you":1,"game":{"id":"7"}}')
    assert game.server('{"t":"turn","who":1}') == ["turn|who:1", "MOVE_REQUEST|"]
    return game


def test_a_name_and_a_password_stay_one_text_each():
    assert Dialogue(GAME, name="12", password='a;b,"{n}').opening == [
        '> {"t":"hello","id":"1","name":"12","games":["go"],"password":"a;b,\\"{n}"}'
    ]


def test_a_move_fills_its_template_and_adds_its_other_fields(asked):
    assert asked.bot("move|x:3;to.y:4;say:hi;game:other") == [
        '> {"t":"put","id":"2","game":"7","to":{"x":3,"y":4},"say":"hi"}',
        'Notice: ignored the bot\'s game: bot.ask."turn|who:{start.you}" sets it',
    ]


@pytest.mark.parametrize(("move", "why"), [("y:1", "has no x"), ("x:1;t:resign", "key t is taken")])
def test_a_bad_move_is_asked_for_again_and_takes_no_number(asked, move, why):
    error, request, _ = asked.bot(f"MOVE|{move}")
    assert (why in error, request) == (True, "MOVE_REQUEST|")
    assert asked.bot("MOVE|5") == ['> {"t":"put","id":"2","game":"7","to":{"x":5}}']


def test_the_first_rule_that_fits_acts_and_the_star_comes_last(asked):
    assert asked.server('{"t":"ping","at":1.5}')[1:] == ['> {"t":"pong","at":1.5}']
    assert asked.server('{"t":"turn","who":2}')[1:] == ['> {"t":"ack"}']


def test_a_bot_may_try_new_moves_but_not_the_same_one_for_ever(asked):
    for x in (1, 2, 3, 4, 4):
        asked.bot(f"MOVE|x:{x}")
        assert asked.server('{"t":"no"}')[2] == "MOVE_REQUEST|"
    asked.bot("MOVE|x:4")
    assert asked.server('{"t":"no"}')[1].startswith("Fail: the gateway gave up")


def test_the_answer_to_an_overtaken_request_is_dropped(asked):
    asked.server('{"t":"turn","who":1}')
    assert "too late" in asked.bot("MOVE|x:1")[0]
    assert '"x":2' in asked.bot("MOVE|x:2")[0]


@pytest.mark.parametrize(
    ("fields", "outcome"),
    [
        ('"winner":1', "win"),
        ('"winner":2', "loss"),
        ('"winner":null', "draw"),
        ('"w":1', "unknown"),
    ],
)
def test_the_outcome(asked, fields, outcome):
    lines = asked.server(f'{{"t":"over",{fields}}}')
    assert lines[-3].startswith(f"OUTCOME|result:{outcome};")
    assert ("bot.won asks for the field winner" in lines[1]) == (outcome == "unknown")


def test_a_heartbeat_waits_for_the_message_that_it_needs():
    game = Dialogue(GAME)
    assert (game.later.seconds, game.do(game.later.then())) == (5, [])
    game.server('{"t":"start","you":1,"game":{"id":7}}')
    assert game.do(game.later.then()) == ['> {"t":"alive","game":7}']


def test_a_field_that_no_message_has_had_ends_the_game_and_names_the_key():
    game = Dialogue(GAME)
    assert "the server has sent no start yet" in game.server('{"t":"turn","who":1}')[-1]
    game.server('{"t":"start","me":1}')
    assert game.server('{"t":"turn","who":1}')[-1].endswith(
        'bot.ask."turn|who:{start.you}": {start.you} has no value, '
        "because no start has had the field you. Write one of its fields: me"
    )


def test_the_server_cannot_pass_for_the_gateway():
    game = Dialogue('type = "t"\n[bot]\nask.MOVE_REQUEST = "{MOVE.do}|"\nend = "END"')
    assert game.server('{"t":"MOVE_REQUEST"}') == ["server.MOVE_REQUEST|", "MOVE_REQUEST|"]
    assert "reserved" in game.bot("MOVE|do:RAW;format:native;problem:x;text:a%0Ab")[0]
    assert game.bot("MOVE|do:fold") == ['> {"t":"fold"}']
    assert game.server('{"t":"END","name":"Game"}')[:2] == ["server.END|name:Game", "BEGIN|Result"]


def test_without_ask_the_bot_writes_any_line_that_can_be_sent():
    game = Dialogue('[lines]\nmove = "go {to}"')
    assert game.bot("move|to:north") == ["> go north"]
    assert game.bot("end|") == ["> end"]
    assert game.bot("move|to:a b")[0].startswith("ERROR|message:move cannot be sent")
    assert game.bot("debug, password") == ["Notice: ignored a line from the bot: debug, password"]


def test_a_pattern_reaches_into_xml_elements():
    game = Dialogue('root = ""\n[bot]\nask."m|data.class:go" = "m|id:{m.id};data.x:{MOVE.x}"')
    assert game.server('<m id="a"><data class="go"/></m>')[-1] == "MOVE_REQUEST|"
    assert game.bot("MOVE|x:<1>") == ['> <m id="a"><data x="&lt;1&gt;"/></m>']


def test_a_move_cannot_turn_an_array_into_an_object():
    game = Dialogue('bot.ask."MESSAGE|value.0:turn" = "MESSAGE|value:put,{MOVE.x}"')
    game.server('["turn"]')
    assert "has no place for y" in game.bot("MOVE|x:1;y:2")[0]
    assert game.bot("MOVE|x:1") == ['> ["put",1]']


def test_a_move_s_envelope_is_refused_and_not_dropped():
    game = Dialogue('type = "t"\ndata = "d"\nbot.ask.go = "put|@id:{MOVE.id}"')
    game.server('{"t":"go","d":{}}')
    assert "only the template can set @id" in game.bot("MOVE|x:1;id:7;@id:8")[0]
    assert game.bot("MOVE|x:1;id:7") == ['> {"t":"put","d":{"x":1},"id":7}']


def test_without_types_only_a_field_that_looks_misspelt_earns_a_hint():
    game = Dialogue('bot.end = "MESSAGE|winer:1"')
    assert game.server('{"you":1}') == ["MESSAGE|you:1"]
    assert "asks for the field winer" in game.server('{"winner":1}')[1]


def test_a_type_in_another_letter_case_earns_one_hint():
    game = Dialogue('type = "t"\nbot.won = "Score"')
    assert game.server('{"t":"score"}')[1:] == [
        "Notice: hint: bot.won waits for Score, but the server sent score"
    ]
    assert game.server('{"t":"score"}') == ["score|"]


@pytest.mark.parametrize("start", ["in|name:{name};password:", "in|pass:", "in|pw:", "PASS|args:"])
def test_a_password_in_the_file_is_not_carried_into_a_recording(start):
    described = game_of(f'[bot]\nconnect = "{start}hunter2"').protocol.described
    assert described.table == {"bot": {"connect": start + "***"}}
    assert described.secrets == ["hunter2"]


def test_a_password_is_masked_beside_a_placeholder_but_a_pass_is_not():
    game = game_of('[bot]\nconnect = "in|password:{name}-pw"\nask.a = "put|pass:north"')
    assert game.protocol.described.table == {
        "bot": {"connect": "in|password:***", "ask": {"a": "put|pass:north"}}
    }


@pytest.mark.parametrize(
    ("description", "error"),
    [
        ('fram = "u32be"', "fram is not a known key. Did you mean frame?"),
        ('end = "over"', r"end is not a known key. Write it below a line \[bot\]"),
        ('[bot]\ntype = "t"', "bot.type is not a known key. Write it at the top"),
        ('frame = "u32"', 'frame cannot be "u32". Write a delimiter'),
        ('frame = ""', 'or "none" for JSON'),
        ('frame = "none"\nseparator = " "', 'frame = "none" is only for JSON. Write a delimiter'),
        ('frame = "NUL"', 'frame cannot be "NUL"'),
        ('[lines]\nsecrets = "token"', "lines.secrets is not a pattern. Write it at the top"),
        ('[lines]\na = "a {b}\\n"', "lines.a: leave out the line end"),
        ('separator = " "\nbot.end = "GAME OVER"', r"bot.end: .* Write GAME\|args:OVER, or"),
        ('lines.a = "a {b}"\nbot.connect = "a|c:1"', "bot.connect: a has no field c; it has b"),
        ('lines.a = "a {b}"\nbot.ask.t = "a|c:{MOVE.c}"', "bot.ask.t: a has no field c"),
        ('bot.end = "%ff|a"', "bot.end: the field a has no colon"),
        ("frame = 4", "frame must be one text"),
        ('format = "yaml"', 'format cannot be "yaml"'),
        ('type = "t"\nseparator = " "', "separator is for text messages, but type says json"),
        ('type = "*"\ndata = "d"', "Remove data"),
        ("texts = [1]", "texts must be a text or a list"),
        ('root = "a b"', 'root cannot be "a b"'),
        ('[lines]\na = "a {b"', "lines.a: the { at character 3"),
        ('[lines]\na = "{b}{c}"', "lines.a: nothing marks the end of {b}"),
        ('[lines]\na = "{b} {b}"', "lines.a: two fields have the same name"),
        ('[bot]\nask.a.b = "c|"', 'write "a.b" in quotes'),
        ('[bot]\nask = "a"', "bot.ask must be a table"),
        ('[bot]\nend = "a|b"', "bot.end: the field b has no colon"),
        ('[bot]\nend = "a:b"', "bot.end: 'a:b' is not a type"),
        ('[bot]\nconnect = "a|b:{user}"', "bot.connect: {user} is not known"),
        ('[bot]\nconnect = "a|b:{name"', "bot.connect: a { has no partner"),
        ('[bot]\nreply.a = "b|c:{MOVE.x}"', "bot.reply.a: .* only a template of ask"),
        ('[bot]\nevery = [0, "a|"]', "bot.every must be seconds and a line"),
    ],
)
def test_a_mistake_names_its_key_and_what_to_write(description, error):
    with pytest.raises(DescriptionError, match=error):
        game_of(description)
