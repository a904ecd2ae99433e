"""Poker: a no-limit hold'em tournament.

`hand` is the betting and settlement of one hand. It knows no card, so a player or a referee can
follow it too. `cards` deals and ranks, and `tournament` goes from hand to hand.
"""
