from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.captures import KEPT
from turnwire.engines import IllegalMove
from turnwire.engines.kierki.rules import DECK
from turnwire.engines.kierki.state import State, read_deals, shuffled_deals

TEXT = (KEPT / "kierki/wrong.deals.txt").read_text()


@settings(max_examples=20)
@given(st.integers())
def test_each_type_hands_out_its_points_and_only_legal_cards_pass(seed):
    random, sums = Random(seed), []
    for deal in shuffled_deals(random):
        state = State(deal)
        while not state.is_over:
            legal = state.legal_moves()
            with pytest.raises(IllegalMove):
                state.after(random.choice([card for card in DECK if card not in legal]))
            state = state.after(random.choice(legal))
        sums.append(sum(state.points().values()))
    assert sums == [13, 13, 20, 16, 18, 20, 100]


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.rstrip(),
        "\n# mine\n" + TEXT.replace("\n", " \n\n"),
        TEXT.lower().replace("h", "h, "),
    ],
)
def test_deal_files_as_people_save_them(text):
    [deal] = read_deals(text)
    assert (deal.type, deal.leader, deal.hands["N"][:3]) == (2, "N", ["2D", "4H", "5C"])
    assert [deal] == read_deals(TEXT)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("\n", "no deal"),
        ("8" + TEXT[1:], "line 1: expected a type and a leader"),
        ("\n" + TEXT.replace("4H", "1H"), "line 3: '1H5' is not a card"),
        (TEXT.replace("4H", ""), "line 2: N has 12 cards"),
        (TEXT.replace("6D", "2D"), "line 3: 2D is already dealt in line 2"),
        (TEXT.rstrip().rpartition("\n")[0] + "\n" + TEXT, "line 1: this deal has 3 hands"),
        (TEXT + "1E\n", "line 6: this deal has 0 hands"),
    ],
)
def test_a_wrong_deal_file_names_the_line(text, problem):
    with pytest.raises(ValueError, match=problem):
        read_deals(text)
