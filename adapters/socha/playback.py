"""Recorded Software-Challenge traffic."""

from ..playback import Playback

PLAYBACK = Playback(id_fields=("roomId", "reservation", "reservationCode"))
