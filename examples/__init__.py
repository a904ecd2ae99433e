"""Example bots, and a demo that plays a whole game with them."""
