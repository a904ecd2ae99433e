import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import captures
from tests.support.coding import decode
from tests.support.hosted import hosted
from tests.support.poker import Tournament, any_move, first_move, refereed
from turnwire.adapters import Stop
from turnwire.adapters.playback import Passed
from turnwire.adapters.poker import GAME
from turnwire.adapters.poker.messages import CATALOGUE, spell
from turnwire.engines.poker import cards


class HostedPoker:
    """Connections are named after their players. All traffic must satisfy the referee too."""

    def __init__(self, names="abc", judges_each_step=True, **extra):
        self._judges_each_step = judges_each_step
        self.hosted = hosted(GAME, **{"players": len(names), **extra})
        self.passed, self._unread, self._numbers = [], {}, {}
        for name in names:
            self.say(name, f"JOIN {name}")
        self.opening = {name: self.heard(name) for name in names}

    def say(self, name, *lines):
        number = self._numbers.setdefault(name, len(self._numbers))
        for line in lines:
            self._note(number, False, line + "\n")
            self.hosted.say(number, line + "\n")
            self._collect()

    def leave(self, name):
        self.hosted.hang_up(self._numbers[name])
        self._collect()

    def wait(self, seconds):
        self.hosted.wait(seconds)
        self._collect()

    def heard(self, name):
        return "; ".join(self._unread.pop(self._numbers[name], "").splitlines())

    def _collect(self):
        for number in list(self.hosted.sent):
            text = self.hosted.sent.pop(number).decode()
            self._unread[number] = self._unread.get(number, "") + text
            self._note(number, True, text)
        if self._judges_each_step:
            refereed(self.passed, {})

    def _note(self, number, from_server, text):
        self.passed += (Passed(None, number, from_server, m) for m in decode("poker", text))


def test_with_the_same_cards_and_bets_we_say_what_the_original_said(monkeypatch):
    entries = [e for e in captures.read_entries(captures.kept("poker/heads-up")) if e.conn == 3]
    said, answers = (
        [m for m in decode("poker", captures.stream(entries, side)) if m.type in CATALOGUE]
        for side in ("client", "server")
    )
    accounts = [f"{name}@localhost" for name in ("audience", "alice", "bob")]
    deals = []
    for message in said:
        to = accounts.index(message.envelope["to"])
        if message.type == "DEALING" and to == 0:
            deals.append(cards.Deal([], [[], []]))
        elif message.type == "CARD" and (to == 0 or len(message.data["cards"]) == 2):
            [deals[-1].board, *deals[-1].holes][to].extend(message.data["cards"])
    monkeypatch.setattr(cards, "deal", lambda seed, number: deals[number - 1])
    host = hosted(GAME, players=2).host
    actions = [a for n in range(3) for a in host.opened(n, None if n else "audience", accounts[n])]
    for answer in answers:
        actions += host.received(accounts.index(answer.envelope["from"].split("/")[0]), answer)
    ours = [(accounts[a.connection], spell(a.message)) for a in actions if hasattr(a, "message")]
    assert ours == [(message.envelope["to"], spell(message)) for message in said]


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        ("1001", "OUT OVERDRAWN; BET a 0"),
        ("9" * 5000, "OUT OVERDRAWN; BET a 0"),
        *((text, "OUT NOT_A_NUMBER") for text in ("ten", "²", "-5", "", "5 ", "JOIN")),
    ],
    ids=len,
)
def test_a_bad_answer_expels_and_play_goes_on_without_him(answer, reply):
    table = HostedPoker()
    table.say("a", answer)
    assert table.heard("a") == reply
    assert table.heard("b").startswith(f"GONE a {reply[4:].split(';')[0]}; ")
    table.say("b", "10")
    table.say("c", "5")
    assert table.heard("c").split("; ")[-7:-2] == [
        "OUT FOLD",
        "BET c 0",
        "WON b a 0 " + (shown := table.heard("b").split("WON b b 10 ")[1].split(";")[0]),
        "WON b c 0 " + shown,
        "WON b b 10 " + shown,
    ]
    assert table.heard("a").endswith("DEALING b c")


def test_whoever_was_asked_still_answers_after_another_spoke_out_of_turn():
    table = HostedPoker("ab")
    table.say("b", "0")
    assert (table.heard("a"), table.heard("b")) == ("GONE b OUT_OF_TURN", "OUT OUT_OF_TURN")
    table.say("a", "7")
    assert table.heard("a").endswith("WINNER a 1000")
    assert table.hosted.has_stopped


@pytest.mark.parametrize("names", ["ab", "abc"])
@pytest.mark.parametrize("fault", ["TIMEOUT", "NOT_A_NUMBER", "OVERDRAWN", "LEFT"])
def test_the_last_one_left_wins_whatever_he_does(names, fault):
    table = HostedPoker("", players=len(names))
    table.say("watcher", "WATCH")
    for name in names:
        table.say(name, f"JOIN {name}")
    for name, bet in zip(names, ("10", "30", "30"), strict=False):
        table.say(name, bet)
    for name in names[1:]:
        table.leave(name)
    if fault == "TIMEOUT":
        table.wait(10)
    elif fault == "LEFT":
        table.leave("a")
    else:
        table.say("a", "ten" if fault == "NOT_A_NUMBER" else "5000")
    assert re.search(r"WINNER a 10\d0; Game Over$", table.heard("watcher"))
    assert ("WINNER a" in table.heard("a"), table.hosted.has_stopped) == (fault != "LEFT", True)


def test_each_answer_has_its_own_time_limit():
    table = HostedPoker()
    table.wait(9)
    table.say("a", "0")
    table.wait(9)
    assert table.heard("b") == "BET a 0; GO"
    table.wait(1)
    assert (table.heard("b"), table.heard("c")) == ("OUT TIMEOUT", "BET a 0; GONE b TIMEOUT; GO")
    table.say("b", "0")
    assert table.heard("c") == ""


def test_the_server_stops_when_all_have_left():
    table = HostedPoker("ab")
    table.leave("b")
    table.leave("a")
    assert table.hosted.has_stopped


def test_names_strangers_and_latecomers():
    table = HostedPoker("", players=3)
    table.say("first", "join", "JOIN", "JOIN")
    table.say("second", "JOIN player1")
    table.say("watcher", "WATCH", "JOIN")
    table.say("third", "JOIN <b>")
    table.say("late", "JOIN")
    assert table.heard("first").startswith("CHIPS 1000; DEALING player1 player12 player2; CARD")
    assert table.heard("second").startswith("NAME player12; CHIPS 1000")
    assert table.heard("watcher") == (
        "Game started, waiting for players; DEALING player1 player12 player2"
    )
    assert table.heard("late") == "OUT NO_SEAT"


def test_without_options_the_wait_begins_with_the_second_player():
    table = HostedPoker("a", players=None)
    table.wait(1000)
    table.say("b", "JOIN b")
    table.wait(4.9)
    assert table.heard("a") == ""
    table.wait(0.2)
    assert table.heard("a").startswith("DEALING a b")


@pytest.mark.parametrize(("names", "sentence"), [("", "No players"), ("a", "Not enough players")])
def test_too_few_players_end_the_server(names, sentence):
    table = HostedPoker(names, players=None, wait=2)
    table.say("watcher", "WATCH")
    [timer] = table.hosted.host.started()
    actions = table.hosted.host.time_is_up(timer.key)
    assert timer.seconds == 2
    assert spell(actions[0].message).startswith(sentence)
    assert isinstance(actions[-1], Stop)
    assert "--wait" in actions[-1].problem


def test_bots_that_only_check_draw_at_the_hand_limit():
    game = Tournament([first_move] * 2, 1, hands=3)
    told = [spell(p.message) for p in game.passed if p.connection == 0]
    assert sum(line.startswith("DEALING") for line in told) == 3
    assert told[-3:] == ["TIED P1 P2", "WINNER P1 1000", "WINNER P2 1000"]
    assert game.outcome(0) == game.outcome(1) == "draw"


def test_blinds_rise():
    game = Tournament([first_move] * 3, 1, hands=5, blinds=1, double_every=2)
    blinds = [
        p.message.data for p in game.passed if (p.connection, p.message.type) == (0, "BLINDS")
    ]
    assert [(b["small"], b["big"]) for b in blinds] == [(1, 2), (1, 2), (2, 4), (2, 4), (4, 8)]


def test_a_seats_cards_do_not_depend_on_how_anybody_plays():
    def dealt(players):
        states = Tournament(players, 4, hands=6).read[2]
        hands = (state.first("HAND").data for state in states if state.type == "GameState")
        return {(hand["number"], *hand["cards"]) for hand in hands if hand["cards"]}

    wild = dealt(
        [any_move, any_move, lambda state, moves, _: min(moves, key=lambda m: m.data["bet"])]
    )
    assert len(wild) > 2
    assert wild <= dealt([first_move] * 3)


@settings(max_examples=max(50, settings().max_examples // 4))
@given(st.integers(2, 5), st.sampled_from([0, 3, 9]), st.randoms(use_true_random=True))
def test_unruly_players_get_an_ending_that_verifies_from_every_side(players, blinds, random):
    names, rules = "abcde"[:players], {"chips": 20, "hands": 5, "blinds": blinds}
    table = HostedPoker(names, judges_each_step=False, **rules)
    while not table.hosted.has_stopped:
        dealer, dice = table.hosted.host._dealer, random.random()
        if dice < 0.02:
            table.leave(random.choice(names))
        elif dice < 0.04:
            table.wait(10)
        elif dice < 0.08:
            table.say(random.choice(names), random.choice(["0", "JOIN", "500"]))
        else:
            call = dealer.tournament.hand.to_call(dealer.asked)
            table.say(dealer.asked, str(random.choice([0, 1, call, call, call, call + 2])))
    assert refereed(table.passed, rules).results == any(
        p.message.type == "WINNER" for p in table.passed
    )
    for number in range(players):
        assert refereed([p for p in table.passed if p.connection == number], rules).games == 1
