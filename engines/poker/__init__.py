"""Poker: a no-limit hold'em tournament.

`hand` is the betting of one hand and `pots` its settlement; neither knows a card, so that a player
or a referee can follow them too. `ranking` orders hands, and `tournament` goes from hand to hand.
"""
