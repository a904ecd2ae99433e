"""One type of error for each rule that can refuse a move."""

from .. import IllegalMove


class Refusal(IllegalMove):
    @property
    def rule(self) -> str:
        """The name of the rule, which is that of the type."""
        return type(self).__name__


class GameOver(Refusal):
    """Nobody moves once the game is decided."""


class UnknownCard(Refusal):
    """A card is one of the seven letters."""


class NotInMarket(Refusal):
    """Only what lies in the market can be taken."""


class NotInHand(Refusal):
    """Only cards from hand and herd can be given or sold."""


class HandFull(Refusal):
    """A hand holds at most seven cards."""


class CamelsNotAllowed(Refusal):
    """Camels are taken all at once, never singly or in an exchange, and are never sold."""


class UnequalExchange(Refusal):
    """An exchange gives as many cards as it takes."""


class ExchangeTooSmall(Refusal):
    """An exchange is of two cards or more."""


class SameGoodBothWays(Refusal):
    """No good is both given and taken."""


class SaleTooSmall(Refusal):
    """A sale is of one card or more, and of two or more if they are diamonds, gold or silver."""


class InvalidPosition(ValueError):
    """Cards, tokens or seals do not add up. The text says which."""
