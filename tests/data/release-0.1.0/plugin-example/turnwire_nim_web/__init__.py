"""Holds the folder `web`, with the drawing of nim."""
