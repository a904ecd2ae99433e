"""Jaipur: two traders, and whole games of two seals. docs/jaipur.md is the manual.

A `State` is a whole position and never changes; `after` gives the next one. A `View` is what one
seat may know of it, and `imagine` makes a State of a View again. A card is a letter, and several
cards are a string.
"""

from .errors import (
    CamelsNotAllowed,
    ExchangeTooSmall,
    GameOver,
    HandFull,
    InvalidPosition,
    NotInHand,
    NotInMarket,
    Refusal,
    SaleTooSmall,
    SameGoodBothWays,
    UnequalExchange,
    UnknownCard,
)
from .moves import Exchange, Move, Sell, Take, TakeCamels
from .rules import CAMEL, EMULATOR, GOODS, PUBLISHED, SEATS, RoundResult, Rules, Score
from .state import State, Trader, imagine, new_game
from .view import Played, Stall, View

__all__ = [
    "CAMEL",
    "EMULATOR",
    "GOODS",
    "PUBLISHED",
    "SEATS",
    "CamelsNotAllowed",
    "Exchange",
    "ExchangeTooSmall",
    "GameOver",
    "HandFull",
    "InvalidPosition",
    "Move",
    "NotInHand",
    "NotInMarket",
    "Played",
    "Refusal",
    "RoundResult",
    "Rules",
    "SaleTooSmall",
    "SameGoodBothWays",
    "Score",
    "Sell",
    "Stall",
    "State",
    "Take",
    "TakeCamels",
    "Trader",
    "UnequalExchange",
    "UnknownCard",
    "View",
    "imagine",
    "new_game",
]
