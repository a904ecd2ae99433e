"""One seat, dice, and moves whose names are awkward for every format."""

from dataclasses import dataclass, replace

from turnwire.adapters import Rules

KEEP, SKIP = 'keep: it, <all> & "more"; 100% |ü', "7"


@dataclass(frozen=True)
class Dice(Rules):
    """Keep or skip each of six rolls. A roll counts 3 less than it shows."""

    seats = ("Solo",)
    player = "Solo"

    die: int
    rolls: int = 1
    kept: tuple[int, ...] = ()
    note: str = "7"

    @classmethod
    def start(cls, random):
        return cls(random.randint(1, 6))

    @property
    def is_over(self):
        return self.rolls > 6

    def legal_moves(self):
        return [KEEP, SKIP]

    def after(self, move):
        kept = (*self.kept, self.die) if move == KEEP else self.kept
        return replace(self, rolls=self.rolls + 1, kept=kept, note=move)

    def after_chance(self, random):
        return replace(self, die=random.randint(1, 6))

    def scores(self):
        return {"Solo": sum(die - 3 for die in self.kept)}

    def __str__(self):
        return f"  +---+\n  | {self.die} |\n  +---+\n\nkept: {self.kept}"
