"""Nim again, with a drawing in place of the text board. This package holds its folder `web`."""

from turnwire_nim import Nim


class DrawnNim(Nim):
    """Nim, with sticks that are drawn in the browser."""

    web_folder = __name__
