"""The contest's games on our engines, as a server would send them."""

from random import Random

from turnwire.adapters import socha
from turnwire.adapters.socha.blokus.host import BLOKUS_RULES
from turnwire.adapters.socha.piranhas.host import PIRANHAS_RULES
from turnwire.adapters.socha.sheep.host import SHEEP_RULES
from turnwire.codecs.xml.elements import write

from .coding import decode
from .scripts import JOINED, room
from .seated import Seated

GAMES = {"sheep": socha.SHEEP, "blokus": socha.BLOKUS, "piranhas": socha.PIRANHAS}
RULES = {"sheep": SHEEP_RULES, "blokus": BLOKUS_RULES, "piranhas": PIRANHAS_RULES}


class Table:
    """A match with a seat for each side, which has been welcomed but has seen no state."""

    def __init__(self, name, seed=1, **seat_options):
        self.game, self.rules = GAMES[name], RULES[name]
        self.match = self.rules.new_match(Random(seed), dict.fromkeys(self.rules.seats))
        self.seats = {side: Seated(**seat_options) for side in self.rules.seats}
        self.welcomes = {
            side: seated.server(JOINED + room(write(self.match.welcome(side))))
            for side, seated in self.seats.items()
        }

    @property
    def mover(self):
        return self.seats[self.match.to_move]

    def ask(self, alter=lambda xml: xml):
        """Shows both seats the state, and returns the lines with which the mover is asked."""
        state = alter(room(f'<data class="memento">{write(self.match.state())}</data>'))
        shown = {side: seated.server(state) for side, seated in self.seats.items()}
        request = room(f'<data class="{self.rules.dialect.move_request}"/>')
        return [*shown[self.match.to_move], *self.mover.server(request)]

    def answer(self, line):
        assert self.mover.bot(line) == []
        self.match.play(decode("xml", "<protocol>" + self.mover.to_server[-1])[0].lines[0])

    def play(self, turns):
        for _ in range(turns):
            self.answer(listed(self.ask())[0])
        return self

    def blocks(self, lines):
        """By type, and typed as a bot that decodes them has them."""
        return {m.type: m for m in decode("pipe", "\n".join(lines), self.game.lines)}


def listed(lines):
    return [line for line in lines if line.startswith("MOVE|")]
